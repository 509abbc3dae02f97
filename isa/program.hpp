// A whole program, as the front ends make it and the emulator runs it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/source.hpp"
#include "isa/buffer.hpp"
#include "isa/command.hpp"
#include "isa/transfer.hpp"

namespace vcop::isa {

/// Each of these is for a whole program.
inline constexpr std::int64_t max_tiles = 1'000'000;
inline constexpr std::int64_t max_table_cells = 32'000'000;
inline constexpr std::int64_t max_frame_bytes = std::int64_t{1} << 30;

inline constexpr int max_cores = 4;

struct TileCounter {
  std::string name;
  std::int64_t count = 1;  ///< 0 leaves the block with no tiles
  /// The count, where it depends on a frame. `count` is then 1, and whatever depends on a tile is a late
  /// formula.
  std::optional<Formula> late_count{};
  bool operator==(const TileCounter&) const = default;
};

/// `.tiles`. Tiles are numbered in row-major order of the counters. Each does its three stages in order.
struct TileBlock {
  std::vector<TileCounter> counters;
  std::vector<Transfer> fetches;
  std::vector<Command> commands;
  std::vector<Transfer> drains;
  base::Span span;
  std::vector<Assertion> assertions;  ///< that depend on data, for each tile
  bool split = false;  ///< whether the cores share out its tiles, and then wait for one another

  /// It saturates just past max_tiles.
  std::size_t tile_count() const;
  bool has_late_count() const;
  std::vector<std::int64_t> counters_at(std::size_t tile) const;
  /// "y = 2, x = 0"
  std::string describe(std::size_t tile) const;

  bool operator==(const TileBlock&) const = default;
};

/// `.core N` or `.endcore`: which cores do the steps that follow.
struct SelectCores {
  std::optional<int> only{};  ///< none for every core
  base::Span span{};
  bool operator==(const SelectCores&) const = default;
};

using Step = std::variant<Command, Transfer, Dma, Wait, Switch, SetView, TileBlock, Assertion, SelectCores>;

base::Span span_of(const Step& step);

/// An `.arg` or a `.const`, for the debugger and the listing.
struct Constant {
  std::string name;
  std::int64_t value = 0;
  bool is_argument = false;
  bool operator==(const Constant&) const = default;
};

/// Everything in it is a plain number, but for the late formulas that the scalar core works out from data.
/// Only check() may be given a program that has not passed check().
struct Program {
  std::vector<Buffer> buffers;
  std::vector<Step> steps;
  std::vector<Constant> constants;
  base::Source source;
  int cores = 1;  ///< CORES

  const Buffer& operator[](BufferId id) const { return buffers[static_cast<std::size_t>(id)]; }
  std::optional<BufferId> find_buffer(std::string_view name) const;
  /// The first local buffer that holds an address.
  std::optional<BufferId> buffer_at(Address address) const;
  /// A view's frame; anything else itself.
  BufferId storage_of(BufferId id) const;
  bool has_frames() const;
  /// In order, those in tile blocks included. Reports number commands by their place in this list.
  std::vector<const Command*> commands() const;

  /// "src + 12", counted from `owner` if there is one, or else from the buffer that holds it; or "0x40010".
  std::string describe(Address address, std::optional<BufferId> owner = std::nullopt) const;

  bool operator==(const Program&) const = default;
};

/// Calls `visit(command, block)` in the order of Program::commands(). The block is null outside `.tiles`.
void for_each_command(auto& program, const auto& visit) {
  for (auto& step : program.steps) {
    if (auto* command = std::get_if<Command>(&step)) visit(*command, nullptr);
    if (auto* block = std::get_if<TileBlock>(&step)) {
      for (auto& command : block->commands) visit(command, block);
    }
  }
}

}  // namespace vcop::isa
