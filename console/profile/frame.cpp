#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/words.hpp"
#include "console/profile/table.hpp"
#include "console/profile/view.hpp"

namespace vcop::console {
namespace {

using profile::ratio;

std::string path_name(bool by_scalar_core) { return by_scalar_core ? "software" : "hardware"; }

std::string transfer_rows(const ProfileView& view) {
  Table table("<>>>>><", {"Transfer", "Descriptors", "Rows", "Bytes", "DDR bytes", "Burst use", "Path"});
  for (const profile::TransferProfile& stats : view.profile.transfers) {
    table.add({stats.name, base::grouped(stats.descriptors), base::grouped(stats.rows),
               base::grouped(stats.bytes), base::grouped(stats.ddr_bytes),
               stats.burst_bytes == 0 ? "-" : percent(stats.ddr_bytes, stats.burst_bytes),
               path_name(stats.by_scalar_core)});
  }
  return table.render(view.style);
}

std::string describe_bandwidth(const ProfileView& view, std::int64_t bytes, double peak_per_cycle) {
  const double per_cycle = ratio(bytes, view.profile.totals.cycles);
  return fmt::format("{} at {:.0f} MB/s, {:.1f}% of the peak", figure(bytes, "byte"),
                     per_cycle * view.clock_mhz(), 100 * per_cycle / peak_per_cycle);
}

std::string describe_activity(std::int64_t busy, std::int64_t waited, std::string_view other,
                              std::int64_t total) {
  return fmt::format("busy {} ({}), waited {} for {} ({})", figure(busy, "cycle"), percent(busy, total),
                     base::grouped(waited), other, percent(waited, total));
}

std::string describe_dram_time(const emu::Totals& totals) {
  const auto share = [&](std::int64_t cycles) { return percent(cycles, totals.cycles); };
  const emu::DdrTime& ddr = totals.ddr;
  return fmt::format("data {}, row misses {}, turning {}, refresh {}, idle {}", share(ddr.data),
                     share(ddr.row_misses), share(ddr.turning), share(ddr.refresh),
                     share(totals.cycles - ddr.busy()));
}

/// Each command and transfer with the cycles of all its activities, on the core where they take longest. They
/// are in the order in which they first appear.
std::vector<emu::Activity> summed_steps(const Timeline& timeline) {
  std::vector<emu::Activity> steps;
  std::map<std::tuple<std::int64_t, std::int32_t, std::int32_t, bool>, std::size_t> places;
  for (const std::span<const emu::Interval> core : timeline) {
    std::map<std::size_t, std::int64_t> sums;
    for (const auto& [activity, start, end] : core) {
      const auto [place, is_new] = places.try_emplace(
          {activity.command, activity.span.file, activity.span.line, activity.by_scalar_core}, steps.size());
      if (is_new) steps.emplace_back(activity).cycles = 0;
      sums[place->second] += end - start;
    }
    for (const auto& [place, sum] : sums) steps[place].cycles = std::max(steps[place].cycles, sum);
  }
  return steps;
}

}  // namespace

std::string describe_frame(const ProfileView& view) {
  const emu::Totals totals = view.profile.totals;
  const emu::DmaFigures& figures = view.profile.settings.dma;
  const double seconds = view.seconds(totals.cycles);
  const profile::Roofline roofline(view.profile);
  emu::Beats beats;
  for (const profile::CommandProfile& stats : view.profile.commands) beats += stats.beats;
  std::int64_t moved = 0;
  for (const profile::TransferProfile& stats : view.profile.transfers)
    moved += stats.by_scalar_core ? 0 : stats.bytes;
  const std::int64_t ddr_bytes = view.profile.transferred(&emu::TransferStats::ddr_bytes);

  const int cores = view.profile.core_count();
  const std::int64_t all_cycles = view.profile.core_cycles();
  const auto part = [&](std::int64_t cycles) {
    return fmt::format("{} ({})", figure(cycles, "cycle"), percent(cycles, all_cycles));
  };

  return transfer_rows(view) + '\n' + view.style.bold("Frame") +
         (cores == 1 ? "\n" : fmt::format(" (VCOP, DMA and switches are sums over the {} cores)\n", cores)) +
         field_line("frame time",
                    fmt::format("{} ({}), {:.1f} frames a second", format_seconds(seconds),
                                figure(totals.cycles, "cycle"), seconds == 0 ? 0 : 1 / seconds)) +
         field_line("VCOP", describe_activity(totals.vcop, totals.vcop_waited, "DMA", all_cycles)) +
         field_line("DMA", describe_activity(totals.dma, totals.dma_waited, "VCOP", all_cycles)) +
         field_line("switches", part(totals.switches)) +
         (totals.copies == 0 ? "" : field_line("software copies", part(totals.copies))) +
         field_line("DDR bandwidth", describe_bandwidth(view, ddr_bytes, roofline.peak_bytes)) +
         (figures.dram == nullptr ? "" : field_line("DDR time", describe_dram_time(totals))) +
         field_line("DMA bandwidth",
                    describe_bandwidth(view, moved,
                                       2 * cores * ratio(figures.channel_bytes, figures.channel_cycles))) +
         field_line("bank conflicts", describe_bank_conflicts(beats)) +
         field_line("roofline",
                    fmt::format("{}, at {:.3g} lane operations a DDR byte and {:.3g} a cycle (of {:g})",
                                view.style.bold(roofline.verdict()), roofline.intensity, roofline.achieved,
                                roofline.peak_work));
}

std::string describe_budget(const ProfileView& view, const Timeline& timeline, double seconds) {
  Table table("<>>><", {timeline.size() > 1 ? "Step, on its busiest core" : "Step", "Cycles", "Time",
                        "Of the budget", view.profile.transfers.empty() ? "" : "Path"});
  const auto add = [&](const std::string& step, std::int64_t cycles, const std::string& path) {
    table.add({step, base::grouped(cycles), format_seconds(view.seconds(cycles)),
               fmt::format("{:.1f}%", 100 * view.seconds(cycles) / seconds), path});
  };
  for (const emu::Activity& step : summed_steps(timeline)) {
    add(base::printable(view.profile.name_of(step)), step.cycles,
        step.command >= 0 ? "" : path_name(step.by_scalar_core));
  }
  const std::int64_t cycles = view.profile.totals.cycles;
  add(view.profile.transfers.empty() ? "whole run" : "whole run, overlap included", cycles, "");

  const double spare = seconds - view.seconds(cycles);
  const std::string budget = format_seconds(seconds);
  const std::string verdict = spare >= 0
                                  ? view.style.green(fmt::format("Within the budget of {}, with {} to spare.",
                                                                 budget, format_seconds(spare)))
                                  : view.style.red(fmt::format("The budget of {} is exceeded by {}.", budget,
                                                               format_seconds(-spare)));
  return table.render(view.style) + verdict + '\n';
}

}  // namespace vcop::console
