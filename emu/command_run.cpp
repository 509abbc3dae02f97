#include "emu/command_run.hpp"

namespace vcop::emu {

bool CommandRun::holds(isa::Condition when) const {
  for (int loop = isa::first_loop_tested(when); loop < isa::loop_count; ++loop) {
    if (isa::suits_init(when) ? counters[loop] != 0 : !at_end(loop)) return false;
  }
  return true;
}

std::vector<std::pair<std::string, std::int32_t>> CommandRun::named_counters() const {
  const std::optional<isa::KernelOrigin>& origin = command->origin;
  std::vector<std::pair<std::string, std::int32_t>> named;
  if (origin ? !origin->repeat_counter.empty() : command->runs > 1) {
    named.emplace_back(origin ? origin->repeat_counter : "I0", repeat);
  }
  for (int loop = 0; loop < isa::loop_count; ++loop) {
    std::string name = origin ? origin->counters[loop] : "I" + std::to_string(loop + 1);
    if (!name.empty()) named.emplace_back(std::move(name), counters[loop]);
  }
  return named;
}

void CommandRun::end_iteration() {
  ++iterations;
  next = 0;
  int loop = isa::loop_count - 1;
  while (loop >= 0 && at_end(loop)) --loop;
  if (loop < 0 || exit) {
    done = true;
    return;
  }
  ++counters[loop];
  for (int inner = loop + 1; inner < isa::loop_count; ++inner) counters[inner] = 0;
  unsigned movers = 0;
#pragma GCC unroll 8
  for (int n = 0; n < isa::agen_count; ++n) {
    agens[n] += increments[n][loop];
    movers |= (increments[n][loop] != 0 ? 1U : 0U) << n;
  }
  moved = static_cast<std::uint8_t>(movers);
}

}  // namespace vcop::emu
