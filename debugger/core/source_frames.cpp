#include "debugger/core/source_frames.hpp"

#include "base/words.hpp"

namespace vcop::debugger {
namespace {

/// Adds the frame of a span, and those of the macro calls and includes around it.
void add_frames(std::vector<SourceFrame>& frames, const base::Source& source, base::Span span,
                std::string text) {
  const std::vector<base::Span> stack = call_stack(source, span);
  for (std::size_t n = stack.size(); n-- > 0;) {
    if (text.empty()) text = source.place(stack[n]).text;
    frames.push_back({stack[n], std::string(base::trimmed(text)), {}});
    if (n == 0) break;
    const base::Expansion& expansion = source.expansions[stack[n].expansion];
    frames.back().inside = expansion.macro;
    text = expansion.text;
  }
}

}  // namespace

std::vector<SourceFrame> source_frames(const State& state) {
  std::vector<SourceFrame> frames;
  if (state.program_step() == nullptr) return frames;
  const base::Source& source = state.program().source;
  add_frames(frames, source, state.span(), state.statement() != nullptr ? state.statement()->expanded : "");
  if (const isa::Command* command = state.command(); command != nullptr && command->origin) {
    frames.back().inside = command->origin->kernel;
    if (command->origin->call.line != 0) add_frames(frames, source, command->origin->call, "");
  }
  return frames;
}

}  // namespace vcop::debugger
