// The commands that choose what is shown. With no screen to show it, they print it.

#include <algorithm>

#include "base/words.hpp"
#include "debugger/commands/handlers.hpp"
#include "debugger/core/error.hpp"

namespace vcop::debugger::handlers {
namespace {

constexpr int printed_width = 79;

template <class Draw>
void say_pane(const Debugger& debugger, Draw draw, int height, int width = printed_width) {
  const Pane pane = draw(PaneContext{debugger.session(), debugger.options()}, Size{width, height});
  debugger.say(
      StyledLine(pane.title, Tone::Strong).add(pane.remark.empty() ? "" : ": " + pane.remark, Tone::Faint));
  for (const StyledLine& line : pane.lines) debugger.say(line);
}

/// Prints a pane with room for every row.
template <auto Draw>
void say_whole(const Debugger& debugger) {
  say_pane(debugger, Draw, 1000);
}

void say_registers(const Debugger& debugger) {
  const StateView view = debugger.session().view();
  for (int v = 0; v < isa::vector_count; ++v) {
    const std::string lanes =
        format_values(view.machine().vectors[v], {isa::lane_count}, debugger.options().radix, isa::lane_bits);
    debugger.say(StyledLine(fmt::format("V{}", v), Tone::Name).add(" = " + lanes));
  }
  const auto say_file = [&](char letter, int first, const auto& values) {
    StyledLine line;
    for (int n = 0; n < std::ssize(values); ++n) {
      line.add(n == 0 ? "" : ", ")
          .add(fmt::format("{}{}", letter, first + n), Tone::Name)
          .add(fmt::format(" = {}", values[n]));
    }
    debugger.say(line);
  };
  say_file('I', 1, view.run().counters);
  say_file('A', 0, view.run().agens);
}

void say_buffers(const Debugger& debugger) {
  const isa::Program& program = debugger.session().program();
  if (program.buffers.empty()) debugger.say({"The program has no buffers."});
  int widest = 0;
  for (const isa::Buffer& buffer : program.buffers) widest = std::max<int>(widest, buffer.name.size());
  for (const isa::Buffer& buffer : program.buffers) {
    std::string place = buffer.is_local()
                            ? fmt::format("{} at {:#x}", isa::info(buffer.region()).name, buffer.address)
                        : buffer.kind == isa::Buffer::Kind::View ? "a view of " + program[buffer.frame].name
                                                                 : "DDR";
    const std::array flags{std::pair{buffer.input, ", in"}, std::pair{buffer.output, ", out"},
                           std::pair{buffer.circular, ", circular"}, std::pair{buffer.scratch, ", scratch"},
                           std::pair{buffer.tables > 0, ", parallel tables"}};
    for (const auto& [is_set, text] : flags) place += is_set ? text : "";
    debugger.say(StyledLine(buffer.name, Tone::Name)
                     .pad(widest)
                     .add(fmt::format("  {:<20} {}", format_type(buffer), place)));
  }
}

void say_constants(const Debugger& debugger) {
  const auto& constants = debugger.session().program().constants;
  if (constants.empty()) debugger.say({"The program has no constants or arguments."});
  for (const isa::Constant& constant : constants) {
    debugger.say(StyledLine(constant.name, Tone::Name).add(fmt::format(" = {}", constant.value)));
  }
}

void say_warnings(const Debugger& debugger) {
  const base::Diagnostics& raised = debugger.session().state().diagnostics();
  if (raised.empty() && debugger.target().diagnostics.empty()) debugger.say({"No warnings so far."});
  debugger.report(debugger.target().diagnostics);
  debugger.report(raised);
}

void say_line(const Debugger& debugger) { say_position(debugger, {}); }

struct Subject {
  std::string_view name;
  void (*say)(const Debugger&);
};

/// Of two that start alike, an abbreviation picks the first.
constexpr auto subjects = std::to_array<Subject>({
    {"breakpoints", list_breakpoints},
    {"watchpoints", list_breakpoints},
    {"registers", say_registers},
    {"loops", say_whole<loops_pane>},
    {"generators", say_whole<generators_pane>},
    {"agens", say_whole<generators_pane>},
    {"parameters", say_whole<parameters_pane>},
    {"params", say_whole<parameters_pane>},
    {"pipeline", say_whole<pipeline_pane>},
    {"tiles", say_whole<tile_pane>},
    {"buffers", say_buffers},
    {"constants", say_constants},
    {"warnings", say_warnings},
    {"line", say_line},
    {"display", list_displays},
});

void say_buffer(const Debugger& debugger) {
  const std::vector<isa::BufferId> shown = shown_buffers({debugger.session(), debugger.options()});
  if (shown.empty()) fail("the program has no buffers");
  say_pane(
      debugger, [&](const PaneContext& context, Size size) { return buffer_pane(context, size, shown[0]); },
      20);
}

}  // namespace

std::vector<std::string> info_subjects() { return names_of(subjects); }

void info(Debugger& debugger, const ParsedCommand& parsed) {
  if (!parsed.text.empty()) return choose(parsed.text, subjects, "the subject").say(debugger);
  say_line(debugger);
  debugger.say({"There is also info on " + base::listed(info_subjects()) + ".", Tone::Faint});
}

void list(Debugger& debugger, const ParsedCommand& parsed) {
  ViewOptions& options = debugger.options();
  const isa::Program& program = debugger.session().program();
  if (parsed.text.empty()) {
    options.cursor.reset();
  } else {
    options.cursor = find_line(program, parsed.text);
  }
  if (!debugger.console().shows_panes()) say_pane(debugger, source_pane, 11, 200);
}

void view(Debugger& debugger, const ParsedCommand& parsed) {
  std::string_view target = parsed.text;
  const std::string_view last = target.substr(target.find_last_of(" \t") + 1);
  const bool says_how = std::ranges::count(buffer_styles, last, &Choice<BufferStyle>::name) != 0 &&
                        (last.size() < target.size() || !debugger.session().program().find_buffer(last));
  const bool tries_to = last.size() < target.size() && base::first_word(last) == last;
  const BufferStyle buffer_style =
      says_how || tries_to ? choose(last, buffer_styles, "the drawing").id : BufferStyle::Grid;
  if (says_how || tries_to) target = base::trimmed(target.substr(0, target.size() - last.size()));
  const std::optional<Lvalue> lvalue =
      target.empty() ? std::nullopt : std::optional(elements_named(debugger, target));

  ViewOptions& options = debugger.options();
  options.buffer_style = buffer_style;
  options.pane_kind = PaneKind::Memory;
  options.buffer = lvalue ? std::optional(lvalue->buffer) : std::nullopt;
  options.element = target.ends_with(']') ? std::optional(lvalue->first) : std::nullopt;
  if (!debugger.console().shows_panes()) say_buffer(debugger);
}

void layout(Debugger& debugger, const ParsedCommand& parsed) {
  const auto [pane_kind, size] = split_word(parsed.required());
  if (!size.empty() && size != "full") {
    parsed.reject(fmt::format("expected 'full', but found {}", base::quote(size)));
  }
  debugger.options().pane_kind = choose(pane_kind, pane_kinds, "the pane").id;
  debugger.options().zoomed = !size.empty() || debugger.options().pane_kind == PaneKind::Source;
}

void radix(Debugger& debugger, const ParsedCommand& parsed) {
  debugger.options().radix = choose(parsed.required(), radixes, "the radix").id;
}

}  // namespace vcop::debugger::handlers
