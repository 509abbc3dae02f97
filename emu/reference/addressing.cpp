#include "emu/reference/addressing.hpp"

namespace vcop::emu::reference {
namespace {

/// An access to consecutive memory, for the first `lanes` of each register. It does not wrap in a ring.
[[gnu::always_inline]] inline void consecutive(Access& access, const Cursor& cursor, isa::LanePattern pattern,
                                               int registers, int lanes) {
  const isa::Address origin = cursor.at();
  const int size = size_of(access.type);
#pragma GCC unroll 8
  for (int k = 0; k < isa::lane_count; ++k) {
    access.addresses[k] = origin + isa::element_of_lane(pattern, k) * size;
  }
  access.enabled = static_cast<std::uint16_t>((1 << lanes) - 1);
  if (registers == 2) {
    for (int k = 0; k < isa::lane_count; ++k) {
      access.addresses[isa::lane_count + k] = access.addresses[k] + size;
    }
    access.enabled |= access.enabled << isa::lane_count;
  }
  const isa::ElementRange covered = isa::elements_covered(pattern, registers, lanes);
  access.start = origin + covered.first * size;
  access.span = covered.count() * size;
}

/// Element e, of `count`, is offset(e) bytes on. Each wraps by itself in a ring.
void scattered(Access& access, const Cursor& cursor, int count, auto offset) {
  for (int e = 0; e < count; ++e) access.addresses[e] = cursor.at(offset(e));
  access.enabled = static_cast<std::uint16_t>((1 << count) - 1);
  access.start = cursor.at();
}

}  // namespace

void address_load(Access& access, const Cursor& cursor, const isa::Load& load,
                  const isa::Parameters& parameters) {
  consecutive(access, cursor, load.lane_pattern(parameters), info(load.distribution).registers,
              isa::lane_count);
}

void address_store(Access& access, const Cursor& cursor, isa::StoreDistribution distribution, int width,
                   isa::LaneMask mask, const isa::Lanes& offsets) {
  const isa::StoreDistributionInfo& row = info(distribution);
  switch (row.layout) {
    case isa::Layout::Consecutive: consecutive(access, cursor, row.pattern, row.registers, width); break;
    case isa::Layout::Banked:
      scattered(access, cursor, width, [](int k) { return (isa::line_bytes + isa::bank_bytes) * k; });
      break;
    case isa::Layout::Indexed: scattered(access, cursor, width, [&](int k) { return offsets[k]; }); break;
    case isa::Layout::Packed: address_stream(access, cursor, mask); break;
  }
  const auto in_both_registers = [](unsigned lanes) { return lanes | lanes << isa::lane_count; };
  access.enabled &= in_both_registers(row.lanes);
  access.masked = access.enabled & ~in_both_registers(mask);
  access.enabled &= in_both_registers(mask);
}

void address_stream(Access& access, const Cursor& cursor, isa::LaneMask mask) {
  access.enabled = mask;
  access.start = cursor.at();
  for (int k = 0; k < isa::lane_count; ++k) {
    access.addresses[k] = cursor.at(access.span);
    if (access.is_enabled(k)) access.span += size_of(access.type);
  }
}

void address_tables(Access& access, const Cursor& cursor, int tables, int points, const isa::Lanes& indices) {
  scattered(access, cursor, tables * points, [&](int k) {
    const int table = k / points;
    return isa::table_offset(tables, table, (indices[table] + k % points) * size_of(access.type));
  });
}

}  // namespace vcop::emu::reference
