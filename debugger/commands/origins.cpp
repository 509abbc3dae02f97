// From a wrong value to its cause: `mismatch`, `origin` and `why`.

#include <algorithm>
#include <charconv>

#include "base/words.hpp"
#include "debugger/commands/handlers.hpp"
#include "debugger/commands/value_tree.hpp"
#include "debugger/core/error.hpp"
#include "driver/results.hpp"

namespace vcop::debugger::handlers {
namespace {

using Cause = ValueNode::Kind;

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

std::optional<int> read_number(std::string_view digits) {
  int number = 0;
  const auto [end, problem] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return problem == std::errc{} && end == digits.data() + digits.size() ? std::optional(number)
                                                                        : std::nullopt;
}

/// The value that `@3` stands for.
const ValueNode& numbered_value(Debugger& debugger, std::string_view text) {
  const std::vector<ValueNode>& values = debugger.explained().numbered;
  const int number = read_number(text.substr(1)).value_or(0);
  if (values.empty()) {
    fail("{} stands for a value in the tree of 'why', and there is none yet", base::quote(text));
  }
  if (number < 1 || number > std::ssize(values)) {
    fail("there is no value {}; 'why' has shown @1 to @{}", base::quote(text), values.size());
  }
  return values[number - 1];
}

/// The one lane or element that an expression names.
Lvalue one_value(const Debugger& debugger, const ParsedCommand& parsed, std::string_view text) {
  const std::optional<Lvalue> lvalue = Expression(text, debugger.scope()).lvalue(debugger.session().view());
  if (!lvalue || lvalue->belongs_to_command()) {
    fail("{} is neither an element of a buffer nor a lane of a register", base::quote(text));
  }
  if (lvalue->count == 1) return *lvalue;
  if (lvalue->kind == Lvalue::Kind::Vector) {
    fail("{} takes one lane, such as {}[0]", parsed.command->name, text.substr(0, text.find('[')));
  }
  fail("{} takes one element, such as {}", parsed.command->name,
       element_name(debugger.session().program()[lvalue->buffer], lvalue->first));
}

/// The values from the root of a trace to the instruction behind it, or as far back as there is anything. A
/// masked store counts only where nothing wrote, and of several pieces the latest does.
std::vector<const ValueNode*> way_to_origin(const Provenance& nodes) {
  std::vector<const ValueNode*> way{&nodes[0]};
  while (!way.back()->sources.empty()) {
    const ValueNode& last = *way.back();
    const auto latest = std::ranges::max(last.sources, {}, [&](const ValueNode::Source& source) {
      return std::pair(nodes[source.node].producer.has_value(), nodes[source.node].moment);
    });
    const ValueNode& next = nodes[latest.node];
    if (last.kind == Cause::MaskedStore && (next.kind == Cause::Unset || next.kind == Cause::Initial)) break;
    if (last.kind != Cause::Copy) way.pop_back();
    way.push_back(&next);
  }
  return way;
}

/// Says what made one value on the way to an origin. `next` is what a transfer copied.
void say_cause(const Debugger& debugger, const ValueNode& node, const ValueNode* next, bool is_first) {
  const isa::Program& program = debugger.session().program();
  const std::string name = value_name(program, node);
  if (node.kind == Cause::Edit) return debugger.say(StyledLine(name + " has the value that a set gave it."));
  if (node.expired) {
    return debugger.say({name + " is unset, since its .tiles block has ended.", Tone::Warning});
  }
  if (!node.producer) {
    const std::string_view when = !is_first                            ? " before that"
                                  : debugger.session().state().ended() ? ""
                                                                       : " up to here";
    const std::string_view writer = std::holds_alternative<LanePlace>(node.place) ? "instruction" : "store";
    return debugger.say({fmt::format("No {} has written {}{}.", writer, name, when), Tone::Warning});
  }
  std::string line = line_name(program, node.producer->span.file, node.producer->span.line);
  if (node.producer->core) line += fmt::format(" on core {}", *node.producer->core);
  if (node.kind == Cause::Store || node.kind == Cause::MaskedStore) {
    const bool masked = node.kind == Cause::MaskedStore;
    debugger.say(StyledLine(name + (masked ? " was left out by " : " was written by "))
                     .add(fmt::format("lane {}", node.element % isa::lane_count), Tone::Marked)
                     .add(" of the store at " + line + (masked ? ", whose predicate is 0" : "")));
  } else if (next != nullptr) {
    debugger.say(
        StyledLine(fmt::format("{} was copied from {} at {}", name, value_name(program, *next), line)));
  } else if (node.kind == Cause::Border) {
    debugger.say(StyledLine(fmt::format("{} is border, filled in at {}", name, line)));
  } else {
    debugger.say(StyledLine(fmt::format("{} became {} at {}", name, node.value, line)));
  }
}

/// Goes to just before the last of some values that anything made, and says what made each.
void go_along(Debugger& debugger, const std::vector<const ValueNode*>& way) {
  const auto made = std::find_if(way.rbegin(), way.rend(),
                                 [](const ValueNode* node) { return node->producer.has_value(); });
  if (made != way.rend()) debugger.session().go_before(**made);
  if (made != way.rend() && debugger.session().stop().reason == StopReason::Interrupted) {
    return announce_stop(debugger);
  }
  for (std::size_t n = 0; n < way.size(); ++n) {
    say_cause(debugger, *way[n], n + 1 < way.size() ? way[n + 1] : nullptr, n == 0);
  }
  ViewOptions& options = debugger.options();
  if (made != way.rend()) {
    options.buffer.reset();
    options.pane_kind = (*made)->producer->statement != nullptr ? PaneKind::Lanes : PaneKind::Memory;
    announce_stop(debugger);
  } else if (const auto* place = std::get_if<MemoryPlace>(&way[0]->place)) {
    options.buffer = place->buffer;
    options.element = element_index(debugger.session().program(), *place);
  }
}

void go_to_origin(Debugger& debugger, const ValueNode& value) {
  const Provenance nodes = debugger.session().trace(value, {.to_first_instruction = true});
  debugger.explained().subject = nodes[0];
  go_along(debugger, way_to_origin(nodes));
}

/// True if it has found one, and gone there.
bool find_mismatch(Debugger& debugger, const std::string& name, const io::Data& expected) {
  Session& session = debugger.session();
  const driver::ResultId id = driver::find_result(session.program(), name);
  const driver::Criterion criterion{debugger.target().tolerance, debugger.target().unordered.contains(name)};
  const driver::Verdict verdict = driver::compare(session.state().sequencer(), id, expected, criterion);
  if (verdict.matches()) {
    debugger.say({name + " is as expected.", Tone::Good});
    return false;
  }
  debugger.say(StyledLine(name + ": " + verdict.summary(), Tone::Bad));
  const isa::Buffer& buffer = session.program()[id.buffer];
  const std::optional<std::size_t> wrong = verdict.first_wrong();
  if (!wrong) {
    // Something is only missing, and another buffer holds the length.
    if (buffer.length && !id.is_probe) {
      go_to_origin(debugger, present_value(session.state(), {Lvalue::Kind::Elements, 0, *buffer.length}));
    }
    return true;
  }
  const std::int64_t actual = verdict.actual.get(*wrong);
  const std::string element = name + base::format_position(verdict.actual.shape(), *wrong);
  debugger.say(StyledLine(
      verdict.rows ? element + " starts the first row that was not expected"
      : *wrong >= verdict.expected.size()
          ? element + " is past the end of what was expected"
          : fmt::format("{} is {}, but should be {}", element, actual, verdict.expected.get(*wrong))));
  const auto per_tile = static_cast<std::size_t>(buffer.element_count());
  const std::size_t tile = *wrong / per_tile;
  const auto index = static_cast<std::int64_t>(*wrong % per_tile);
  const Lvalue lvalue{Lvalue::Kind::Elements, 0, id.buffer, index};
  go_to_origin(debugger, id.is_probe ? session.probed_value(*emu::probed_step(session.program(), id.buffer),
                                                            tile, lvalue, actual)
                                     : present_value(session.state(), lvalue));
  return true;
}

/// In a stream whose present item is as expected, goes to the first that is not.
bool go_to_wrong_item(Debugger& debugger, std::string_view name) {
  if (!debugger.host().find_wrong_item) return false;
  const State::Poll poll = debugger.poll();
  const std::optional<std::int64_t> wrong =
      debugger.host().find_wrong_item(name, [&] { poll(debugger.session().state()); });
  if (!wrong) debugger.say({"Every item is as expected.", Tone::Good});
  if (!wrong || wrong == debugger.target().item) return false;
  debugger.say({fmt::format("Item {} is the first that differs.", *wrong), Tone::Bad});
  switch_target(debugger, debugger.host().load_item(*wrong));
  return true;
}

/// True if all that `name` stands for is as expected.
bool compare_results(Debugger& debugger, std::string_view name) {
  return reach_end(debugger) && std::ranges::none_of(debugger.target().expected, [&](const auto& entry) {
           return (name.empty() || entry.first == name) && find_mismatch(debugger, entry.first, entry.second);
         });
}

/// Traces a lane or an element. At the start, or for a result that is still to come, it takes the value that
/// the run ends with.
Provenance trace_named(Debugger& debugger, const Lvalue& lvalue, const TraceLimits& limits) {
  Session& session = debugger.session();
  const auto say_later = [&] {
    debugger.say({"Nothing has written it yet, so this is its value at the end of the run.", Tone::Faint});
  };
  if (!lvalue.vector_name.empty() && session.state().time() == 0) {
    Provenance last = session.trace_at_end(lvalue, limits);
    say_later();
    return last;
  }
  Provenance nodes = session.trace(present_value(session.state(), lvalue), limits);
  const bool is_result = lvalue.kind == Lvalue::Kind::Elements && session.program()[lvalue.buffer].output;
  const bool is_untouched = nodes[0].kind == Cause::Unset || nodes[0].kind == Cause::Initial;
  if (!is_untouched || session.state().ended() || (!is_result && session.state().time() != 0)) return nodes;
  Provenance last = session.trace_at_end(lvalue, limits);
  if (!last[0].producer && last[0].sources.empty()) return nodes;
  say_later();
  return last;
}

}  // namespace

void origin(Debugger& debugger, const ParsedCommand& parsed) {
  const std::string_view text = parsed.required();
  if (text.starts_with('@')) {
    const ValueNode node = numbered_value(debugger, text);
    debugger.explained().subject = node;
    if (node.kind == Cause::Pieces) fail("{} was written in pieces; name one of its bytes", text);
    return go_along(debugger, {&node});
  }
  const Lvalue lvalue = one_value(debugger, parsed, text);
  if (const int core = debugger.session().state().core(); debugger.session().state().time() == 0) {
    if (!reach_end(debugger)) return;
    debugger.session().show_core(core);
  }
  go_to_origin(debugger, present_value(debugger.session().state(), lvalue));
}

void mismatch(Debugger& debugger, const ParsedCommand& parsed) {
  const auto& expected = debugger.target().expected;
  if (!parsed.text.empty()) driver::find_result(debugger.session().program(), parsed.text);
  // A stream's state is compared only in its last item.
  const bool has_none = parsed.text.empty() ? expected.empty() : !expected.contains(std::string(parsed.text));
  if (has_none && !debugger.host().find_wrong_item) {
    const std::string_view name = parsed.text.empty() ? "NAME" : parsed.text;
    fail("there is nothing to compare with; start the debugger with --expect {}=FILE", name);
  }
  if (compare_results(debugger, parsed.text) && go_to_wrong_item(debugger, parsed.text)) {
    compare_results(debugger, parsed.text);
  }
}

void why(Debugger& debugger, const ParsedCommand& parsed) {
  std::string_view text = parsed.text;
  const std::string_view last_word = text.substr(text.find_last_of(" \t") + 1);
  const bool has_depth = !last_word.empty() && std::ranges::all_of(last_word, base::is_digit);
  TraceLimits limits;
  if (has_depth) {
    limits.depth = read_number(last_word).value_or(limits.depth);
    if (limits.depth < 1) parsed.reject("the depth must be at least 1");
    text = base::trimmed(text.substr(0, text.size() - last_word.size()));
  }

  ExplainedValues& explained = debugger.explained();
  if (text.empty() && !explained.subject) parsed.reject("there is nothing to explain yet");
  const bool is_numbered = text.starts_with('@');
  const Provenance nodes = is_numbered    ? debugger.session().trace(numbered_value(debugger, text), limits)
                           : text.empty() ? debugger.session().trace(*explained.subject, limits)
                                          : trace_named(debugger, one_value(debugger, parsed, text), limits);
  // The numbers of a tree stay good while its branches are opened.
  if (!is_numbered) explained.numbered.clear();
  explained.subject = nodes[0];
  const ValueTree tree =
      draw_value_tree(debugger.session().program(), nodes, !has_depth, explained.numbered.size() + 1);
  for (const NodeId id : tree.numbered) explained.numbered.push_back(nodes[id]);
  for (const StyledLine& line : tree.lines) debugger.say(line);
  if (!tree.is_whole) debugger.say({"'why @N' goes on from a value that ends in '...'.", Tone::Faint});
}

}  // namespace vcop::debugger::handlers
