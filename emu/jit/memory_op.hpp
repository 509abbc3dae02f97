// The loads and stores of a command, in the terms in which the JIT plans them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "emu/jit/ir/range.hpp"
#include "isa/program.hpp"

namespace vcop::emu::jit {

/// An instruction that touches memory. A histogram's VHLD stands for its VHST too.
struct MemoryOp {
  enum class Kind : std::uint8_t {
    Span,     ///< consecutive memory, which wraps in a ring only as a whole
    Scatter,  ///< OFFST_NP1, SDDA and PDDA
    Stream,   ///< COLLAT and EXP
    Table,
    Bins,
  };

  std::size_t statement = 0;
  Kind kind = Kind::Span;
  base::ElementType type = base::ElementType::U8;
  isa::PReg base;
  std::optional<isa::AReg> agen;
  bool writes = false;
  bool is_parallel = false;          ///< PDDA
  int tables = 0;                    ///< of a table or bins
  int elements = 0;                  ///< that a span covers, unless it has a pattern
  std::optional<isa::PReg> pattern;  ///< of CUST

  /// The addresses of the buffer that it belongs to, with its slack. For tables, up to the last entry.
  std::optional<Range> buffer;
  /// That buffer without its slack, if it has any.
  std::optional<Range> data;
  /// Where tables do not fill their last line: the bytes that each has in it.
  int last_line_bytes = 0;
  /// The bytes at the end of a load's span that only unused lanes read. They may lie past the buffer.
  int unused_bytes = 0;

  int element_size() const { return base::size_of(type); }
  /// The instruction that writes: the VHST for bins, and else its own.
  const isa::Statement& store_in(const isa::Command& command) const {
    return kind == Kind::Bins ? command.body.back() : command.body[statement];
  }
  /// The bytes of a span, from the base plus the generator.
  Range span(const isa::Parameters& parameters) const;
};

std::vector<MemoryOp> memory_ops_of(const isa::Program& program, const isa::Command& command);

}  // namespace vcop::emu::jit
