// The types of a kernel's parameters.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "isa/kernel.hpp"
#include "kernelc/lower/scalar.hpp"
#include "kernelc/syntax/ast.hpp"

namespace vcop::kernelc {

struct ScalarType {
  base::ElementType element;
  bool is_bool = false;
  bool is_long = false;  ///< see Scalar::is_long
};

/// The integer type that some words name, such as `unsigned short` or `uint16_t`.
std::optional<ScalarType> find_scalar_type(std::span<const std::string> words);

struct Parameter {
  isa::KernelParameter declared;
  ScalarType scalar{};
  /// The `n` and `m` of `T p[][n][m]`.
  std::vector<Scalar> row_lengths{};
};

/// Everything but Parameter::row_lengths, which need a scope.
Parameter classify(const ast::Parameter& parameter);

}  // namespace vcop::kernelc
