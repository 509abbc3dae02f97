#pragma once

// The parts of `vcop profile`. Each text ends in a newline.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "cli/terminal.hpp"
#include "emu/sequencer.hpp"
#include "profile/advice/advice.hpp"

namespace vcop::cli {

/// A run that has ended without a fault, and how to show it.
struct Profile {
  const emu::Sequencer& run;
  double clock_mhz = 0;
  Style style{};

  const isa::Program& program() const { return run.program(); }
  const emu::Settings& settings() const { return run.system().settings; }
  const std::vector<emu::CommandStats>& commands() const { return run.core().stats(); }
  const std::vector<emu::TransferStats>& transfers() const { return run.dma().stats(); }
  /// Empty unless Settings::timeline kept it.
  const std::vector<emu::Interval>& timeline() const { return run.system().schedule.timeline(); }
  double seconds(std::int64_t cycles) const { return static_cast<double>(cycles) / (clock_mhz * 1e6); }

  /// "FETCH at line 12"
  std::string transfer_name(base::Span span) const;
  /// Of a command or a transfer.
  std::string name_of(const emu::Activity& job) const;
};

using Writer = std::function<void(std::string_view)>;

// commands.cpp
std::string describe_assumptions(const Profile& profile);
/// A row for each command, and then the details of those that matter, or of all.
std::string describe_commands(const Profile& profile, bool all_details);
/// "3.1% of 64 parallel scatters, for 2 extra cycles"
std::string describe_bank_conflicts(const emu::Beats& beats);

// frame.cpp
std::string describe_frame(const Profile& profile);
/// It needs the timeline.
std::string describe_budget(const Profile& profile, double seconds);

// advice.cpp
std::string describe_advice(const Profile& profile, const profile::Consultation& consultation);

// timeline.cpp
/// Chrome trace JSON. It needs the timeline.
void write_timeline(const Profile& profile, const Writer& write);

// cycles.cpp
/// Both ends are included.
struct CycleRange {
  std::int64_t first = 0;
  std::int64_t last = 0;
};
/// A line for each cycle. It needs the timeline, and runs `replay`, a copy of the run from before it began.
void write_cycles(const Profile& profile, emu::Sequencer& replay, CycleRange range, const Writer& write);

}  // namespace vcop::cli
