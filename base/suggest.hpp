// The note that offers the word which the user probably meant.
#pragma once

#include "base/error.hpp"
#include "base/words.hpp"

namespace vcop::base {

/// "did you mean ...?" if one of `known` is close to `word`, and then `advice` unless it is empty.
inline std::vector<Remark> suggest(std::string_view word, std::span<const std::string> known,
                                   std::string advice = {}) {
  std::vector<Remark> notes;
  if (const auto closest = closest_word(word, known)) notes.emplace_back("did you mean " + *closest + "?");
  if (!advice.empty()) notes.emplace_back(std::move(advice));
  return notes;
}

}  // namespace vcop::base
