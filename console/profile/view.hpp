// The text, JSON and SVG of a profile. Each text ends in a newline.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "console/style.hpp"
#include "profile/advice/advice.hpp"
#include "profile/cycle_trace.hpp"
#include "profile/profile.hpp"

namespace vcop::console {

/// A profile, and how to show it.
struct ProfileView {
  const profile::Profile& profile;
  Style style{};

  double clock_mhz() const { return profile.settings.dma.clock_mhz; }
  double seconds(std::int64_t cycles) const { return static_cast<double>(cycles) / (clock_mhz() * 1e6); }
};

using Writer = std::function<void(std::string_view)>;
/// By core.
using Timeline = std::vector<std::span<const emu::Interval>>;

struct Details {
  bool of_every_command = false;  ///< else a long program leaves out the smallest
  bool annotated_source = false;
};

/// The assumptions, a row for each command, their details, and the transfers.
std::string describe_profile(const ProfileView& view, Details details = {});
std::string describe_annotated_source(Style style, const profile::CommandProfile& command);
/// Where the pointers of a kernel that was run directly went, and their slack.
std::string describe_pointers(Style style, const isa::Program& program);
std::string describe_frame(const ProfileView& view);
/// A row for each core, the speed-up and what limits it.
std::string describe_cores(const ProfileView& view);
/// "3.1% of 64 parallel scatters, for 2 extra cycles"
std::string describe_bank_conflicts(const emu::Beats& beats);
/// With an empty report, it gives only the notes that need no trial.
std::string describe_advice(const ProfileView& view, const profile::AdviceReport& report = {});
std::string describe_budget(const ProfileView& view, const Timeline& timeline, double seconds);

/// A line for each cycle; see profile::trace_cycles().
void write_cycles(Style style, const emu::Sequencer& run, emu::Sequencer& replay, profile::CycleRange range,
                  const Writer& write);
/// Chrome trace JSON.
void write_timeline(const ProfileView& view, const Timeline& timeline, const Writer& write);
std::string roofline_svg(const profile::Roofline& roofline, std::string_view title);

}  // namespace vcop::console
