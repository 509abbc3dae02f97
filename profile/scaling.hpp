// What several cores gain over one, and what keeps them from gaining more.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "driver/load.hpp"
#include "profile/profile.hpp"

namespace vcop::profile {

/// Builds the program for one core, and runs it on the same inputs. Returns nothing if that fails, or gives
/// other outputs. `run` has ended without a fault, and `start` is a copy of it from before its first step.
std::optional<std::int64_t> cycles_on_one_core(const emu::Sequencer& start, const emu::Sequencer& run,
                                               const driver::Request& request);

/// Where the cores lose the most time.
enum class ScalingLimit : std::uint8_t {
  None,     ///< they lose under a twentieth of it
  Ddr,      ///< to sharing DDR
  Waiting,  ///< for one another
  Repeats,  ///< on what each does again, such as filling its pipeline; only the run on one core shows this
};

std::string_view name(ScalingLimit limit);
ScalingLimit scaling_limit(const Profile& profile);

}  // namespace vcop::profile
