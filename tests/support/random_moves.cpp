#include "tests/support/random_moves.hpp"

#include <algorithm>
#include <functional>
#include <string>

namespace vcop::test_support {
namespace {

using Direction = isa::Transfer::Direction;

/// A filled frame of the buffer's type and rank, and of roughly its size.
isa::BufferId frame_for(RandomProgramBuilder& builder, isa::BufferId buffer) {
  base::Shape shape = builder.program[buffer].shape;
  for (std::int64_t& size : shape) size = builder.rng.between(1, size + size / 2 + 1);
  const isa::BufferId frame = builder.filled(builder.add_frame(builder.program[buffer].type, shape));
  return builder.rng.percent(15) ? builder.add_view(frame) : frame;
}

/// The whole buffer, at the frame's corner.
isa::Transfer whole(RandomProgramBuilder& builder, Direction direction, isa::BufferId frame,
                    isa::BufferId buffer) {
  isa::Transfer transfer{.direction = direction, .frame = frame, .buffer = buffer, .span = builder.span()};
  transfer.window.shape = isa::padded(builder.program[buffer].shape);
  if (direction == Direction::Drain) return transfer;
  transfer.replicate = builder.rng.percent(50);
  if (!transfer.replicate) transfer.border = builder.rng.value(builder.program[buffer].type);
  return transfer;
}

void shrink(isa::Window& window, Rng& rng) {
  for (int d = 0; d < isa::max_rank; ++d) {
    const std::int64_t size = window.shape[d];
    window.shape[d] = rng.between(1, size);
    window.at[d] = rng.between(0, size - window.shape[d]);
  }
}

/// Sets one of a window's numbers for every tile.
void tabulate(isa::Transfer& transfer, std::uint32_t slot, const isa::TileBlock& block,
              const std::function<std::int64_t(std::size_t)>& value_at) {
  isa::Column column{.slot = slot};
  for (std::size_t tile = 0; tile < block.tile_count(); ++tile) {
    column.values.push_back(static_cast<std::int32_t>(value_at(tile)));
  }
  transfer.window.slot(slot) = column.values[0];
  if (std::ranges::min(column.values) != std::ranges::max(column.values)) transfer.columns.push_back(column);
}

/// A fetch whose origin follows the counters, or jumps about.
isa::Transfer roaming_fetch(RandomProgramBuilder& builder, const isa::TileBlock& block,
                            isa::BufferId buffer) {
  isa::Transfer fetch = whole(builder, Direction::Fetch, frame_for(builder, buffer), buffer);
  for (auto d = static_cast<std::uint32_t>(isa::max_rank - builder.program[buffer].shape.size());
       d < isa::max_rank; ++d) {
    const int counter = builder.rng.below(block.counters.size());
    const int step = builder.rng.between(0, fetch.window.shape[d] / 2 + 1);
    const bool jumps = builder.rng.percent(15);
    tabulate(fetch, d, block, [&](std::size_t tile) {
      return jumps ? builder.rng.between(-step, step) : block.counters_at(tile)[counter] * step - 1;
    });
  }
  return fetch;
}

/// Tiles lie one after another along the frame's first dimension, and the last may hang over its end.
isa::Transfer stacking_drain(RandomProgramBuilder& builder, const isa::TileBlock& block,
                             isa::BufferId buffer) {
  isa::Transfer drain = whole(builder, Direction::Drain, {}, buffer);
  if (builder.rng.percent(70)) shrink(drain.window, builder.rng);
  const auto first = static_cast<std::uint32_t>(isa::max_rank - builder.program[buffer].shape.size());
  const std::int64_t step = drain.window.shape[first];
  base::Shape shape(drain.window.shape.begin() + first, drain.window.shape.end());
  shape[0] = step * static_cast<std::int64_t>(block.tile_count()) - builder.rng.below(step);
  drain.frame = builder.add_frame(builder.program[buffer].type, shape);
  tabulate(drain, first, block, [&](std::size_t tile) { return static_cast<std::int64_t>(tile) * step; });
  if (builder.rng.percent(25)) {
    tabulate(drain, isa::max_rank + first, block, [&](std::size_t) { return builder.rng.between(0, step); });
  }
  return drain;
}

/// Rows that neither overlap nor leave the first `bytes` of the buffer.
isa::Endpoint endpoint(isa::BufferId buffer, int element_bytes, int bytes, const isa::Descriptor& rows,
                       Rng& rng) {
  isa::Endpoint end{.buffer = buffer};
  std::int64_t extent = rows.length;
  for (int d = 0; d < 2; ++d) {
    if (rows.counts[d] == 1) continue;
    const std::int64_t stride = extent + element_bytes * rng.below(4);
    const bool backwards = rng.percent(20);
    end.strides[d] = backwards ? -stride : stride;
    if (backwards) end.offset += stride * (rows.counts[d] - 1);
    extent += stride * (rows.counts[d] - 1);
  }
  end.offset += element_bytes * rng.between(0, (bytes - extent) / element_bytes);
  return end;
}

}  // namespace

isa::Transfer random_transfer(RandomProgramBuilder& builder, isa::BufferId buffer) {
  const Direction direction = builder.rng.pick({Direction::Fetch, Direction::Drain});
  isa::Transfer transfer = whole(builder, direction, frame_for(builder, buffer), buffer);
  if (builder.rng.percent(60)) shrink(transfer.window, builder.rng);
  const base::Shape& frame = builder.program[transfer.frame].shape;
  for (std::size_t n = 0; n < frame.size(); ++n) {
    const std::size_t d = isa::max_rank - frame.size() + n;
    transfer.window.origin[d] = builder.rng.between(-transfer.window.shape[d] / 2, frame[n] / 2 + 1);
  }
  return transfer;
}

void add_random_dma(RandomProgramBuilder& builder, isa::BufferId buffer) {
  Rng& rng = builder.rng;
  const base::ElementType type = builder.program[buffer].type;
  const int size = base::size_of(type);
  const isa::BufferId frame = builder.filled(builder.add_frame(type, {builder.data_bytes() / size}));
  isa::Descriptor rows{.length = size * rng.between(1, 12), .counts = {rng.between(1, 5), rng.between(1, 3)}};
  rows.source = endpoint(frame, size, builder.data_bytes(), rows, rng);
  rows.target = endpoint(buffer, size, builder.data_bytes(), rows, rng);
  if (rng.percent(50)) std::swap(rows.source, rows.target);

  std::vector<isa::Step>& steps = builder.program.steps;
  const auto hand_over = [&](isa::Wait::Unit unit, isa::Owner owner) {
    if (!builder.allow_fault()) steps.emplace_back(isa::Wait{unit, builder.span()});
    isa::Switch change{.span = builder.span()};
    change.owners[static_cast<int>(builder.program[buffer].region())] = owner;
    steps.emplace_back(change);
  };
  hand_over(isa::Wait::Unit::Vcop, isa::Owner::System);
  steps.emplace_back(isa::Dma{rows, builder.span()});
  hand_over(isa::Wait::Unit::Dma, isa::Owner::Vcop);
}

isa::TileBlock random_tiles(RandomProgramBuilder& builder, isa::BufferId window, isa::BufferId result) {
  isa::TileBlock block{.span = builder.span()};
  for (int n = builder.rng.between(1, isa::max_tile_counters); n > 0; --n) {
    const std::string name = "tile" + std::to_string(block.span.line) + "_" + std::to_string(n);
    block.counters.push_back({name, builder.rng.between(1, block.tile_count() > 2 ? 2 : 4)});
  }
  block.fetches = {roaming_fetch(builder, block, window), roaming_fetch(builder, block, result)};
  block.drains = {stacking_drain(builder, block, result)};
  return block;
}

}  // namespace vcop::test_support
