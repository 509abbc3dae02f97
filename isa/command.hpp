// A command: a VLOOP with its instructions, its parameter blocks and where it came from.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/source.hpp"
#include "base/warning.hpp"
#include "isa/assertion.hpp"
#include "isa/buffer.hpp"
#include "isa/instruction.hpp"
#include "isa/parameters.hpp"

namespace vcop::isa {

inline constexpr int max_inits = 16;
inline constexpr int max_loads = 8;
inline constexpr int max_operations = 40;
inline constexpr int max_stores = 8;
inline constexpr int max_body = max_inits + agen_count + max_loads + max_operations + max_stores;
inline constexpr int max_runs = 4096;
inline constexpr int max_block_words = (parameter_count - first_block_parameter) / 2;

enum class CommandKind : std::uint8_t { Comp, Tlu, Hist };

constexpr std::string_view name(CommandKind kind) {
  return kind == CommandKind::Comp ? "COMP" : kind == CommandKind::Tlu ? "TLU" : "HIST";
}

/// What the source calls a register: a name that `.reg` gave, or a vector of Kernel-C.
struct RegisterName {
  VReg target;
  std::string name;
  /// Whether it names the result. In Kernel-C, a register may hold one vector before a statement and another
  /// after.
  bool is_result = false;
  bool is_spelled = true;  ///< whether the statement writes the name, and not the register's number
  bool operator==(const RegisterName&) const = default;
};

/// An instruction in its place.
struct Statement {
  Instruction instruction;
  std::optional<BufferId> buffer{};  ///< the local buffer that its accesses belong to
  base::Span span{};
  base::WarningSet allowed{};
  std::vector<RegisterName> names{};  ///< of the registers that it uses
  std::string expanded{};  ///< its text after a macro's substitutions; empty if that is as in the file
  // The checks need to know how two operands were written.
  bool base_names_label = false;  ///< whether it is a store through `label.Pn` or `label.pblock`
  bool pattern_is_raw = false;    ///< whether it is a custom load that names its parameter, as CUST_P8 does

  bool operator==(const Statement&) const = default;
};

/// A column of a tile block's table: a number that differs from tile to tile.
struct Column {
  std::uint32_t slot = 0;            ///< which number of its command or transfer it replaces
  std::vector<std::int32_t> values;  ///< one for each tile
  bool operator==(const Column&) const = default;
};

/// The low 16 bits of `value` go into a parameter.
struct ParameterFormula {
  PReg parameter;
  Formula value;

  bool operator==(const ParameterFormula&) const = default;
};

/// What a command that was compiled from Kernel-C keeps of its kernel.
struct KernelOrigin {
  std::string kernel;
  int position = 0;                                ///< among the kernel's commands, from 0
  std::array<std::string, loop_count> counters{};  ///< the names of I1 to I4; empty for a missing loop
  std::string repeat_counter{};                    ///< the name that `foreach` declares
  base::Span call{};                               ///< the CALL; nowhere if the kernel is run directly

  bool operator==(const KernelOrigin&) const = default;
};

/// A VLOOP with its body and its parameter blocks.
struct Command {
  CommandKind kind = CommandKind::Comp;
  std::string label;
  std::vector<Statement> body;  ///< in stage order, without the VLOOP
  Address block = 0;            ///< of the first parameter block; a multiple of 4
  int block_words = 2;          ///< PL#
  int runs = 1;                 ///< one more than RPT_END
  /// The initial contents of its blocks: block_size() for each run, P2 first. In a tile block, those of tile
  /// 0.
  std::vector<std::uint16_t> parameters;
  /// In a tile block. A slot is an index into `parameters`, and values are 0..65535. Only these parameters
  /// are rewritten before each tile, so that a patch to another one lasts.
  std::vector<Column> columns;
  std::vector<bool> skipped;  ///< for each tile, whether a trip count of 0 skips it; empty if none does
  base::Span span;
  base::WarningSet allowed;
  std::optional<KernelOrigin> origin;

  /// Whether the scalar core prepares it together with the command before, as it does all those of one call.
  /// To prepare a command is to write its `columns` and to evaluate the three members below.
  bool continues_call = false;
  /// The parameters that depend on data, in each run's block.
  std::vector<ParameterFormula> late_parameters;
  /// How many of the `runs` happen, where that is not a constant. With 0 the command is skipped.
  std::optional<Formula> late_runs;
  /// Those that depend on data, for each run.
  std::vector<Assertion> assertions;

  /// The 16-bit parameters in one block.
  int block_size() const { return 2 * block_words; }
  Address block_address(int run) const { return block + std::int64_t{4} * block_words * run; }
  /// A run's parameters as assembled, before any patch.
  Parameters initial_parameters(int run = 0, std::size_t tile = 0) const;
  bool is_skipped(std::size_t tile) const { return !skipped.empty() && skipped[tile]; }
  bool can_exit_early() const;
  /// The lanes that its stores have: that of a lookup has only those that the lookup fills.
  int stored_lanes() const {
    const auto* lookup = kind == CommandKind::Tlu ? find<TableLoad>() : nullptr;
    return lookup != nullptr ? lookup->tables * lookup->points : lane_count;
  }

  /// The first instruction of a kind, or null.
  template <class Kind>
  const Kind* find() const {
    for (const Statement& statement : body) {
      if (const auto* found = std::get_if<Kind>(&statement.instruction)) return found;
    }
    return nullptr;
  }

  bool operator==(const Command&) const = default;
};

/// What each generator adds when each loop steps. One with no VAGEN stands still.
using Increments = std::array<std::array<std::int16_t, loop_count>, agen_count>;
Increments increments(const Command& command, const Parameters& parameters);

}  // namespace vcop::isa
