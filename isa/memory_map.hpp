// The five local memories: their addresses, ports, banks and owners.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace vcop::isa {

/// Wide and signed, because generators never wrap.
using Address = std::int64_t;

inline constexpr int bank_bytes = 4;
inline constexpr int bank_count = 8;
inline constexpr int line_bytes = bank_bytes * bank_count;

enum class Port : std::uint8_t { Wbuf, IbufL, IbufH };
inline constexpr int port_count = 3;

constexpr std::string_view name(Port port) {
  return port == Port::Wbuf ? "WBUF" : port == Port::IbufL ? "IBUFL" : "IBUFH";
}

/// One of the five local memories.
enum class Region : std::uint8_t { Wbuf, IbufLA, IbufLB, IbufHA, IbufHB };
inline constexpr int region_count = 5;

struct RegionInfo {
  Region region;
  std::string_view name;
  Address start;
  std::int64_t size;
  Port port;

  constexpr Address end() const { return start + size; }
};

/// In the order in which the parameter blocks look for room.
inline constexpr std::array<RegionInfo, region_count> regions{{
    {Region::Wbuf, "WBUF", 0x40000, 0x8000, Port::Wbuf},
    {Region::IbufLA, "IBUFLA", 0x50000, 0x4000, Port::IbufL},
    {Region::IbufLB, "IBUFLB", 0x70000, 0x4000, Port::IbufL},
    {Region::IbufHA, "IBUFHA", 0x54000, 0x4000, Port::IbufH},
    {Region::IbufHB, "IBUFHB", 0x74000, 0x4000, Port::IbufH},
}};

constexpr const RegionInfo& info(Region region) { return regions[static_cast<int>(region)]; }
constexpr bool is_b_copy(Region region) { return region == Region::IbufLB || region == Region::IbufHB; }
/// The A copy of a B copy; any other memory itself.
constexpr Region a_copy(Region region) {
  return region == Region::IbufLB ? Region::IbufLA : region == Region::IbufHB ? Region::IbufHA : region;
}

/// The memory at an address of the flat view.
constexpr std::optional<Region> region_at(Address address) {
  for (const RegionInfo& r : regions) {
    if (address >= r.start && address < r.end()) return r.region;
  }
  return std::nullopt;
}

constexpr int bank_of(Address address) { return static_cast<int>(address >> 2 & (bank_count - 1)); }

/// Where byte `offset` of table `table` lies, from the start of `tables` parallel tables.
constexpr std::int64_t table_offset(int tables, int table, std::int64_t offset) {
  const int column = line_bytes / tables;
  const std::int64_t within = offset & (column - 1);
  return (offset - within) * tables + table * column + within;
}

enum class Owner : std::uint8_t { Vcop, System };
enum class View : std::uint8_t { Flat, Aliased };

constexpr std::string_view name(Owner owner) { return owner == Owner::Vcop ? "VCOP" : "SYSTEM"; }
constexpr std::string_view name(View view) { return view == View::Flat ? "FLAT" : "ALIASED"; }

}  // namespace vcop::isa
