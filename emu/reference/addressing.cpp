#include "emu/reference/addressing.hpp"

#include <algorithm>

namespace vcop::emu::reference {
namespace {

/// Element e, of `count`, is m[index(e)]. Such an access does not wrap in a ring.
[[gnu::always_inline]] inline void consecutive(Access& access, const Cursor& cursor, int count, auto index) {
  const isa::Address origin = cursor.at();
  const int size = size_of(access.type);
  int lowest = index(0);
  int highest = lowest;
#pragma GCC unroll 8
  for (int e = 0; e < count; ++e) {
    access.addresses[e] = origin + index(e) * size;
    lowest = std::min(lowest, index(e));
    highest = std::max(highest, index(e));
  }
  access.enabled = static_cast<std::uint16_t>((1 << count) - 1);
  access.start = origin + lowest * size;
  access.span = (highest - lowest + 1) * size;
}

/// Element e, of `count`, is offset(e) bytes on. Each wraps by itself in a ring.
void scattered(Access& access, const Cursor& cursor, int count, auto offset) {
  for (int e = 0; e < count; ++e) access.addresses[e] = cursor.at(offset(e));
  access.enabled = static_cast<std::uint16_t>((1 << count) - 1);
  access.start = cursor.at();
}

constexpr auto interleaved = [](int e) { return e % isa::lane_count * 2 + e / isa::lane_count; };

}  // namespace

void address_load(Access& access, const Cursor& cursor, isa::LoadDistribution distribution,
                  std::uint32_t pattern) {
  const auto lanes = [&](auto index) { consecutive(access, cursor, isa::lane_count, index); };
  using enum isa::LoadDistribution;
  switch (distribution) {
    case Npt: return lanes([](int k) { return k; });
    case OnePt:
    case Nbits: return lanes([](int) { return 0; });
    case Circ2: return lanes([](int k) { return k % 2; });
    case Ds2: return lanes([](int k) { return 2 * k; });
    case Us2: return lanes([](int k) { return k / 2; });
    case Cust: return lanes([pattern](int k) { return static_cast<int>(pattern >> 4 * k & 15); });
    case Dintrlv: return consecutive(access, cursor, Access::max_elements, interleaved);
  }
}

void address_store(Access& access, const Cursor& cursor, isa::StoreDistribution distribution, int width,
                   isa::LaneMask mask, const isa::Lanes& offsets) {
  using enum isa::StoreDistribution;
  switch (distribution) {
    case Npt: consecutive(access, cursor, width, [](int k) { return k; }); break;
    case OnePt: consecutive(access, cursor, 1, [](int) { return 0; }); break;
    case Skip: consecutive(access, cursor, width, [](int k) { return 2 * k; }); break;
    case Intrlv: consecutive(access, cursor, Access::max_elements, interleaved); break;
    case Ds2:
      consecutive(access, cursor, width, [](int k) { return k / 2; });
      access.enabled &= 0b01010101;
      break;
    case OffstNp1:
      scattered(access, cursor, width, [](int k) { return (isa::line_bytes + isa::bank_bytes) * k; });
      break;
    case Sdda:
    case Pdda: scattered(access, cursor, width, [&](int k) { return offsets[k]; }); break;
    case Collat: address_stream(access, cursor, mask); break;
  }
  access.enabled &= mask | mask << isa::lane_count;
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
