// The tables of distributions: which element of memory each lane of a load or a store belongs to.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/table.hpp"
#include "isa/registers.hpp"

namespace vcop::isa {

/// Bytecode stores the numbers of both.
enum class LoadDistribution : std::uint8_t { Npt, OnePt, Circ2, Ds2, Us2, Dintrlv, Cust, Nbits };
enum class StoreDistribution : std::uint8_t { Npt, OnePt, Ds2, Skip, Intrlv, OffstNp1, Sdda, Pdda, Collat };

/// How an access finds the address of each lane.
enum class Layout : std::uint8_t {
  Consecutive,  ///< a LanePattern picks from the elements that follow the address
  Banked,       ///< each lane lies a line and a bank further on
  Indexed,      ///< each lane has an offset of its own, in V0
  Packed,       ///< the enabled lanes lie side by side, at a pointer that moves past them
};

/// Nibble k is the element that belongs to lane k. A second register has the element after each of those.
using LanePattern = std::uint32_t;

constexpr int element_of_lane(LanePattern pattern, int lane) {
  return static_cast<int>(pattern >> 4 * lane & 15);
}

/// The elements that an access to consecutive memory covers, both included.
struct ElementRange {
  int first = 0;
  int last = 0;

  constexpr int count() const { return last - first + 1; }
};

/// For the first `lanes` lanes of one register or two.
constexpr ElementRange elements_covered(LanePattern pattern, int registers, int lanes = lane_count) {
  ElementRange range{15, 0};
  for (int lane = 0; lane < lanes; ++lane) {
    range.first = std::min(range.first, element_of_lane(pattern, lane));
    range.last = std::max(range.last, element_of_lane(pattern, lane) + registers - 1);
  }
  return range;
}

struct LoadDistributionInfo {
  LoadDistribution id;
  std::string_view name;
  LanePattern pattern;  ///< CUST has its own, in a parameter pair
  int registers;
  bool in_table_commands;
  std::string_view meaning;
};

struct StoreDistributionInfo {
  StoreDistribution id;
  std::string_view name;
  Layout layout;
  LanePattern pattern;  ///< of a consecutive layout
  LaneMask lanes;       ///< those that are stored
  int registers;
  bool in_table_commands;
  std::string_view meaning;
};

// clang-format off
inline constexpr auto load_distribution_table = base::table<LoadDistributionInfo>({
  {LoadDistribution::Npt,     "NPT",     0x76543210, 1, true,  "lane k = m[k]"},
  {LoadDistribution::OnePt,   "1PT",     0x00000000, 1, true,  "every lane = m[0]"},
  {LoadDistribution::Circ2,   "CIRC2",   0x10101010, 1, false, "lane k = m[k % 2]"},
  {LoadDistribution::Ds2,     "DS2",     0xECA86420, 1, true,  "lane k = m[2k]"},
  {LoadDistribution::Us2,     "US2",     0x33221100, 1, true,  "lane k = m[k / 2]"},
  {LoadDistribution::Dintrlv, "DINTRLV", 0xECA86420, 2, false, "lane k = m[2k], and lane k of the next register = m[2k + 1]"},
  {LoadDistribution::Cust,    "CUST",    0x00000000, 1, false, "lane k = m[x], for nibble k of a parameter pair (lane 0 has the lowest)"},
  {LoadDistribution::Nbits,   "NBITS",   0x00000000, 1, true,  "lane k = bit k of m[0], which a signed type extends to -1"},
});

inline constexpr auto store_distribution_table = base::table<StoreDistributionInfo>({
  {StoreDistribution::Npt,      "NPT",       Layout::Consecutive, 0x76543210, 0xFF, 1, true,  "m[k] = lane k"},
  {StoreDistribution::OnePt,    "1PT",       Layout::Consecutive, 0x00000000, 0x01, 1, false, "m[0] = lane 0"},
  {StoreDistribution::Ds2,      "DS2",       Layout::Consecutive, 0x33221100, 0x55, 1, false, "m[k] = lane 2k, for k up to 3"},
  {StoreDistribution::Skip,     "SKIP",      Layout::Consecutive, 0xECA86420, 0xFF, 1, true,  "m[2k] = lane k"},
  {StoreDistribution::Intrlv,   "INTRLV",    Layout::Consecutive, 0xECA86420, 0xFF, 2, false, "m[2k] = lane k, and m[2k + 1] = lane k of the next register"},
  {StoreDistribution::OffstNp1, "OFFST_NP1", Layout::Banked,      0,          0xFF, 1, false, "lane k goes 36 * k bytes on, so each lane has a bank of its own"},
  {StoreDistribution::Sdda,     "SDDA",      Layout::Indexed,     0,          0xFF, 1, false, "lane k goes V0[k] bytes on, one lane after another from lane 0"},
  {StoreDistribution::Pdda,     "PDDA",      Layout::Indexed,     0,          0xFF, 1, false, "lane k goes V0[k] bytes on, all lanes at once"},
  {StoreDistribution::Collat,   "COLLAT",    Layout::Packed,      0,          0xFF, 1, false, "each enabled lane goes to the next free element"},
});
// clang-format on

constexpr std::span<const LoadDistributionInfo> load_distributions() { return load_distribution_table; }
constexpr std::span<const StoreDistributionInfo> store_distributions() { return store_distribution_table; }
constexpr const LoadDistributionInfo& info(LoadDistribution id) {
  return base::row(load_distribution_table, id);
}
constexpr const StoreDistributionInfo& info(StoreDistribution id) {
  return base::row(store_distribution_table, id);
}

constexpr bool is_scatter(StoreDistribution id) { return info(id).layout == Layout::Indexed; }
/// Whether a store has a pointer of its own instead of a generator.
constexpr bool is_packed(StoreDistribution id) { return info(id).layout == Layout::Packed; }

}  // namespace vcop::isa
