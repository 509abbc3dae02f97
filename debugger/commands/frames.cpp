// Where the run stands in the source, and the macro calls that led there: `where`, `frame`, `up` and `down`.

#include <algorithm>

#include "base/words.hpp"
#include "debugger/commands/handlers.hpp"
#include "debugger/core/error.hpp"

namespace vcop::debugger::handlers {
namespace {

void say_frame(const Debugger& debugger, const std::vector<SourceFrame>& frames, std::size_t number) {
  const SourceFrame& frame = frames[number];
  StyledLine line(fmt::format("#{}", number), number == debugger.options().frame ? Tone::Strong : Tone::Name);
  line.pad(4).add(line_name(debugger.session().program(), frame.span.file, frame.span.line));
  if (!frame.inside.empty()) line.add(" in " + frame.inside);
  debugger.say(line.add(": ").add(frame.text));
}

void select_frame(Debugger& debugger, std::int64_t number) {
  const std::vector<SourceFrame> frames = source_frames(debugger.session().view().position());
  if (frames.empty()) fail("the program has ended");
  if (number < 0 || number >= std::ssize(frames)) {
    fail(
        "there is no frame {}; {}", number,
        frames.size() == 1 ? "this line is in no macro" : fmt::format("they are 0 to {}", frames.size() - 1));
  }
  debugger.options().frame = number;
  debugger.options().cursor.reset();
  say_frame(debugger, frames, number);
}

/// As in gdb, a count stops at the last frame, and only a move from there is an error.
void move_frame(Debugger& debugger, const ParsedCommand& parsed, int direction) {
  const auto from = static_cast<std::int64_t>(debugger.options().frame);
  const std::int64_t last = std::ssize(source_frames(debugger.session().view().position())) - 1;
  const std::int64_t to = std::clamp<std::int64_t>(from + direction * count_of(debugger, parsed), 0,
                                                   std::max<std::int64_t>(last, 0));
  if (to == from && last >= 0) fail("this is the {} frame", direction > 0 ? "outermost" : "innermost");
  select_frame(debugger, to);
}

}  // namespace

void where(Debugger& debugger, const ParsedCommand& parsed) {
  parsed.expect_nothing();
  say_position(debugger, {});
  const std::vector<SourceFrame> frames = source_frames(debugger.session().view().position());
  for (std::size_t n = 0; frames.size() > 1 && n < frames.size(); ++n) say_frame(debugger, frames, n);
}

void frame(Debugger& debugger, const ParsedCommand& parsed) {
  if (!parsed.text.empty()) return select_frame(debugger, count_of(debugger, parsed));
  if (debugger.options().frame == 0) return say_position(debugger, {});
  select_frame(debugger, static_cast<std::int64_t>(debugger.options().frame));
}

void up(Debugger& debugger, const ParsedCommand& parsed) { move_frame(debugger, parsed, 1); }
void down(Debugger& debugger, const ParsedCommand& parsed) { move_frame(debugger, parsed, -1); }

}  // namespace vcop::debugger::handlers
