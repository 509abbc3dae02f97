#include "emu/ddr/device.hpp"

#include <algorithm>

#include "base/words.hpp"

namespace vcop::emu {

const DramDevice* find_dram(std::string_view name) {
  const auto* found = std::ranges::find(dram_devices, name, &DramDevice::name);
  return found == dram_devices.end() ? nullptr : found;
}

std::string dram_names() { return base::listed(base::names_in(dram_devices, &DramDevice::name), "or"); }

}  // namespace vcop::emu
