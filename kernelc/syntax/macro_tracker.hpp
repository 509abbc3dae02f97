// Follows the preprocessor's work: it records macro calls as expansions of the Source, and bounds their depth
// and their growth before Wave can run out of stack or memory.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/source.hpp"

namespace vcop::kernelc {

class MacroTracker {
 public:
  explicit MacroTracker(base::Source& source);

  /// Counts tokens that are about to be read or made. Throws base::Error beyond max_tokens.
  void spend(std::int64_t tokens, base::Span span);

  /// A call begins. Its body will copy an argument at most `copies` times.
  void enter(std::string_view macro, base::Span call, std::int64_t copies);
  /// The arguments of the innermost call have been expanded, and put into its body.
  void substituted() { calls_.back().copies = 1; }
  /// The innermost call ends, having made so many tokens.
  void leave(std::int64_t tokens);

  bool is_expanding() const { return !calls_.empty(); }
  /// Of the innermost call.
  base::Span call() const { return source_.expansions[calls_.back().expansion].call; }
  /// Where the innermost call puts a token that lies at `in_definition`.
  base::Span expanded(base::Span in_definition) const;

 private:
  struct Call {
    std::int32_t expansion;
    std::int64_t copies;
  };

  base::Source& source_;
  std::vector<Call> calls_;
  std::int64_t spent_ = 0;
  std::uintptr_t stack_top_;
};

}  // namespace vcop::kernelc
