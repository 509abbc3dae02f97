// What the preprocessor hands to the parser.
#pragma once

#include <cstdint>
#include <string>

#include "base/source.hpp"

namespace vcop::kernelc {

struct Token {
  enum class Kind : std::uint8_t {
    Name,    ///< keywords too
    Number,  ///< anything that starts like one
    String,
    Character,
    Punctuator,
    Stray,  ///< a byte that C has no use for
    End,
  };

  Kind kind = Kind::End;
  std::string text;
  /// A token of a macro's body lies in the definition, and its expansion leads to the call.
  base::Span span;
};

}  // namespace vcop::kernelc
