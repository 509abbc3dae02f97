// The compiler's intermediate representation: a kernel as commands over any number of vectors.
//
// Lowering has already chosen every instruction, parameter register and address generator. What remains for
// generate_code() is to give the vectors registers, and to order the operations.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/reporter.hpp"
#include "base/source.hpp"
#include "isa/instruction.hpp"
#include "isa/kernel.hpp"

namespace vcop::kernelc::ir {

/// An index into Kernel::vectors.
using VectorId = std::uint32_t;

/// One declaration of a vector, or one of V0 to V15.
struct Vector {
  std::string name;
  base::Span span{};
  std::optional<isa::VReg> named{};  ///< the register, for V0 to V15
};

// Each statement holds its machine instruction, complete but for the vector registers, which are ignored.

struct Init {
  isa::Init instruction;
  VectorId target = 0;
};

struct Load {
  isa::Load instruction;
  VectorId target = 0;
  std::optional<VectorId> second{};  ///< for DINTRLV
  int loops_out = 0;                 ///< how many loops of its nest lie inside it
};

/// A copy `v = w` is VOR w, w, v in the innermost loop, and a VCMOV elsewhere. VEXITNZ is an operation too.
struct Operation {
  isa::Operation instruction;
  std::array<VectorId, 3> operands{};  ///< as in isa::Operation
  /// Where the result of an operand that is updated in place goes, if not to that operand.
  /// `(d, e) = (a, b).minmax()` has the operands a and b, the results d and e, and no copies.
  std::array<std::optional<VectorId>, 3> results{};
};

struct Store {
  isa::Store instruction;
  VectorId source = 0;
  std::optional<VectorId> second{};     ///< for INTRLV
  std::optional<VectorId> predicate{};  ///< also that of COLLAT
  std::optional<VectorId> offsets{};    ///< for SDDA and PDDA
};

/// `result = table[h].lookup(index)`, or `result = stream[expand(index)]`.
struct Lookup {
  std::variant<isa::TableLoad, isa::ExpandLoad> instruction;
  VectorId index = 0;
  VectorId result = 0;
};

/// `result = bins[h].hist_update(index, weight)`, which becomes VHLD, VADD and VHST.
struct HistogramUpdate {
  isa::HistLoad instruction;
  VectorId index = 0;
  VectorId weight = 0;
  VectorId result = 0;
};

struct Statement {
  std::variant<isa::Agen, Init, Load, Lookup, HistogramUpdate, Operation, Store> action;
  base::Span span{};
  std::optional<std::uint32_t> pointer{};  ///< see isa::KernelCommand::pointers
  base::WarningSet allowed{};
};

struct Command {
  /// Complete, but for `command.body` and `pointers`. The trip counts and the increments must be among its
  /// `parameters`, and it has `most_runs` if it is a `foreach`.
  isa::KernelCommand frame;
  /// In the order of the source, without dropped statements. Inits and loads run first and stores last,
  /// wherever they stand. No two inits or loads set one vector.
  std::vector<Statement> body;
};

struct Kernel {
  std::vector<Vector> vectors;
  std::vector<Command> commands;
};

}  // namespace vcop::kernelc::ir

namespace vcop::kernelc {

enum class Scheduling : std::uint8_t {
  Reorder,     ///< fill both units and the delay slots
  SourceOrder  ///< only pair neighbours, as the assembler does
};

/// Allocates registers and schedules. The kernel must obey every rule of the language but those about
/// registers: 16 live vectors, 3 predicates, 40 operations with the compiler's copies, and the machine's
/// rules for V0 to V15. Throws base::Error if it breaks one of those.
///
/// Reading a vector that nothing has set is the warning `host-differs`. Where an operation changes a vector
/// whose load may be skipped, it adds an assertion for the same warning, and where it assumes that a load is
/// repeated, one for `load-not-repeated`.
std::vector<isa::KernelCommand> generate_code(const ir::Kernel& kernel, Scheduling scheduling,
                                              base::Reporter& reporter);

}  // namespace vcop::kernelc
