// The faults of transfers that overlap in time or in memory.
#pragma once

#include <array>
#include <optional>

#include "emu/dma/byte_set.hpp"
#include "emu/shared_vector.hpp"
#include "emu/system.hpp"

namespace vcop::emu {

/// A descriptor that ends in a local memory goes to the fetch channel, and any other to the drain channel.
constexpr Track channel_of(const Move& move) { return move.physical_target ? Track::Fetch : Track::Drain; }

/// Finds `dma-race`. It remembers the transfers and commands that no WAIT has followed yet. Each check faults
/// and returns false.
class Hazards {
 public:
  void note_dma(const isa::Program& program, const Move& move);
  void note_command(const Memory& memory, const CommandRun& run);
  void forget_dma();
  void forget_commands() { commands_ = {}; }

  /// Whether a transfer that no WAIT has followed writes any of these bytes of a frame.
  bool is_being_written(const isa::Program& program, isa::BufferId frame, std::int64_t offset,
                        std::int64_t length) const;

  bool check_move(System& system, const Move& move) const;
  bool check_switch(System& system, isa::Region region, base::Span span) const;

  /// The memory that its lists take, leaving out what it shares with `other`.
  std::int64_t bytes_apart_from(const Hazards& other) const;

 private:
  /// The transfers that no WAIT has followed, and the bytes that they touch on each channel.
  SharedVector<Move> moves_;
  std::array<ByteSet, 2> read_;
  std::array<ByteSet, 2> written_;
  /// For each memory, the last that uses it.
  std::array<std::optional<base::Span>, isa::region_count> transfers_;
  std::array<std::optional<base::Span>, isa::region_count> commands_;
};

/// No tile may fetch what another drains.
bool check_tiles(System& system, const isa::TileBlock& block);

/// The `dma-overlap` of descriptors too intricate to be settled when assembling.
bool check_overlap(System& system, const Move& move);

}  // namespace vcop::emu
