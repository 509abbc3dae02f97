// Lookups, expansion and histograms.

#include <bit>

#include "emu/jit/lower/accessor.hpp"
#include "emu/jit/lower/instructions.hpp"

namespace vcop::emu::jit {
namespace {

/// Where each entry lies among the interleaved columns. Lane k reads table k / points.
Vec interleaved_offsets(Vec index, const Site& site, int points) {
  const int size_bits = site.element_size() / 2;
  if (site.tables == 1) return index << size_bits;
  const int column = isa::line_bytes / site.tables;
  const int entry_bits = std::countr_zero(static_cast<unsigned>(column)) - size_bits;
  const Vec line = index >> entry_bits << std::countr_zero(unsigned{isa::line_bytes});
  const Vec columns = index.builder->literal([&](int k) { return k / points % site.tables * column; });
  return line + (as_unsigned(index, entry_bits) << size_bits) + columns;
}

Elements entries(Pass& pass, const Site& site, Vec index, int points) {
  std::uint32_t owners = 0;
  for (int k = 0; k < isa::lane_count; ++k) owners |= static_cast<std::uint32_t>(k / points) << (4 * k);
  if (points > 1) {
    index = permute(index, index, owners) + pass.build.literal([&](int k) { return k % points; });
  }

  // Taken from the index, the reach is exact. That of the offsets would round up to whole lines.
  const int column = isa::line_bytes / site.tables;
  const auto line_of = [&](std::int64_t byte) {
    return (byte & -column) * site.tables + (byte & (column - 1));
  };
  const Range bytes = index.range() * Range::only(site.element_size()) + Range{0, site.element_size() - 1};
  return {interleaved_offsets(index, site, points),
          pass.build.literal([&](int k) { return k < site.tables * points ? -1 : 0; }),
          {line_of(bytes.lo), line_of(bytes.hi) + isa::line_bytes - column}};
}

/// Leaves if an entry lies in the padding of the tables' last line.
void check_padding(Pass& pass, const Accessor& tables, const Elements& elements) {
  const int filled = tables.shape.last_line_bytes;
  if (filled == 0 || tables.proves(elements.reach)) return;
  const int column = isa::line_bytes / tables.site.tables;
  const Vec last = tables.addresses(elements.offsets) + (tables.site.element_size() - 1);
  const Vec before_last_line = tables.window_end() - (isa::line_bytes - column + filled + 1);
  const Vec in_column = (last - tables.window_first()) & (column - 1);
  pass.leave_if(elements.enabled & greater(last, before_last_line) & greater(in_column, filled - 1));
}

/// The entries that V2 picks, checked; none if the instruction can only fault.
std::optional<Elements> admit_entries(Pass& pass, const Accessor& tables, isa::PReg round_sat, int points) {
  if (!tables.admit_base()) return std::nullopt;
  if (!is_sound(pass, round_sat)) {
    pass.leave();
    return std::nullopt;
  }
  const Vec index = conditioned(pass, pass.read(isa::index_register), round_sat, tables.site.type);
  if (tables.shape.may_misalign) {
    pass.leave_if(nonzero(tables.addresses(index.like(0)) & (isa::line_bytes - 1)));
  }
  const Elements elements = entries(pass, tables.site, index, points);
  tables.check(elements);
  check_padding(pass, tables, elements);
  tables.tap(elements);
  return elements;
}

void check_marks(Pass& pass, const Accessor& bins, const Elements& elements) {
  if (!bins.shape.may_be_unset) return;
  const Vec all_set = pass.build.constant(0x01010101 >> (32 - 8 * bins.site.element_size()));
  pass.leave_if(elements.enabled & ~equal(bins.gather(elements, true) & all_set, all_set));
}

}  // namespace

void lower_lookup(Pass& pass, const isa::TableLoad& load, int site) {
  const Accessor tables(pass, site);
  if (const std::optional<Elements> elements = admit_entries(pass, tables, load.round_sat, load.points)) {
    pass.write(isa::table_register, as_type(tables.gather(*elements), load.type));
  }
}

void lower_expansion(Pass& pass, int site) {
  const Accessor stream(pass, site);
  if (!stream.admit_base()) return;
  const Elements elements = stream.stream(nonzero(pass.read(isa::index_register)));
  stream.check_stream(elements);
  pass.write(isa::table_register, as_type(stream.gather(elements), stream.site.type));
}

void finish_expansion(Pass& pass, int site) {
  const Accessor stream(pass, site);
  pass.build.effect(Op::Advance, {nonzero(pass.read(isa::index_register))}, 0,
                    stream.target(stream.site.type));
}

void lower_histogram(Pass& pass, const isa::HistLoad& load, int site) {
  const Accessor bins(pass, site);
  const std::optional<Elements> elements = admit_entries(pass, bins, load.round_sat, 1);
  if (!elements) return;
  check_marks(pass, bins, *elements);
  const Vec weight = pass.read(isa::weight_register);
  const auto sums = [&] { return wrap(as_type(bins.gather(*elements), load.type) + weight); };
  const Elements leading{elements->offsets, weight.like(-1), elements->reach};

  const Range full = Range::of(load.type);
  if (!Range{0, full.hi}.contains(weight.range())) {
    pass.write(isa::table_register, sums());
    const Vec limited = min(max(pass.read(isa::table_register), weight.like(full.lo)), weight.like(full.hi));
    return bins.write(Op::Scatter, leading, limited, load.tables);
  }
  // The host adds to each bin where it lies, so V0 is worked out only when it is saved.
  pass.build.set_guard(pass.careful ? 0 : std::bit_floor(pass.loops()));
  pass.save(isa::table_register, sums());
  pass.build.set_guard(0);
  bins.write(Op::Increment, leading, weight, load.tables);
}

}  // namespace vcop::emu::jit
