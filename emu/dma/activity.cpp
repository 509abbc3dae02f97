#include "emu/dma/activity.hpp"

#include <algorithm>

namespace vcop::emu {

Totals& Totals::operator+=(const Totals& later) {
  for (const auto field :
       {&Totals::cycles, &Totals::vcop, &Totals::dma, &Totals::switches, &Totals::copies,
        &Totals::vcop_waited, &Totals::dma_waited, &Totals::lost_to_sharing, &Totals::waited_for_cores}) {
    this->*field += later.*field;
  }
  ddr += later.ddr;
  return *this;
}

Totals combined(std::span<const Totals> cores) {
  Totals all;
  for (const Totals& core : cores) {
    const std::int64_t cycles = std::max(all.cycles, core.cycles);
    all += core;
    all.cycles = cycles;
  }
  return all;
}

}  // namespace vcop::emu
