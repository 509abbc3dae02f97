#include "kernelc/syntax/macro_tracker.hpp"

#include <iterator>
#include <string>

#include "base/error.hpp"
#include "base/words.hpp"
#include "kernelc/syntax/limits.hpp"

namespace vcop::kernelc {
namespace {

/// A call takes about as long as so many tokens.
constexpr std::int64_t call_cost = 8;

/// Wave also recurses from each call to one that directly follows it, where no depth of calls shows.
constexpr std::uintptr_t max_stack_bytes = std::uintptr_t{2} << 20;

std::uintptr_t stack_position() { return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)); }

}  // namespace

MacroTracker::MacroTracker(base::Source& source) : source_(source), stack_top_(stack_position()) {}

void MacroTracker::spend(std::int64_t tokens, base::Span span) {
  spent_ += tokens;
  if (spent_ <= max_tokens) return;
  base::fail(base::limit_error, span,
             "with its includes and macros expanded, the source has more than {} tokens",
             base::grouped(max_tokens));
}

void MacroTracker::enter(std::string_view macro, base::Span call, std::int64_t copies) {
  if (std::ssize(calls_) == max_nesting || stack_position() + max_stack_bytes < stack_top_) {
    base::fail(base::limit_error, call, "macro calls are nested or chained more than {} deep", max_nesting);
  }
  spend(call_cost + std::ssize(macro) / 16, call);
  calls_.push_back({static_cast<std::int32_t>(source_.expansions.size()), copies});
  source_.expansions.push_back(
      {call, fmt::format("in the macro '{}', used here", macro), std::string(macro)});
}

void MacroTracker::leave(std::int64_t tokens) {
  const base::Span span = call();
  calls_.pop_back();
  spend(tokens * (calls_.empty() ? 1 : calls_.back().copies), span);
}

base::Span MacroTracker::expanded(base::Span in_definition) const {
  if (in_definition.line == 0) return call();
  in_definition.expansion = calls_.back().expansion;
  return in_definition;
}

}  // namespace vcop::kernelc
