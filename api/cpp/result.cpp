#include <vcop/program.hpp>

#include "api/cpp/translate.hpp"
#include "driver/run.hpp"
#include "profile/profile.hpp"

namespace vcop {
namespace {

CommandProfile public_profile_of(const profile::CommandProfile& stats, bool timed) {
  const isa::Command& command = *stats.command;
  CommandProfile row{.name = profile::command_name(command),
                     .label = command.label,
                     .file = stats.place().file,
                     .line = command.span.line,
                     .kind = std::string(name(command.kind)),
                     .runs = stats.runs,
                     .iterations = stats.iterations,
                     .cycles = stats.cycles(),
                     .overhead = stats.overhead.cycles(),
                     .bottleneck = std::string(timed && stats.runs > 0 ? stats.bottleneck() : ""),
                     .engine = std::string(name(stats.engine))};
  for (const emu::CauseInfo& cause : emu::cause_table) {
    if (stats.beats[cause.id] != 0) row.causes.emplace(cause.name, stats.beats[cause.id]);
  }
  return row;
}

std::string describe_differences(const driver::Run& run, const std::string& name, const io::Data& expected,
                                 driver::Criterion criterion) {
  const driver::Verdict verdict =
      api::with_public_errors([&] { return run.compare(name, expected, criterion); });
  if (verdict.matches()) return {};
  std::string text = name + ": " + verdict.summary();
  for (const std::string& detail : verdict.details()) text += "\n  " + detail;
  return text;
}

}  // namespace

bool Result::finished() const { return !run_->faulted(); }

Array Result::operator[](const std::string& name) const {
  return api::with_public_errors([&] { return Array(io::Data{run_->read(name)}); });
}

std::string Result::differences(const std::string& name, const Array& expected,
                                std::uint64_t tolerance) const {
  return describe_differences(*run_, name, *expected.data_, {.tolerance = tolerance});
}

std::string Result::unordered_differences(const std::string& name, const Array& expected) const {
  return describe_differences(*run_, name, *expected.data_, {.unordered = true});
}

std::vector<BufferInfo> Result::buffers() const {
  std::vector<BufferInfo> list;
  for (const isa::Buffer& buffer : run_->program().buffers) {
    list.push_back({.name = buffer.name,
                    .type = api::to_public(buffer.type),
                    .shape = buffer.saved_shape(),
                    .memory = std::string(buffer.is_local() ? isa::info(buffer.region()).name : "DDR"),
                    .is_input = buffer.input,
                    .is_output = buffer.output,
                    .slack_before = buffer.slack.before,
                    .slack_after = buffer.slack.after});
  }
  return list;
}

std::optional<std::int64_t> Result::cycles() const {
  if (!run_->sequencer().system().settings.timing) return std::nullopt;
  return run_->sequencer().totals().cycles;
}

std::vector<CommandReport> Result::commands() const {
  std::vector<CommandReport> reports;
  for (const emu::CommandStats& stats : run_->sequencer().command_stats()) {
    reports.push_back(
        {stats.command->label, stats.command->span.line, stats.runs, stats.iterations, stats.cycles()});
  }
  return reports;
}

Profile Result::profile() const {
  const profile::Profile full(run_->sequencer());
  const emu::Totals totals = full.settings.timing ? full.totals : emu::Totals{};
  Profile summary{
      .cycles = totals.cycles,
      .vcop_cycles = totals.vcop,
      .dma_cycles = totals.dma,
      .switch_cycles = totals.switches,
      .ddr_bytes = full.transferred(&emu::TransferStats::ddr_bytes),
      .ddr_cycles = {totals.ddr.data, totals.ddr.row_misses, totals.ddr.turning, totals.ddr.refresh},
      .software_cycles = totals.copies};
  for (const emu::Totals& counted : full.cores) {
    const emu::Totals core = full.settings.timing ? counted : emu::Totals{};
    summary.cores.push_back({core.vcop, core.dma, core.lost_to_sharing, core.waited_for_cores});
  }
  for (const profile::CommandProfile& command : full.commands) {
    summary.commands.push_back(public_profile_of(command, full.settings.timing));
  }
  for (const profile::TransferProfile& transfer : full.transfers) {
    summary.transfers.push_back({transfer.name, transfer.descriptors, transfer.rows, transfer.bytes,
                                 transfer.ddr_bytes, transfer.burst_bytes, transfer.by_scalar_core});
  }
  return summary;
}

double Result::host_seconds() const { return run_->host_seconds(); }

}  // namespace vcop
