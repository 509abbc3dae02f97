#include "emu/ddr/ddr.hpp"

#include <algorithm>
#include <utility>

#include "base/arithmetic.hpp"
#include "emu/ddr/dram.hpp"

namespace vcop::emu {

Ddr::Ddr(const DmaFigures& figures) : burst_bytes_(figures.burst_bytes), bytes_per_cycle_(figures.ddr_bytes) {
  if (figures.dram != nullptr) {
    dram_ = std::make_shared<Dram>(*figures.dram, figures.dram_channels, figures.clock_mhz);
  }
}

Dram& Ddr::own_dram() {
  if (dram_.use_count() != 1) dram_ = std::make_shared<Dram>(*dram_);
  return *dram_;
}

void Ddr::start(int channel, std::int64_t ready, std::int64_t channel_cycles, const Traffic& traffic) {
  if (dram_) {
    own_dram().start(channel, ready, channel_cycles, traffic);
    return;
  }
  const std::int64_t bytes = (traffic[0].bursts + traffic[1].bursts) * burst_bytes_;
  waiting_.push_back({ready, channel, channel_cycles, base::ceil_div(bytes, bytes_per_cycle_)});
}

std::optional<Completion> Ddr::finish_next() {
  if (dram_) return own_dram().finish_next();
  if (waiting_.empty()) return std::nullopt;
  const auto place = std::ranges::min_element(
      waiting_, {}, [](const Waiting& each) { return std::pair(each.ready, each.channel); });
  const Waiting next = *place;
  waiting_.erase(place);
  const std::int64_t start = std::max(next.ready, free_at_);
  free_at_ = start + next.ddr_cycles;
  busy_ += next.ddr_cycles;
  return Completion{next.channel, start + std::max(next.ddr_cycles, next.channel_cycles)};
}

DdrTime Ddr::time() const { return dram_ ? dram_->time() : DdrTime{.data = busy_}; }

}  // namespace vcop::emu
