#include "emu/dma/software_copy.hpp"

#include <cmath>

#include <fmt/format.h>

namespace vcop::emu {

std::int64_t software_copy_cycles(const DmaFigures& figures, const isa::Descriptor& descriptor) {
  // Bytes over MB/s are microseconds, and those times MHz are cycles.
  const auto bytes = static_cast<double>(descriptor.rows() * descriptor.length);
  const double copying = std::ceil(bytes * figures.clock_mhz / static_cast<double>(figures.cpu_copy));
  return static_cast<std::int64_t>(copying) + descriptor.rows() * cpu_row_cycles;
}

void warn_of_software_copy(System& system, const isa::Transfer& transfer) {
  constexpr base::Warning warning = base::Warning::SoftwareCopy;
  if (!system.log.wants(transfer, warning)) return;
  const isa::Program& program = *system.program;
  const isa::Buffer& frame = program[program.storage_of(transfer.frame)];
  system.log.warn(
      transfer, warning,
      program.source.diagnose(
          warning, program.source.narrow(transfer.span, program[transfer.frame].name),
          fmt::format("'{}' is secure, so the scalar core does this {} in place of DMA", frame.name,
                      transfer.keyword()),
          {{fmt::format("it copies {} MB/s, takes {} more cycles for each row, and overlaps nothing",
                        system.settings.dma.cpu_copy, cpu_row_cycles)}}));
}

}  // namespace vcop::emu
