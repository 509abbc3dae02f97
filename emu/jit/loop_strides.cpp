#include "emu/jit/loop_strides.hpp"

#include "emu/jit/call_frame.hpp"

namespace vcop::emu::jit {
namespace {

/// No run gets that far, but one that exits early may have such trip counts.
constexpr std::uint64_t unreachable_iterations = std::uint64_t{1} << 44;

std::uint8_t moved_by(const CommandRun& run, int level) {
  if (level == CallFrame::first_level) return 0xFF;
  unsigned moved = 0;
  for (int n = 0; n < isa::agen_count; ++n) moved |= (run.increments[n][level] != 0 ? 1U : 0U) << n;
  return static_cast<std::uint8_t>(moved);
}

}  // namespace

Strides strides_of(const CommandRun& run, int agen) {
  Strides strides{};
  std::uint64_t inner_travel = 0;
  for (int loop = isa::loop_count - 1; loop >= 0; --loop) {
    strides[loop] = inner_travel + run.increments[agen][loop];
    inner_travel += strides[loop] * (run.parameters.trips(loop) - 1);
  }
  return strides;
}

LoopStrides loop_strides_of(const CommandRun& run, int loop) {
  LoopStrides strides{};
  for (int n = 0; n < isa::agen_count; ++n) {
    if (run.increments[n] == isa::Increments::value_type{}) continue;
    strides[n] = static_cast<std::int32_t>(strides_of(run, n)[loop]);
  }
  return strides;
}

Range extent_of(const CommandRun& run, int agen) {
  const Strides strides = strides_of(run, agen);
  const bool is_endless = run.parameters.iterations() >= unreachable_iterations;
  Range extent = Range::only(run.agens[agen]);
  for (int loop = 0; loop < isa::loop_count; ++loop) {
    if (strides[loop] == 0) continue;
    if (is_endless || !extent.fits(60)) return Range::of_bits(61);
    const auto stride = static_cast<std::int64_t>(strides[loop]);
    const std::int64_t behind = -stride * run.counters[loop];
    const std::int64_t ahead = behind + stride * (run.parameters.trips(loop) - 1);
    extent = {extent.lo + std::min(behind, ahead), extent.hi + std::max(behind, ahead)};
  }
  return extent;
}

int last_level(const CommandRun& run) {
  int level = isa::loop_count - 1;
  while (level > CallFrame::first_level && run.counters[level] == 0) --level;
  return level;
}

bool is_between_iterations(const CommandRun& run) {
  for (std::size_t n = 0; n < run.next; ++n) {
    if (run.happens(run.command->body[n].instruction)) return false;
  }
  for (int loop = 0; loop < isa::loop_count; ++loop) {
    if (run.counters[loop] < 0 || run.counters[loop] >= run.parameters.trips(loop)) return false;
  }
  for (const isa::Address agen : run.agens) {
    if (!Range::of_bits(59).contains(agen)) return false;
  }
  return run.moved == moved_by(run, last_level(run));
}

void skip_iterations(CommandRun& run, std::uint64_t count) {
  run.iterations += count;
  std::array<std::int64_t, isa::loop_count> change{};
  for (int loop = isa::loop_count - 1; count != 0; --loop) {
    const auto trips = static_cast<std::uint64_t>(run.parameters.trips(loop));
    const std::uint64_t total = run.counters[loop] + count;
    count = total / trips;
    change[loop] = static_cast<std::int64_t>(total % trips) - run.counters[loop];
    run.counters[loop] += static_cast<std::int32_t>(change[loop]);
  }
  for (int n = 0; n < isa::agen_count; ++n) {
    if (run.increments[n] == isa::Increments::value_type{}) continue;
    const Strides strides = strides_of(run, n);
    std::uint64_t travel = 0;
    for (int loop = 0; loop < isa::loop_count; ++loop) travel += strides[loop] * change[loop];
    run.agens[n] += static_cast<isa::Address>(travel);
  }
  run.moved = moved_by(run, last_level(run));
}

}  // namespace vcop::emu::jit
