#pragma once

// The accounts of the cycle model: where a command's cycles go.

#include <array>
#include <cstdint>
#include <string_view>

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

/// What a cycle of a beat is charged to. Each group of three follows the order of isa::Port.
// clang-format off
enum class Cause : std::uint8_t {
  Ops, Delay, Issue,
  LoadWbuf, LoadIbufL, LoadIbufH,
  StoreWbuf, StoreIbufL, StoreIbufH,
  ConflictWbuf, ConflictIbufL, ConflictIbufH,
};
// clang-format on
inline constexpr int cause_count = 12;

/// As the report has it: "ops", "store:IBUFH".
std::string_view name(Cause cause);

/// For the port that finished last, by what it served.
constexpr Cause port_cause(int port, bool loads, bool stores) {
  const Cause group = !stores ? Cause::LoadWbuf : !loads ? Cause::StoreWbuf : Cause::ConflictWbuf;
  return static_cast<Cause>(static_cast<int>(group) + port);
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
