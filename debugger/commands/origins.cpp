// From a wrong element to the store that wrote it.

#include "debugger/commands/handlers.hpp"
#include "debugger/core/error.hpp"
#include "driver/arrays.hpp"
#include "driver/run.hpp"

namespace vcop::debugger::handlers {
namespace {

/// False if a fault or the user stopped it first.
bool reach_end(Debugger& debugger) {
  debugger.session().run_to_end();
  const StopEvent& stop = debugger.session().stop();
  if (stop.reason != StopReason::End) {
    announce_stop(debugger);
    return false;
  }
  debugger.report(stop.diagnostics);
  return true;
}

/// Says what one write did to `name`, and gives the name of what it copied, if it copied anything.
std::string explain_write(const Debugger& debugger, const Write& write, const std::string& name) {
  const isa::Program& program = debugger.session().program();
  const std::string line = line_name(program, write.span.file, write.span.line);
  if (write.element) {
    debugger.say(StyledLine(name + (write.masked ? " was left out by " : " was written by "))
                     .add(fmt::format("lane {}", *write.element % isa::lane_count), Tone::Marked)
                     .add(" of the store at " + line + (write.masked ? ", whose predicate is 0" : "")));
    return {};
  }
  if (!write.from) {
    debugger.say(StyledLine(fmt::format("{} is border, filled in at {}", name, line)));
    return {};
  }
  const isa::Buffer& source = program[write.from->buffer];
  const auto index = source.index_at(write.from->offset);
  std::string copied =
      index ? element_name(source, *index) : fmt::format("{} + {}", source.name, write.from->offset);
  debugger.say(StyledLine(fmt::format("{} was copied from {} at {}", name, copied, line)));
  return copied;
}

void go_to_origin(Debugger& debugger, isa::BufferId buffer, std::int64_t index) {
  Session& session = debugger.session();
  const std::optional<Origin> origin = session.go_to_origin(buffer, index);
  if (!origin) return announce_stop(debugger);

  std::string name = element_name(session.program()[buffer], index);
  for (const Write& write : origin->writes) name = explain_write(debugger, write, name);
  if (origin->edited) {
    debugger.say(StyledLine(name + " has the value that a set gave it."));
  } else if (!name.empty()) {
    const std::string_view when = !origin->writes.empty()   ? " before that"
                                  : session.state().ended() ? ""
                                                            : " up to here";
    debugger.say({fmt::format("No store has written {}{}.", name, when), Tone::Warning});
  }
  ViewOptions& options = debugger.options();
  if (origin->writes.empty()) {
    options.buffer = buffer;
    options.element = index;
    return;
  }
  options.buffer.reset();
  options.pane_kind = origin->writes.back().element ? PaneKind::Lanes : PaneKind::Memory;
  announce_stop(debugger);
}

/// True if it has found one, and gone there.
bool find_mismatch(Debugger& debugger, const std::string& name, const io::Data& expected) {
  const State& state = debugger.session().state();
  const isa::BufferId id = driver::find_buffer(state.program(), name);
  const driver::Verdict verdict =
      driver::compare(state.program(), state.machine(), id, expected, debugger.target().tolerance);
  if (verdict.matches()) {
    debugger.say({name + " is as expected.", Tone::Good});
    return false;
  }
  debugger.say(StyledLine(name + ": " + verdict.summary(), Tone::Bad));
  const isa::Buffer& buffer = state.program()[id];
  if (verdict.comparison.matches()) {
    // Only the length is wrong, and another buffer holds that.
    if (buffer.length) go_to_origin(debugger, *buffer.length, 0);
    return true;
  }
  const io::Mismatch& first = verdict.comparison.first[0];
  const auto index = static_cast<std::int64_t>(first.index);
  debugger.say(StyledLine(
      fmt::format("{} is {}, but should be {}", element_name(buffer, index), first.actual, first.expected)));
  go_to_origin(debugger, id, index);
  return true;
}

}  // namespace

void origin(Debugger& debugger, const ParsedCommand& parsed) {
  const Lvalue lvalue = elements_named(debugger, parsed.required());
  if (lvalue.count != 1) {
    const isa::Buffer& buffer = debugger.session().program()[lvalue.buffer];
    fail("origin takes one element, such as {}", element_name(buffer, lvalue.first));
  }
  if (debugger.session().state().time() == 0 && !reach_end(debugger)) return;
  go_to_origin(debugger, lvalue.buffer, lvalue.first);
}

void mismatch(Debugger& debugger, const ParsedCommand& parsed) {
  const auto& expected = debugger.target().expected;
  if (!parsed.text.empty()) driver::find_buffer(debugger.session().program(), parsed.text);
  if (parsed.text.empty() ? expected.empty() : !expected.contains(std::string(parsed.text))) {
    const std::string_view name = parsed.text.empty() ? "NAME" : parsed.text;
    fail("there is nothing to compare with; start the debugger with --expect {}=FILE", name);
  }
  if (!reach_end(debugger)) return;
  for (const auto& [name, data] : expected) {
    if ((parsed.text.empty() || name == parsed.text) && find_mismatch(debugger, name, data)) return;
  }
}

}  // namespace vcop::debugger::handlers
