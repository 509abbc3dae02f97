// Where the cycles of a run went. Cycles are estimates, and 0 with timing off. Later releases add fields at
// the end.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace vcop {

/// The sums over all runs of one command.
struct CommandProfile {
  std::string name;  ///< its label, or else such as "blur:12" or "line 12"
  std::string label;
  std::string file;
  int line = 0;
  std::string kind;  ///< "COMP", "TLU" or "HIST"
  std::uint64_t runs = 0;
  std::uint64_t iterations = 0;
  std::int64_t cycles = 0;
  std::int64_t overhead = 0;  ///< the cycles of decoding, of fetching parameters and of the pipeline
  std::map<std::string, std::int64_t> causes;  ///< the other cycles, by such causes as "ops" and "load:IBUFL"
  std::string bottleneck;                      ///< "overhead", or the cause of the busiest resource
  std::string engine;                          ///< "jit" or "reference"
};

/// The sums over all executions of one FETCH, DRAIN or DMA.
struct TransferProfile {
  std::string name;  ///< "FETCH at line 12"
  std::int64_t descriptors = 0;
  std::int64_t rows = 0;
  std::int64_t bytes = 0;
  std::int64_t ddr_bytes = 0;    ///< read plus written
  std::int64_t burst_bytes = 0;  ///< of the DDR bursts that those touch
  bool software = false;  ///< whether its frame is secure, so that the scalar core copies in place of DMA
};

struct CoreProfile {
  std::int64_t vcop_cycles = 0;
  std::int64_t dma_cycles = 0;
  std::int64_t sharing_cycles = 0;  ///< lost because other cores used DDR
  std::int64_t waiting_cycles = 0;  ///< for other cores
};

/// The cycles in which DDR had work; for two channels of DRAM, their mean. Without DRAM all are `data`.
struct DdrCycles {
  std::int64_t data = 0;
  std::int64_t row_misses = 0;
  std::int64_t turning = 0;  ///< between reads and writes
  std::int64_t refresh = 0;
};

/// All but `cycles` and `ddr_cycles` are sums over the cores.
struct Profile {
  std::int64_t cycles = 0;         ///< of the whole run, in which VCOP and DMA overlap
  std::int64_t vcop_cycles = 0;    ///< while VCOP was busy
  std::int64_t dma_cycles = 0;     ///< while DMA was busy
  std::int64_t switch_cycles = 0;  ///< for buffer switches
  std::int64_t ddr_bytes = 0;
  std::vector<CommandProfile> commands;
  std::vector<TransferProfile> transfers;
  std::vector<CoreProfile> cores{};  ///< those that ran
  DdrCycles ddr_cycles{};
  std::int64_t software_cycles = 0;  ///< while the scalar core copied for secure frames
};

}  // namespace vcop
