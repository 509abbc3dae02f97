// What can be known about a run's accesses from its parameters alone.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "emu/command_run.hpp"

namespace vcop::emu {

using Trips = std::array<std::int32_t, isa::loop_count>;

Trips trips_of(const isa::Parameters& parameters);

/// The accesses of one instruction through a run.
struct AccessStream {
  enum class Kind : std::uint8_t {
    Load,        ///< at an address that its generator gives
    Store,       ///< likewise
    FixedRead,   ///< `accesses` on `port`, wherever it points
    FixedWrite,  ///< likewise
    // These need the enabled lanes.
    Expand,
    Collat,
    ConfinedSdda,
    // These need the lanes' addresses too.
    Table,
    Sdda,
    Pdda,
  };

  Kind kind = Kind::Load;
  std::uint8_t statement = 0;
  std::uint8_t load = 0;         ///< its place among the command's loads
  std::uint8_t loops_ended = 0;  ///< how many inner loops must be at their ends for a store to happen
  std::uint8_t port = 0;         ///< of its base
  std::uint8_t accesses = 1;
  /// Whether only its alignment matters: it stays on `port`, and never wraps a load's buffer round a ring.
  bool movable = true;
  int span = 0;  ///< in bytes; of one element for Expand and Collat
  int lead = 0;  ///< the bytes that a custom load passes over before the first that it needs
  isa::Base base;
  std::array<std::int16_t, isa::loop_count> increments{};
  std::int64_t offset = 0;  ///< its generator, or its pointer

  bool needs_addresses() const { return kind == Kind::Table || kind == Kind::Sdda || kind == Kind::Pdda; }
  bool is_tapped() const {
    return kind == Kind::Expand || kind == Kind::Collat || kind == Kind::ConfinedSdda || needs_addresses();
  }
  isa::Address address() const { return base.at(offset) + lead; }
};

/// A run's streams, in the order of the body.
class AccessStreams {
 public:
  static constexpr int capacity = isa::max_loads + isa::max_stores;

  /// No more than `iterations` will run.
  AccessStreams(const isa::Program& program, const CommandRun& run, std::uint64_t iterations);

  /// Moves each stream to where a run has got to.
  void catch_up(const CommandRun& run);

  std::span<AccessStream> all() { return std::span(streams_).first(count_); }
  std::span<const AccessStream> all() const { return std::span(streams_).first(count_); }

 private:
  std::array<AccessStream, capacity> streams_;
  std::size_t count_ = 0;
};

}  // namespace vcop::emu
