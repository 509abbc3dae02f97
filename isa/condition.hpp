// The table of conditions: the iterations in which an init, a store or a VCMOV happens.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/table.hpp"

namespace vcop::isa {

/// Bytecode stores these numbers.
enum class Condition : std::uint8_t { Always, I4Zero, I34Zero, I234Zero, Once, LastI4, LastI34, LastI234 };

struct ConditionInfo {
  /// The trip on which each tested loop must be.
  enum class Trip : std::uint8_t { Any, First, Last };

  Condition id;
  std::string_view name;
  Trip trip;
  int first_loop;  ///< the loops from this one to I4 are tested; I1 is 0
  std::string_view meaning;
};

// clang-format off
inline constexpr auto condition_table = base::table<ConditionInfo>({
  {Condition::Always,   "ALWS",      ConditionInfo::Trip::Any,   4, "in every iteration"},
  {Condition::I4Zero,   "I4_ZERO",   ConditionInfo::Trip::First, 3, "when I4 is 0"},
  {Condition::I34Zero,  "I34_ZERO",  ConditionInfo::Trip::First, 2, "when I3 and I4 are both 0"},
  {Condition::I234Zero, "I234_ZERO", ConditionInfo::Trip::First, 1, "when I2, I3 and I4 are all 0"},
  {Condition::Once,     "ONCE",      ConditionInfo::Trip::First, 0, "in the first iteration"},
  {Condition::LastI4,   "LAST_I4",   ConditionInfo::Trip::Last,  3, "on the last trip of I4"},
  {Condition::LastI34,  "LAST_I34",  ConditionInfo::Trip::Last,  2, "on the last trip of both I3 and I4"},
  {Condition::LastI234, "LAST_I234", ConditionInfo::Trip::Last,  1, "on the last trip of I2, I3 and I4"},
});
// clang-format on

constexpr std::span<const ConditionInfo> conditions() { return condition_table; }
constexpr const ConditionInfo& info(Condition when) { return base::row(condition_table, when); }

constexpr bool suits_init(Condition when) { return info(when).trip != ConditionInfo::Trip::Last; }
constexpr bool suits_store(Condition when) { return info(when).trip != ConditionInfo::Trip::First; }
constexpr int first_loop_tested(Condition when) { return info(when).first_loop; }

}  // namespace vcop::isa
