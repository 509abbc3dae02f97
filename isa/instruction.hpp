// The instructions of a command's body, with their operands. Fields that an instruction does not use are
// zero.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>

#include "base/element_type.hpp"
#include "isa/condition.hpp"
#include "isa/distribution.hpp"
#include "isa/parameters.hpp"
#include "isa/registers.hpp"

namespace vcop::isa {

/// Bytecode stores these numbers.
// clang-format off
enum class Opcode : std::uint8_t {
  Nop, Add, Sub, Abs, AbsDif, AddH, AddSub, Sign,
  Mpy, Madd, Msub, Add3, Adif3, Sad,
  And, Or, Xor, AndN, Not, And3, Or3, Xor3,
  Shf, ShfOr, Rnd, Shf16,
  CmpEq, CmpGt, CmpGe, Min, Max, MinSetF, MaxSetF, Sort2, Sel, Swap,
  BitC, BitR, Lmbd, BinLog, BitI, BitDi, BitPk, BitUnpk, BitTr,
  Intrlv, Dintrlv, Intrlv2, Dintrlv2, Intrlv4,
  Cmov, ExitNz,
};
// clang-format on

/// What VEXITNZ leaves: this run of the command, or its remaining repeats too.
enum class ExitScope : std::uint8_t { Loop, Repeat };

constexpr std::string_view name(ExitScope scope) { return scope == ExitScope::Loop ? "VLOOP" : "RPT"; }

/// VINIT
struct Init {
  base::ElementType type = base::ElementType::S16;
  Condition when = Condition::Always;
  PReg source;  ///< a parameter, an even pair, or a loop counter
  VReg target;

  /// The loop whose counter it reads, if it reads one.
  constexpr std::optional<int> counter() const {
    if (source.number < first_counter_parameter) return std::nullopt;
    return source.number - first_counter_parameter;
  }
  bool operator==(const Init&) const = default;
};

/// VAGEN
struct Agen {
  AReg target;
  std::array<PReg, loop_count> increments;  ///< I1 first, which is the reverse of how TI writes them
  bool operator==(const Agen&) const = default;
};

/// VLD
struct Load {
  base::ElementType type = base::ElementType::S8;
  LoadDistribution distribution = LoadDistribution::Npt;
  PReg base;
  AReg agen;
  VReg target;
  PReg pattern;  ///< for CUST, the pair with a nibble for each lane

  /// The pattern of its distribution, or the one in its parameters.
  LanePattern lane_pattern(const Parameters& parameters) const {
    return distribution == LoadDistribution::Cust ? parameters.pair(pattern) : info(distribution).pattern;
  }
  bool operator==(const Load&) const = default;
};

/// VTLD, from the indices in V2 to V0.
struct TableLoad {
  base::ElementType type = base::ElementType::S8;
  std::uint8_t tables = 1;
  std::uint8_t points = 1;
  PReg base;
  AReg agen;
  PReg round_sat;
  bool operator==(const TableLoad&) const = default;
};

/// VLD_EXP, to the lanes of V0 where V2 is not 0.
struct ExpandLoad {
  base::ElementType type = base::ElementType::S8;
  PReg base;
  bool operator==(const ExpandLoad&) const = default;
};

/// VHLD, from the bins that V2 picks to V0.
struct HistLoad {
  base::ElementType type = base::ElementType::S8;
  std::uint8_t tables = 1;
  PReg base;
  AReg agen;
  PReg round_sat;
  bool operator==(const HistLoad&) const = default;
};

struct Operation {
  Opcode opcode = Opcode::Nop;
  std::array<VReg, 3> operands;        ///< as written, but with an accumulator only once
  PReg scale;                          ///< RND, for a multiply
  Condition when = Condition::Always;  ///< for VCMOV
  ExitScope scope = ExitScope::Loop;   ///< for VEXITNZ
  bool paired = false;                 ///< `||`: it issues with the operation before it
  bool operator==(const Operation&) const = default;
};

/// VST
struct Store {
  base::ElementType type = base::ElementType::S8;
  StoreDistribution distribution = StoreDistribution::Npt;
  Condition when = Condition::Always;
  VReg source;
  PReg base;
  AReg agen;  ///< A0 for COLLAT, which uses none
  PReg round_sat;
  std::optional<VReg> predicate;
  bool operator==(const Store&) const = default;
};

/// VHST, from V0 to the bins that VHLD read.
struct HistStore {
  base::ElementType type = base::ElementType::S8;
  std::uint8_t tables = 1;
  PReg base;
  AReg agen;
  bool operator==(const HistStore&) const = default;
};

using Instruction =
    std::variant<Init, Agen, Load, TableLoad, ExpandLoad, HistLoad, Operation, Store, HistStore>;

/// The parts of a body. isa::check() holds them to their order.
enum class Stage : std::uint8_t { Setup, Load, Operate, Store };

Stage stage_of(const Instruction& instruction);
constexpr bool precedes_operations(Stage stage) { return stage == Stage::Setup || stage == Stage::Load; }
inline bool is_store(const Instruction& instruction) { return stage_of(instruction) == Stage::Store; }

/// Fixed registers and predicates included.
VRegSet registers_read(const Instruction& instruction);
VRegSet registers_written(const Instruction& instruction);

/// What every instruction that touches memory has.
struct MemoryOperand {
  base::ElementType type;
  PReg base;
  std::optional<AReg> agen;  ///< none for COLLAT and EXP
};
std::optional<MemoryOperand> memory_operand(const Instruction& instruction);

/// Bit n is set if the instruction names Pn, or the pair that holds it. Saturation bounds are not included.
std::uint64_t parameters_named(const Instruction& instruction);

/// Joins lambdas for std::visit.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace vcop::isa
