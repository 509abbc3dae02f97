// A compiled Kernel-C kernel: finished instructions, whose parameters are formulas of the kernel's arguments.
// Every way of calling a kernel only evaluates those formulas.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/words.hpp"
#include "isa/command.hpp"
#include "isa/formula.hpp"

namespace vcop::isa {

/// A formula reads parameter n as Formula::leaf(on_argument, n, subscripts), with one subscript for each
/// level of list. The leaf gives what the caller passed, and the formula itself converts that to the
/// parameter's type.
struct KernelParameter {
  enum class Kind : std::uint8_t {
    Scalar,
    Pointer,  ///< a vector pointer, whose value is an address
    Opaque,   ///< of a type that only a C compiler knows; no formula reads it
  };

  std::string name;
  Kind kind = Kind::Scalar;
  base::ElementType type = base::ElementType::S32;  ///< of a scalar, or of what a vector pointer points to
  /// 1 for a list, and 2 for a list of lists (`T **p`). `T p[][n]` is one flat list.
  int list_depth = 0;
  /// As C declares it, with its macros expanded: "const unsigned short taps[][3]", "__vptr_uint8 src".
  std::string declaration{};
  base::Span span{};

  bool operator==(const KernelParameter&) const = default;
};

struct KernelCommand {
  /// Its body, `block_words` and names are final. It has no `parameters`, and its statements have no
  /// `buffer`.
  Command command;
  /// What to write into each block. Parameters that are not listed are holes.
  std::vector<ParameterFormula> parameters;
  /// For each statement of the body, the vector pointer that it accesses, as an index into
  /// Kernel::parameters.
  std::vector<std::optional<std::uint32_t>> pointers;
  /// The count of its `foreach`, which does not depend on the repeat; 1 if it has none.
  Formula runs = 1;
  /// The constant of its `foreach`, which sizes the blocks.
  std::optional<int> most_runs;
  /// What a call must check, in each repeat.
  std::vector<Assertion> assertions;

  bool operator==(const KernelCommand&) const = default;
};

struct Kernel {
  std::string name;
  std::vector<KernelParameter> parameters;
  std::vector<KernelCommand> commands;
  base::Span span{};

  bool operator==(const Kernel&) const = default;
};

/// "blur(__vptr_uint8 src, int n)"
inline std::string signature(const Kernel& kernel) {
  return fmt::format("{}({})", kernel.name,
                     fmt::join(base::names_in(kernel.parameters, &KernelParameter::declaration), ", "));
}

/// The kernels of one file, with the source that their spans refer to.
struct KernelLibrary {
  base::Source source;
  std::vector<Kernel> kernels;

  bool operator==(const KernelLibrary&) const = default;
};

}  // namespace vcop::isa
