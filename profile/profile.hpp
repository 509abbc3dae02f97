// Where the cycles of a run went, as a plain value. It outlives the run, and the profiles of many runs add
// up.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "emu/sequencer.hpp"

namespace vcop::profile {

/// Returns 0 if `whole` is 0.
double ratio(std::int64_t part, std::int64_t whole);

/// A command's label; or else "line 12", or "blur:12" for a loop nest of that kernel.
std::string command_name(const isa::Command& command);

struct CommandProfile : emu::CommandStats {
  std::shared_ptr<const isa::Program> program;  ///< which owns `command`

  base::Place place() const { return program->source.place(command->span); }
  /// "overhead", or the cause that the busiest resource is charged as.
  std::string_view bottleneck() const;
};

struct TransferProfile : emu::TransferStats {
  std::string name;  ///< "FETCH at line 12"
};

struct Profile {
  emu::Settings settings;
  emu::Totals totals;              ///< of all the cores; see emu::combined()
  std::vector<emu::Totals> cores;  ///< those that ran
  /// Of the same job, if a caller has measured it; see profile/scaling.hpp.
  std::optional<std::int64_t> cycles_on_one_core;
  std::vector<CommandProfile> commands;  ///< of one run: in the order of Program::commands()
  std::vector<TransferProfile> transfers;

  Profile() = default;
  explicit Profile(const emu::Sequencer& run);

  /// Adds a later run, of any program. Commands and transfers from the same source share a row.
  Profile& operator+=(const Profile& later);

  int core_count() const { return std::max(static_cast<int>(cores.size()), 1); }
  /// The time of all the cores together, of which the sums in `totals` are shares.
  std::int64_t core_cycles() const { return core_count() * totals.cycles; }
  /// The sum of a field over the transfers.
  std::int64_t transferred(std::int64_t emu::TransferStats::* field) const;
  /// The name of the command or transfer that a slice of a run's timeline belongs to.
  std::string name_of(const emu::Activity& activity) const;
};

/// A command that matters to the run, and spends more cycles on overhead than on its beats.
struct ShortLoop {
  const CommandProfile* command;
  std::int64_t iterations;         ///< of one run
  std::int64_t iterations_needed;  ///< to bring the overhead down to a tenth
};
std::vector<ShortLoop> short_loops(const Profile& profile);

/// `dma-align`: the transfers that waste a third of their bursts or more, and a twentieth of all bursts.
std::vector<TransferProfile> misaligned_transfers(const Profile& profile);

/// A run's place under the roofline. Work is in lane operations: 8 for each operation or table lookup. Rates
/// are for one VCOP cycle.
struct Roofline {
  double peak_work = 0;      ///< of all the cores
  double intensity = 0;      ///< work for each byte of DDR traffic
  double achieved = 0;       ///< work, over the whole run
  double peak_bytes = 0;     ///< of DDR
  double work_ceiling = 0;   ///< work, while VCOP is busy
  double bytes_ceiling = 0;  ///< DDR bytes, while DMA is busy
  bool compute_bound = false;

  explicit Roofline(const Profile& profile);

  std::string_view verdict() const { return compute_bound ? "compute-bound" : "transfer-bound"; }
};

}  // namespace vcop::profile
