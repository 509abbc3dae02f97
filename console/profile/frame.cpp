#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <tuple>

#include <fmt/core.h>

#include "base/text.hpp"
#include "base/words.hpp"
#include "console/profile/roofline.hpp"
#include "console/profile/table.hpp"
#include "console/profile/view.hpp"

namespace vcop::cli {
namespace {

std::string transfer_rows(const Profile& profile) {
  Table table("<>>>>>", {"Transfer", "Descriptors", "Rows", "Bytes", "DDR bytes", "Burst use"});
  for (const emu::TransferStats& stats : profile.transfers()) {
    table.add({profile.transfer_name(stats.span), base::grouped(stats.descriptors), base::grouped(stats.rows),
               base::grouped(stats.bytes), base::grouped(stats.ddr_bytes),
               stats.burst_bytes == 0 ? "-" : percent(stats.ddr_bytes, stats.burst_bytes)});
  }
  return table.render(profile.style);
}

std::string describe_bandwidth(const Profile& profile, std::int64_t bytes, double peak_per_cycle) {
  const double per_cycle = ratio(bytes, profile.run.totals().cycles);
  return fmt::format("{} at {:.0f} MB/s, {:.1f}% of the peak",
                     base::counted(bytes, "byte", base::Digits::Grouped), per_cycle * profile.clock_mhz,
                     100 * per_cycle / peak_per_cycle);
}

std::string describe_activity(std::int64_t busy, std::int64_t waited, std::string_view other,
                              std::int64_t total) {
  return fmt::format("busy {} ({}), waited {} for {} ({})",
                     base::counted(busy, "cycle", base::Digits::Grouped), percent(busy, total),
                     base::grouped(waited), other, percent(waited, total));
}

/// Each command and transfer with the cycles of all its jobs, in the order in which they first appear.
std::vector<emu::Activity> summed_steps(const std::vector<emu::Interval>& timeline) {
  std::vector<emu::Activity> steps;
  std::map<std::tuple<std::int64_t, std::int32_t, std::int32_t>, std::size_t> places;
  for (const auto& [job, start, end] : timeline) {
    const auto [place, is_new] =
        places.try_emplace({job.command, job.span.file, job.span.line}, steps.size());
    if (is_new) steps.push_back({.span = job.span, .command = job.command});
    steps[place->second].cycles += end - start;
  }
  return steps;
}

}  // namespace

std::string Profile::transfer_name(base::Span span) const {
  const base::Place place = program().source.place(span);
  std::string keyword;
  for (std::size_t at = std::max(place.column, 1) - 1; at < place.text.size(); ++at) {
    const auto c = static_cast<unsigned char>(place.text[at]);
    if (std::isalpha(c) == 0) break;
    keyword += static_cast<char>(std::toupper(c));
  }
  return fmt::format("{} at line {}", keyword.empty() ? "transfer" : keyword, span.line);
}

std::string Profile::name_of(const emu::Activity& job) const {
  return job.command < 0 ? transfer_name(job.span)
                         : base::printable(profile::command_name(*commands()[job.command].command));
}

std::string describe_frame(const Profile& profile) {
  const emu::Totals totals = profile.run.totals();
  const emu::DmaFigures& figures = profile.settings().dma;
  const double seconds = profile.seconds(totals.cycles);
  const Roofline roofline(profile);
  emu::Beats beats;
  for (const emu::CommandStats& stats : profile.commands()) beats += stats.beats;
  std::int64_t moved = 0;
  for (const emu::TransferStats& stats : profile.transfers()) moved += stats.bytes;

  return transfer_rows(profile) + '\n' + profile.style.bold("Frame") + '\n' +
         field_line("frame time", fmt::format("{} ({}), {:.1f} frames a second", format_seconds(seconds),
                                              base::counted(totals.cycles, "cycle", base::Digits::Grouped),
                                              seconds == 0 ? 0 : 1 / seconds)) +
         field_line("VCOP", describe_activity(totals.vcop, totals.vcop_waited, "DMA", totals.cycles)) +
         field_line("DMA", describe_activity(totals.dma, totals.dma_waited, "VCOP", totals.cycles)) +
         field_line("switches",
                    fmt::format("{} ({})", base::counted(totals.switches, "cycle", base::Digits::Grouped),
                                percent(totals.switches, totals.cycles))) +
         field_line("DDR bandwidth",
                    describe_bandwidth(profile, profile.run.dma().ddr_bytes(), roofline.peak_bytes)) +
         field_line(
             "DMA bandwidth",
             describe_bandwidth(profile, moved, 2 * ratio(figures.channel_bytes, figures.channel_cycles))) +
         field_line("bank conflicts", describe_bank_conflicts(beats)) +
         field_line("roofline",
                    fmt::format("{}, at {:.3g} lane operations a DDR byte and {:.3g} a cycle (of {:g})",
                                profile.style.bold(roofline.verdict()), roofline.intensity, roofline.achieved,
                                Roofline::peak_work));
}

std::string describe_budget(const Profile& profile, double seconds) {
  Table table("<>>>", {"Step", "Cycles", "Time", "Of the budget"});
  const auto add = [&](const std::string& step, std::int64_t cycles) {
    table.add({step, base::grouped(cycles), format_seconds(profile.seconds(cycles)),
               fmt::format("{:.1f}%", 100 * profile.seconds(cycles) / seconds)});
  };
  for (const emu::Activity& step : summed_steps(profile.timeline())) add(profile.name_of(step), step.cycles);
  const std::int64_t cycles = profile.run.totals().cycles;
  add(profile.transfers().empty() ? "whole run" : "whole run, overlap included", cycles);

  const double spare = seconds - profile.seconds(cycles);
  const std::string budget = format_seconds(seconds);
  const std::string verdict =
      spare >= 0 ? profile.style.green(fmt::format("Within the budget of {}, with {} to spare.", budget,
                                                   format_seconds(spare)))
                 : profile.style.red(
                       fmt::format("The budget of {} is exceeded by {}.", budget, format_seconds(-spare)));
  return table.render(profile.style) + verdict + '\n';
}

}  // namespace vcop::cli
