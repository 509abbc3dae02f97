// Turns the public options into the driver's and the emulator's.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "api/cpp/translate.hpp"
#include "base/words.hpp"

namespace vcop::api {
namespace {

emu::Engine to_engine(RunOptions::Engine engine) {
  switch (engine) {
    case RunOptions::Engine::Reference: return emu::Engine::Reference;
    case RunOptions::Engine::Jit: return emu::Engine::Jit;
    case RunOptions::Engine::Auto: break;
  }
  return emu::Engine::Auto;
}

void set_dram(const RunOptions& options, emu::DmaFigures& figures) {
  if (options.dram_channels < 1 || options.dram_channels > emu::DramDevice::max_channels) {
    base::fail("usage", {}, "dram_channels must be 1 or 2, not {}", options.dram_channels);
  }
  if (!options.dram) {
    if (options.dram_channels != 1) base::fail("usage", {}, "dram_channels needs dram");
    return;
  }
  figures.dram = emu::find_dram(*options.dram);
  figures.dram_channels = static_cast<int>(options.dram_channels);
  if (figures.dram == nullptr)
    base::fail("usage", {}, "dram must be {}, not '{}'", emu::dram_names(), *options.dram);
  if (options.dma.ddr_bytes || options.dma.burst_bytes) {
    base::fail("usage", {}, "ddr_bytes and burst_bytes are figures of flat DDR, which dram replaces");
  }
}

emu::DmaFigures to_figures(const RunOptions& options) {
  const DmaFigures& given = options.dma;
  const emu::DmaFigures usual;
  emu::DmaFigures figures{.channel_bytes = given.channel_bytes.value_or(usual.channel_bytes),
                          .channel_cycles = given.channel_cycles.value_or(usual.channel_cycles),
                          .ddr_bytes = given.ddr_bytes.value_or(usual.ddr_bytes),
                          .burst_bytes = given.burst_bytes.value_or(usual.burst_bytes),
                          .latency = given.latency.value_or(usual.latency),
                          .switch_cycles = given.switch_cycles.value_or(usual.switch_cycles),
                          .cpu_copy = given.cpu_copy.value_or(usual.cpu_copy)};
  for (const emu::DmaFigureInfo& figure : emu::dma_figures) {
    const std::int64_t value = figures.*figure.field;
    if (value >= figure.minimum && value <= emu::DmaFigureInfo::maximum) continue;
    base::fail("usage", {}, "the {} must be {} to {}, not {}", figure.meaning, figure.minimum,
               emu::DmaFigureInfo::maximum, value);
  }
  if (!emu::DmaFigures::is_clock(options.clock_mhz)) {
    base::fail("usage", {}, "the clock must be 0.001 to 100000 MHz, not {}", options.clock_mhz);
  }
  figures.clock_mhz = options.clock_mhz;
  set_dram(options, figures);
  return figures;
}

}  // namespace

driver::Request to_request(const std::string& path, const AssemblyOptions& options) {
  driver::Request request{.path = path,
                          .arguments = options.arguments,
                          .include_folders = options.include_folders,
                          .kernel = {.name = options.kernel,
                                     .definitions = options.definitions,
                                     .shapes = options.shapes,
                                     .schedule = options.schedule},
                          .cores = options.cores};
  for (const auto& [name, items] : options.lists) {
    request.kernel.definitions[name] = fmt::format("{}", fmt::join(items, ","));
  }
  for (const auto& [name, memory] : options.places) {
    const std::optional<isa::Region> region = driver::find_memory(memory);
    if (!region) {
      base::fail("usage", {}, "the place of '{}' must be {}, not '{}'", name, driver::memory_names(), memory);
    }
    request.kernel.places[name] = *region;
  }
  return request;
}

emu::Settings to_settings(const RunOptions& options) {
  return {.engine = to_engine(options.engine),
          .timing = options.timing,
          .check = options.check,
          .single_buffer = options.single_buffer,
          .max_iterations = options.max_iterations,
          .fill = {options.fill, options.random_fill},
          .dma = to_figures(options),
          .threads = options.threads};
}

base::WarningPolicy to_policy(const RunOptions& options) {
  base::WarningPolicy policy;
  for (const std::string& name : options.extra_warnings) {
    if (const std::optional<base::Warning> warning = base::find_warning(name)) {
      policy.named_errors.insert(*warning);
    } else if (name == "all") {
      policy.named_errors = base::WarningSet::all();
    } else {
      base::fail("usage", {}, "there is no warning called '{}'{}", name,
                 base::suggestion(name, base::names_in(base::warnings(), &base::WarningInfo::name)));
    }
  }
  return policy;
}

}  // namespace vcop::api
