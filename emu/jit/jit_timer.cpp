#include "emu/jit/jit_timer.hpp"

#include "emu/context.hpp"

namespace vcop::emu::jit {

JitTimer::JitTimer(const isa::Program& program, const CommandRun& run, std::vector<Tap> taps)
    : taps_(std::move(taps)) {
  if (taps_.empty()) return;
  timer_.emplace(program, run);
  masks_.resize(taps_.size());
  addresses_.resize(taps_.size() * isa::lane_count);
}

void JitTimer::feed(std::uint64_t iterations, const isa::LaneMask* masks, const std::int32_t* addresses) {
  if (timer_) timer_->feed(iterations, masks, addresses);
}

void JitTimer::accessing(const Context& context, const isa::Statement& /*statement*/, const Access& access) {
  std::size_t first_address = 0;
  for (std::size_t n = 0; n < taps_.size(); ++n) {
    if (taps_[n].statement == context.run.next) {
      masks_[n] = static_cast<isa::LaneMask>(access.enabled);
      for (int k = 0; taps_[n].addresses && k < isa::lane_count; ++k) {
        if (access.is_enabled(k)) {
          addresses_[first_address + k] = static_cast<std::int32_t>(access.addresses[k]);
        }
      }
    }
    if (taps_[n].addresses) first_address += isa::lane_count;
  }
}

void JitTimer::iteration_ended(const Context& /*context*/) { feed(1, masks_.data(), addresses_.data()); }

}  // namespace vcop::emu::jit
