// Lookups, expansion and histograms.

#include <bit>

#include "emu/jit/lower/accessor.hpp"
#include "emu/jit/lower/checks.hpp"
#include "emu/jit/lower/instructions.hpp"

namespace vcop::emu::jit {
namespace {

/// Where each entry lies among the interleaved columns. Lane k reads table k / points.
Vec interleaved_offsets(Vec index, const MemoryOp& memory_op, int points) {
  const int size_bits = memory_op.element_size() / 2;
  if (memory_op.tables == 1) return index << size_bits;
  const int column = isa::line_bytes / memory_op.tables;
  const int entry_bits = std::countr_zero(static_cast<unsigned>(column)) - size_bits;
  const Vec line = index >> entry_bits << std::countr_zero(unsigned{isa::line_bytes});
  const Vec columns = index.builder->literal([&](int k) { return k / points % memory_op.tables * column; });
  return line + (as_unsigned(index, entry_bits) << size_bits) + columns;
}

Elements entries(Lowering& lowering, const MemoryOp& memory_op, Vec index, int points) {
  std::uint32_t owners = 0;
  for (int k = 0; k < isa::lane_count; ++k) owners |= static_cast<std::uint32_t>(k / points) << (4 * k);
  if (points > 1) {
    index = permute(index, index, owners) + lowering.build.literal([&](int k) { return k % points; });
  }

  // Taken from the index, the reach is exact. That of the offsets would round up to whole lines.
  const int column = isa::line_bytes / memory_op.tables;
  const auto line_of = [&](std::int64_t byte) {
    return (byte & -column) * memory_op.tables + (byte & (column - 1));
  };
  const Range bytes =
      index.range() * Range::only(memory_op.element_size()) + Range{0, memory_op.element_size() - 1};
  const bool looks_up_bytes = memory_op.kind == MemoryOp::Kind::Table &&
                              memory_op.tables == isa::lane_count && memory_op.element_size() == 1;
  return {interleaved_offsets(index, memory_op, points),
          lowering.build.literal([&](int k) { return k < memory_op.tables * points ? -1 : 0; }),
          {line_of(bytes.lo), line_of(bytes.hi) + isa::line_bytes - column},
          looks_up_bytes ? index : Vec{}};
}

/// Leaves if an entry lies in the padding of the tables' last line.
void check_padding(Lowering& lowering, const Accessor& tables, const Elements& elements) {
  const int filled = tables.key.last_line_bytes;
  if (filled == 0 || tables.proves(elements.reach)) return;
  const int column = isa::line_bytes / tables.memory_op.tables;
  const Vec last = tables.addresses(elements.offsets) + (tables.memory_op.element_size() - 1);
  const Vec before_last_line = tables.safe_range_end() - (isa::line_bytes - column + filled + 1);
  const Vec in_column = (last - tables.safe_range_first()) & (column - 1);
  lowering.leave_if(elements.enabled & greater(last, before_last_line) & greater(in_column, filled - 1));
}

/// The entries that V2 picks, checked; none if the instruction can only fault.
std::optional<Elements> admit_entries(Lowering& lowering, const Accessor& tables, isa::PReg round_sat,
                                      int points) {
  if (!tables.admit_base()) return std::nullopt;
  if (!is_sound(lowering, round_sat)) {
    lowering.leave();
    return std::nullopt;
  }
  const Vec index =
      conditioned(lowering, lowering.read(isa::index_register), round_sat, tables.memory_op.type);
  if (tables.key.may_misalign) {
    lowering.leave_if(nonzero(tables.addresses(index.like(0)) & (isa::line_bytes - 1)));
  }
  const Elements elements = entries(lowering, tables.memory_op, index, points);
  tables.check(elements);
  check_padding(lowering, tables, elements);
  check_marks(lowering, tables, elements);
  tables.tap(elements);
  return elements;
}

}  // namespace

void lower_lookup(Lowering& lowering, const isa::TableLoad& load, int memory_op) {
  const Accessor tables(lowering, memory_op);
  if (const std::optional<Elements> elements = admit_entries(lowering, tables, load.round_sat, load.points)) {
    lowering.write(isa::table_register, as_type(tables.gather(*elements), load.type));
  }
}

void lower_expansion(Lowering& lowering, int memory_op) {
  const Accessor stream(lowering, memory_op);
  if (!stream.admit_base()) return;
  const Elements elements = stream.stream(nonzero(lowering.read(isa::index_register)));
  stream.check_stream(elements);
  check_marks(lowering, stream, elements);
  lowering.write(isa::table_register, as_type(stream.gather(elements), stream.memory_op.type));
}

void finish_expansion(Lowering& lowering, int memory_op) {
  const Accessor stream(lowering, memory_op);
  lowering.build.effect(Op::Advance, {nonzero(lowering.read(isa::index_register))}, 0,
                        stream.target(stream.memory_op.type));
}

void lower_histogram(Lowering& lowering, const isa::HistLoad& load, int memory_op) {
  const Accessor bins(lowering, memory_op);
  const std::optional<Elements> elements = admit_entries(lowering, bins, load.round_sat, 1);
  if (!elements) return;
  const Vec weight = lowering.read(isa::weight_register);
  check_bins(lowering, bins, *elements, weight);
  const auto sums = [&] { return wrap(as_type(bins.gather(*elements), load.type) + weight); };
  const Elements leading{elements->offsets, weight.like(-1), elements->reach};

  const Range full = Range::of(load.type);
  if (!Range{0, full.hi}.contains(weight.range())) {
    lowering.write(isa::table_register, sums());
    const Vec limited =
        min(max(lowering.read(isa::table_register), weight.like(full.lo)), weight.like(full.hi));
    return bins.write(Op::Scatter, leading, limited, load.tables);
  }
  // The host adds to each bin where it lies, so V0 is worked out only when it is saved.
  lowering.build.set_guard(lowering.can_exit_mid_row ? 0 : std::bit_floor(lowering.loops()));
  lowering.save(isa::table_register, sums());
  lowering.build.set_guard(0);
  bins.write(Op::Increment, leading, weight, load.tables);
}

}  // namespace vcop::emu::jit
