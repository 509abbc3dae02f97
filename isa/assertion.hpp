// Conditions on formulas, which are checked as soon as their values are known: by the linker, by the scalar
// core, or when C calls a kernel.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "isa/formula.hpp"

namespace vcop::isa {

struct Assertion {
  /// Bytecode stores these numbers.
  enum class Kind : std::uint8_t {
    Error,
    /// An error about a trip count, or about what follows from one. A caller that may patch counts is exempt.
    TripCount,
    Warning,  ///< `name` is a warning's
  };

  Kind kind = Kind::Error;
  std::string name;  ///< the diagnostic's
  Formula holds;
  /// The message is text[0], values[0], text[1], values[1] and so on. There is one more text than values.
  std::vector<std::string> text;
  std::vector<Formula> values{};
  std::vector<std::string> notes{};
  base::Span span{};

  Dependencies dependencies() const {
    Dependencies all = holds.dependencies();
    for (const Formula& value : values) all |= value.dependencies();
    return all;
  }

  bool depends_on(Dependencies sources) const { return (dependencies() & sources) != 0; }

  /// For an environment in which the assertion does not hold.
  std::string message(const Environment& environment) const {
    std::string result = text[0];
    for (std::size_t n = 0; n < values.size(); ++n) {
      result += std::to_string(values[n].evaluate(environment)) + text[n + 1];
    }
    return result;
  }
  base::Error error(const Environment& environment) const {
    return {name, span, message(environment), {notes.begin(), notes.end()}};
  }

  bool operator==(const Assertion&) const = default;
};

}  // namespace vcop::isa
