// The accounts of the cycle model: where a command's cycles go.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/table.hpp"
#include "isa/command.hpp"
#include "isa/memory_map.hpp"

namespace vcop::emu {

/// The cycles of a command that are not beats.
struct Overhead {
  std::int64_t decode = 0;
  std::int64_t fetch = 0;
  std::int64_t pipeline = 0;

  std::int64_t cycles() const { return decode + fetch + pipeline; }
  Overhead& operator+=(const Overhead& other);
  bool operator==(const Overhead&) const = default;
};

/// `last_beats` are those of the command before, or -1 if there was none.
Overhead overhead_of(const isa::Command& command, int repeat, std::int64_t last_beats);

/// What a cycle of a beat is charged to.
// clang-format off
enum class Cause : std::uint8_t {
  Ops, Delay, Issue,
  LoadWbuf, LoadIbufL, LoadIbufH,
  StoreWbuf, StoreIbufL, StoreIbufH,
  ConflictWbuf, ConflictIbufL, ConflictIbufH,
};
// clang-format on

struct CauseInfo {
  /// A cause with a port is a wait for its loads, for its stores, or for both.
  enum class Kind : std::uint8_t { Ops, Delay, Issue, Load, Store, Conflict };

  Cause id;
  std::string_view name;  ///< as the report has it
  Kind kind;
  std::optional<isa::Port> port;
};

// clang-format off
inline constexpr auto cause_table = base::table<CauseInfo>({
  {Cause::Ops,           "ops",            CauseInfo::Kind::Ops,      std::nullopt},
  {Cause::Delay,         "delay",          CauseInfo::Kind::Delay,    std::nullopt},
  {Cause::Issue,         "issue",          CauseInfo::Kind::Issue,    std::nullopt},
  {Cause::LoadWbuf,      "load:WBUF",      CauseInfo::Kind::Load,     isa::Port::Wbuf},
  {Cause::LoadIbufL,     "load:IBUFL",     CauseInfo::Kind::Load,     isa::Port::IbufL},
  {Cause::LoadIbufH,     "load:IBUFH",     CauseInfo::Kind::Load,     isa::Port::IbufH},
  {Cause::StoreWbuf,     "store:WBUF",     CauseInfo::Kind::Store,    isa::Port::Wbuf},
  {Cause::StoreIbufL,    "store:IBUFL",    CauseInfo::Kind::Store,    isa::Port::IbufL},
  {Cause::StoreIbufH,    "store:IBUFH",    CauseInfo::Kind::Store,    isa::Port::IbufH},
  {Cause::ConflictWbuf,  "conflict:WBUF",  CauseInfo::Kind::Conflict, isa::Port::Wbuf},
  {Cause::ConflictIbufL, "conflict:IBUFL", CauseInfo::Kind::Conflict, isa::Port::IbufL},
  {Cause::ConflictIbufH, "conflict:IBUFH", CauseInfo::Kind::Conflict, isa::Port::IbufH},
});
// clang-format on
inline constexpr int cause_count = cause_table.size();

constexpr const CauseInfo& info(Cause cause) { return base::row(cause_table, cause); }
constexpr std::string_view name(Cause cause) { return info(cause).name; }

/// The table of causes turned round, since each beat that stalls looks one up: by port, whether it served
/// loads, and whether it served stores.
inline constexpr auto port_causes = [] {
  std::array<std::array<std::array<Cause, 2>, 2>, isa::port_count> found{};
  for (const CauseInfo& row : cause_table) {
    if (!row.port) continue;
    const bool loads = row.kind != CauseInfo::Kind::Store;
    const bool stores = row.kind != CauseInfo::Kind::Load;
    found[static_cast<int>(*row.port)][loads ? 1 : 0][stores ? 1 : 0] = row.id;
  }
  return found;
}();

constexpr Cause port_cause(int port, bool loads, bool stores) {
  return port_causes[port][loads ? 1 : 0][stores ? 1 : 0];
}

template <class Count>
using PerPort = std::array<Count, isa::port_count>;

/// How one load instruction fared with its buffer. Iterations in which it is not repeated do not count.
struct LoadCounts {
  std::int64_t hits = 0;
  std::int64_t misses = 0;
  bool operator==(const LoadCounts&) const = default;
};

/// The beats of one or more runs, drain included.
struct Beats {
  std::int64_t cycles = 0;
  std::array<std::int64_t, cause_count> causes{};  ///< by Cause; they add up to `cycles`
  PerPort<std::int64_t> reads{};                   ///< accesses, and so cycles of the port
  PerPort<std::int64_t> writes{};
  std::array<LoadCounts, isa::max_loads> loads{};  ///< by place among the command's loads
  std::array<std::int64_t, 2> units{};             ///< the operations that each functional unit issued
  std::int64_t parallel_scatters = 0;              ///< executions of PDDA
  std::int64_t bank_conflicts = 0;                 ///< those of them with two lanes in one bank
  std::int64_t bank_cycles = 0;                    ///< the extra accesses that those took

  std::int64_t& operator[](Cause cause) { return causes[static_cast<int>(cause)]; }
  std::int64_t operator[](Cause cause) const { return causes[static_cast<int>(cause)]; }

  void add(const Beats& other, std::int64_t times);
  Beats& operator+=(const Beats& other);
  bool operator==(const Beats&) const = default;
};

/// The place in the body of a command's first load, from which Beats::loads counts.
std::size_t first_load(const isa::Command& command);

}  // namespace vcop::emu
