#include "profile/profile.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>

namespace vcop::profile {
namespace {

bool is_same_row(const CommandProfile& a, const CommandProfile& b) {
  return a.command->label == b.command->label && a.command->origin == b.command->origin &&
         a.place() == b.place();
}

bool is_same_row(const TransferProfile& a, const TransferProfile& b) {
  return a.span == b.span && a.by_scalar_core == b.by_scalar_core;
}

void add_row(CommandProfile& sum, const CommandProfile& row) {
  if (sum.runs == 0) sum.engine = row.engine;
  if (sum.fallback.empty()) sum.fallback = row.fallback;
  sum.runs += row.runs;
  sum.iterations += row.iterations;
  sum.overhead += row.overhead;
  sum.beats += row.beats;
}

void add_row(TransferProfile& sum, const TransferProfile& row) {
  using Stats = emu::TransferStats;
  for (const auto field :
       {&Stats::descriptors, &Stats::rows, &Stats::bytes, &Stats::ddr_bytes, &Stats::burst_bytes}) {
    sum.*field += row.*field;
  }
}

/// One line of source may make several rows of a run, so no two of `rows` are added to the same sum.
template <class Row>
void add_rows(std::vector<Row>& sums, const std::vector<Row>& rows) {
  std::set<std::size_t> taken;
  for (const Row& row : rows) {
    std::size_t n = 0;
    while (n < sums.size() && (taken.contains(n) || !is_same_row(sums[n], row))) ++n;
    taken.insert(n);
    if (n == sums.size()) {
      sums.push_back(row);
    } else {
      add_row(sums[n], row);
    }
  }
}

}  // namespace

double ratio(std::int64_t part, std::int64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

std::string command_name(const isa::Command& command) {
  if (!command.label.empty()) return command.label;
  return fmt::format("{}{}", command.origin ? command.origin->kernel + ':' : "line ", command.span.line);
}

std::string_view CommandProfile::bottleneck() const {
  using enum emu::Cause;
  if (overhead.cycles() > beats.cycles) return "overhead";
  std::string_view limit = beats[Issue] > 0 ? "issue" : beats[Delay] > 0 ? "ops + delay" : "ops";
  std::int64_t most = beats[Ops] + beats[Delay] + beats[Issue];
  for (int port = 0; port < isa::port_count; ++port) {
    const std::int64_t busy = beats.reads[port] + beats.writes[port];
    if (busy <= most) continue;
    most = busy;
    const std::array causes{emu::port_cause(port, true, true), emu::port_cause(port, false, true),
                            emu::port_cause(port, true, false)};
    limit = name(*std::ranges::max_element(causes, {}, [&](emu::Cause cause) { return beats[cause]; }));
  }
  return limit;
}

Profile::Profile(const emu::Sequencer& run) : settings(run.system().settings), totals(run.totals()) {
  for (const emu::Eve& eve : run.eves()) cores.push_back(eve.totals());
  for (const emu::CommandStats& stats : run.command_stats()) {
    commands.push_back({stats, run.system().program});
  }
  for (const emu::TransferStats& stats : run.transfer_stats()) {
    transfers.push_back({stats, fmt::format("{} at line {}", stats.keyword, stats.span.line)});
  }
}

Profile& Profile::operator+=(const Profile& later) {
  settings = later.settings;
  totals += later.totals;
  cores.resize(std::max(cores.size(), later.cores.size()));
  for (std::size_t n = 0; n < later.cores.size(); ++n) cores[n] += later.cores[n];
  add_rows(commands, later.commands);
  add_rows(transfers, later.transfers);
  return *this;
}

std::int64_t Profile::transferred(std::int64_t emu::TransferStats::* field) const {
  std::int64_t sum = 0;
  for (const TransferProfile& transfer : transfers) sum += transfer.*field;
  return sum;
}

std::string Profile::name_of(const emu::Activity& activity) const {
  if (activity.command >= 0) return command_name(*commands[activity.command].command);
  const auto transfer = std::ranges::find(transfers, activity.span, &TransferProfile::span);
  return transfer == transfers.end() ? "transfer" : transfer->name;
}

std::vector<ShortLoop> short_loops(const Profile& profile) {
  std::vector<ShortLoop> loops;
  for (const CommandProfile& command : profile.commands) {
    const std::int64_t overhead = command.overhead.cycles();
    if (overhead <= command.beats.cycles || overhead * 10 < profile.totals.vcop) continue;
    const auto iterations = static_cast<std::int64_t>(command.iterations / command.runs);
    loops.push_back({&command, iterations, 9 * overhead * iterations / command.beats.cycles});
  }
  return loops;
}

std::vector<TransferProfile> misaligned_transfers(const Profile& profile) {
  constexpr base::Warning warning = base::Warning::DmaAlign;
  const std::int64_t all_bursts = profile.transferred(&emu::TransferStats::burst_bytes);
  std::vector<TransferProfile> transfers = profile.transfers;
  std::erase_if(transfers, [&](const TransferProfile& transfer) {
    const std::int64_t wasted = transfer.burst_bytes - transfer.ddr_bytes;
    return wasted == 0 || wasted * 3 < transfer.burst_bytes || wasted * 20 < all_bursts ||
           transfer.allowed.contains(warning) || profile.settings.silenced.contains(warning);
  });
  return transfers;
}

Roofline::Roofline(const Profile& profile) {
  std::int64_t work = 0;
  for (const CommandProfile& stats : profile.commands) {
    const bool looks_up = stats.command->kind == isa::CommandKind::Tlu;
    work += isa::lane_count * (looks_up ? static_cast<std::int64_t>(stats.iterations)
                                        : stats.beats.units[0] + stats.beats.units[1]);
  }
  const emu::Totals& totals = profile.totals;
  const std::int64_t bytes = profile.transferred(&emu::TransferStats::ddr_bytes);
  const int cores = profile.core_count();
  peak_work = 2.0 * isa::lane_count * cores;
  intensity = ratio(work, std::max<std::int64_t>(bytes, 1));
  achieved = ratio(work, totals.cycles);
  peak_bytes = profile.settings.dma.ddr_peak();
  work_ceiling = cores * ratio(work, totals.vcop);
  bytes_ceiling = cores * ratio(bytes, totals.dma + totals.copies);
  compute_bound = totals.vcop >= totals.dma + totals.copies;
}

}  // namespace vcop::profile
