// Addresses, which are sums of counters times strides, and the increments that a generator needs for one.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>

#include "isa/registers.hpp"
#include "kernelc/lower/context.hpp"
#include "kernelc/lower/scalar.hpp"

namespace vcop::kernelc {

/// A scalar with its text, since parameters are shared by their text.
struct SpelledScalar {
  Scalar scalar;
  std::string text;

  /// Equal for equal constants, however they are spelled.
  std::string folded_text() const { return scalar.is_constant() ? std::to_string(scalar.number()) : text; }
};

/// One assignment to a generator.
struct Address {
  std::array<std::optional<SpelledScalar>, isa::loop_count> strides;  ///< none for a loop with no term
  std::optional<SpelledScalar> repeat_stride;
  bool is_zero = false;  ///< whether it is the literal 0
  ast::Identifier generator;
  std::size_t scope_level = 0;  ///< of the generator's declaration

  /// The innermost loop that has a term, or -1.
  int innermost_loop() const;
};

/// One `for`.
struct Loop {
  ast::Identifier counter;
  SpelledScalar trips;
};

/// From I1 to I4. A nest of fewer loops lacks the first ones.
using Loops = std::array<std::optional<Loop>, isa::loop_count>;

/// Throws base::Error unless `value` is 0 or a sum of terms.
Address lower_address(const ast::Expression& generator, const ast::Expression& value, KernelContext& context);

/// What the generator adds when a loop steps: its stride, less what the loops inside it have travelled.
SpelledScalar increment(const Address& address, const Loops& loops, int loop);

}  // namespace vcop::kernelc
