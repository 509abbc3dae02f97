// A kernel as values, which are what the allocator places. A vector has a new value each time that it is set.
//
// Wherever a rule of the machine could force a value into another register, there is a copy to a second
// value: before an operation that works in place, before a store that needs particular registers, and at the
// end of an iteration. The allocator then tries to give both ends of each copy one register, so that it
// vanishes. It treats the copies of the source alike.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "isa/table.hpp"
#include "kernelc/codegen/liveness.hpp"
#include "kernelc/codegen/loads.hpp"
#include "kernelc/ir.hpp"

namespace vcop::kernelc {

inline constexpr isa::VRegSet all_registers = 0xFFFF;
inline constexpr isa::VRegSet even_registers = 0x5555;
inline constexpr isa::VRegSet odd_registers = 0xAAAA;
inline constexpr isa::VRegSet predicate_registers = 0b1110;
/// A store may read these even if no operation of its command writes them.
inline constexpr isa::VRegSet storable_registers = 0b1111;

/// An index into ValueGraph::values.
using ValueId = std::uint32_t;

struct Value {
  enum class Kind : std::uint8_t {
    Ordinary,
    Undefined,  ///< what a read of an unset vector gets; any register will do
    /// Stands for a loaded vector from its last change to the end of the iteration. It takes a register only
    /// if the load is held.
    Keeper,
  };

  ir::VectorId vector = 0;
  Kind kind = Kind::Ordinary;
  isa::VRegSet allowed = all_registers;
  /// The commands in which it needs its register.
  std::size_t first_command = 0;
  std::size_t last_command = 0;
};

/// One step of the operation stage.
struct Step {
  enum class Kind : std::uint8_t {
    Operation,        ///< or a table access, which reads its index and any weight, and writes its result
    Copy,             ///< from the first operand to the second
    ConditionalCopy,  ///< a VCMOV whose target matters only when its condition holds
    Keep,             ///< a copy to a keeper, which is never an instruction
  };

  Kind kind = Kind::Operation;
  const ir::Statement* statement = nullptr;  ///< that it is, or that needs it
  bool is_added = false;                     ///< whether it is the compiler's own
  std::array<isa::Role, 3> roles{};
  std::array<ValueId, 3> operands{};
};

/// An init, a load or a store, with the values that it sets or reads.
struct Access {
  const ir::Statement* statement = nullptr;
  ValueId value = 0;
  std::optional<ValueId> second{};  ///< in the next register
  std::optional<ValueId> predicate{};
  std::optional<ValueId> offsets{};
};

/// A vector that a load may fail to set again, and that must otherwise keep its register.
struct LoadedVector {
  const ir::Statement* load = nullptr;
  Repetition repetition = Repetition::Certain;
  ValueId loaded = 0;
  ValueId last = 0;                 ///< its value at the end of an iteration
  std::optional<ValueId> keeper{};  ///< none for a load outside the innermost loop, which is always held

  bool is_changed() const { return last != loaded; }
};

/// One command.
struct Block {
  const ir::Command* command = nullptr;
  std::vector<ValueId> values;  ///< all that it has, with those that only live through it
  std::vector<ValueId> at_top;  ///< those that have a register before the first operation
  std::vector<Access> setters;  ///< the inits and loads
  std::vector<Step> steps;
  std::vector<Access> stores;
  std::vector<ValueId> preserved;  ///< those that a later iteration or command reads
  std::vector<LoadedVector> doubtful_loads;
};

struct ValueGraph {
  const ir::Kernel* kernel = nullptr;
  std::vector<Value> values;
  std::vector<Block> blocks;

  const ir::Vector& vector_of(ValueId value) const { return kernel->vectors[values[value].vector]; }
};

/// Which values may move to another register as a command ends.
enum class Splitting : std::uint8_t { Loaded, All };

/// Throws base::Error if a named register stands where the machine does not allow it.
ValueGraph build_values(const ir::Kernel& kernel, const KernelLiveness& liveness, Splitting splitting);

}  // namespace vcop::kernelc
