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
  const Pane pane = draw(Sight{debugger.session(), debugger.display()}, Size{width, height});
  debugger.say(
      Line(pane.title, Tone::Strong).add(pane.remark.empty() ? "" : ": " + pane.remark, Tone::Faint));
  for (const Line& line : pane.lines) debugger.say(line);
}

/// With room for every row.
template <auto Draw>
void say_whole(const Debugger& debugger) {
  say_pane(debugger, Draw, 1000);
}

void say_registers(const Debugger& debugger) {
  const Scene scene = debugger.session().scene();
  for (int v = 0; v < isa::vector_count; ++v) {
    const std::string lanes = format_values(scene.machine().vectors[v], {isa::lane_count},
                                            debugger.display().radix, isa::lane_bits);
    debugger.say(Line(fmt::format("V{}", v), Tone::Name).add(" = " + lanes));
  }
  const auto say_file = [&](char letter, int first, const auto& values) {
    Line line;
    for (int n = 0; n < std::ssize(values); ++n) {
      line.add(n == 0 ? "" : ", ")
          .add(fmt::format("{}{}", letter, first + n), Tone::Name)
          .add(fmt::format(" = {}", values[n]));
    }
    debugger.say(line);
  };
  say_file('I', 1, scene.run().counters);
  say_file('A', 0, scene.run().agens);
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
    debugger.say(Line(buffer.name, Tone::Name)
                     .pad(widest)
                     .add(fmt::format("  {:<20} {}", format_type(buffer), place)));
  }
}

void say_constants(const Debugger& debugger) {
  const auto& constants = debugger.session().program().constants;
  if (constants.empty()) debugger.say({"The program has no constants or arguments."});
  for (const isa::Constant& constant : constants) {
    debugger.say(Line(constant.name, Tone::Name).add(fmt::format(" = {}", constant.value)));
  }
}

void say_warnings(const Debugger& debugger) {
  const base::Diagnostics& raised = debugger.session().state().sequencer().diagnostics();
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
});

void say_buffer(const Debugger& debugger) {
  const std::vector<isa::BufferId> shown = shown_buffers({debugger.session(), debugger.display()});
  if (shown.empty()) fail("the program has no buffers");
  say_pane(debugger, [&](const Sight& sight, Size size) { return buffer_pane(sight, size, shown[0]); }, 20);
}

}  // namespace

std::vector<std::string_view> info_subjects() {
  std::vector<std::string_view> names(subjects.size());
  std::ranges::transform(subjects, names.begin(), &Subject::name);
  return names;
}

void info(Debugger& debugger, const Call& call) {
  const std::vector<std::string_view> names = info_subjects();
  if (!call.text.empty()) return subjects[choose(call.text, names, "the subject")].say(debugger);
  say_line(debugger);
  const std::vector<std::string> all(names.begin(), names.end());
  debugger.say({"There is also info on " + base::listed(all) + ".", Tone::Faint});
}

void where(Debugger& debugger, const Call& call) {
  call.expect_nothing();
  say_line(debugger);
}

void list(Debugger& debugger, const Call& call) {
  Display& display = debugger.display();
  const isa::Program& program = debugger.session().program();
  if (call.text.empty()) {
    display.cursor.reset();
  } else {
    display.cursor = find_line(program, call.text);
  }
  if (!debugger.console().shows_panes()) say_pane(debugger, source_pane, 11, 200);
}

void view(Debugger& debugger, const Call& call) {
  std::string_view target = call.text;
  const std::string_view last = target.substr(target.find_last_of(" \t") + 1);
  const bool says_how = std::ranges::find(drawing_names, last) != drawing_names.end() &&
                        (last.size() < target.size() || !debugger.session().program().find_buffer(last));
  const bool tries_to = last.size() < target.size() && base::first_word(last) == last;
  const Drawing drawing =
      says_how || tries_to ? static_cast<Drawing>(choose(last, drawing_names, "the drawing")) : Drawing::Grid;
  if (says_how || tries_to) target = base::trimmed(target.substr(0, target.size() - last.size()));
  const std::optional<Location> location =
      target.empty() ? std::nullopt : std::optional(elements_named(debugger, target));

  Display& display = debugger.display();
  display.drawing = drawing;
  display.panel = Panel::Memory;
  display.buffer = location ? std::optional(location->buffer) : std::nullopt;
  display.element = target.ends_with(']') ? std::optional(location->first) : std::nullopt;
  if (!debugger.console().shows_panes()) say_buffer(debugger);
}

void layout(Debugger& debugger, const Call& call) {
  const auto [panel, size] = split_word(call.required());
  if (!size.empty() && size != "full")
    call.reject(fmt::format("expected 'full', but found {}", base::quote(size)));
  debugger.display().panel = static_cast<Panel>(choose(panel, panel_names, "the pane"));
  debugger.display().zoomed = !size.empty() || debugger.display().panel == Panel::Source;
}

void radix(Debugger& debugger, const Call& call) {
  debugger.display().radix = static_cast<Radix>(choose(call.required(), radix_names, "the radix"));
}

}  // namespace vcop::debugger::handlers
