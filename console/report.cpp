#include "console/report.hpp"

#include <nlohmann/json.hpp>

#include "console/diagnostics.hpp"
#include "profile/scaling.hpp"

namespace vcop::console {
namespace {

using ReportJson = nlohmann::ordered_json;

/// Cycles that nothing counted are null, and not 0.
ReportJson cycles_or_null(const profile::Profile& run, std::int64_t cycles) {
  return run.settings.timing ? ReportJson(cycles) : ReportJson();
}

ReportJson command_entry(const profile::Profile& run, const profile::CommandProfile& stats) {
  ReportJson causes = ReportJson::object();
  for (const emu::CauseInfo& cause : emu::cause_table) {
    if (stats.beats[cause.id] != 0) causes[std::string(cause.name)] = stats.beats[cause.id];
  }
  ReportJson entry{
      {"label", stats.command->label},
      {"file", stats.place().file},
      {"line", stats.command->span.line},
      {"kind", name(stats.command->kind)},
      {"runs", stats.runs},
      {"iterations", stats.iterations},
      {"cycles", cycles_or_null(run, stats.cycles())},
      {"overhead", cycles_or_null(run, stats.overhead.cycles())},
      {"causes", causes},
      {"engine", name(stats.engine)},
  };
  if (!stats.fallback.empty()) entry["fallback"] = stats.fallback;
  return entry;
}

/// What a run has only with several cores, or with a model of DRAM.
void add_system(const profile::Profile& run, ReportJson& json) {
  const auto cycles = [&](std::int64_t count) { return cycles_or_null(run, count); };
  if (run.settings.dma.dram != nullptr) {
    const emu::DdrTime& ddr = run.totals.ddr;
    json["ddr_cycles"] = {{"data", cycles(ddr.data)},
                          {"row_misses", cycles(ddr.row_misses)},
                          {"turning", cycles(ddr.turning)},
                          {"refresh", cycles(ddr.refresh)}};
  }
  if (run.core_count() == 1) return;
  for (const emu::Totals& core : run.cores) {
    json["cores"].push_back({{"vcop_cycles", cycles(core.vcop)},
                             {"dma_cycles", cycles(core.dma)},
                             {"sharing_cycles", cycles(core.lost_to_sharing)},
                             {"waiting_cycles", cycles(core.waited_for_cores)}});
  }
  if (run.cycles_on_one_core) json["speedup"] = profile::ratio(*run.cycles_on_one_core, run.totals.cycles);
  json["limited_by"] = run.settings.timing ? ReportJson(name(scaling_limit(run))) : ReportJson();
}

ReportJson diagnostic_entry(const base::Diagnostic& diagnostic) {
  ReportJson notes = ReportJson::array();
  for (const base::Note& note : diagnostic.notes) notes.push_back(wording(note));
  return {
      {"name", diagnostic.name},
      {"severity", name(diagnostic.severity)},
      {"file", diagnostic.place.file},
      {"line", diagnostic.place.line},
      {"column", diagnostic.place.column},
      {"message", diagnostic.message},
      {"notes", notes},
  };
}

/// `ddr_bytes` is none for a program that has no frames.
std::string report_text(const profile::Profile& run, double host_seconds,
                        std::optional<std::int64_t> ddr_bytes, const base::Diagnostics& diagnostics,
                        const suite::StreamTotals* stream = nullptr) {
  ReportJson json{
      {"version", 1}, {"cycles", cycles_or_null(run, run.totals.cycles)}, {"host_seconds", host_seconds}};
  if (stream != nullptr) {
    json["items"] = stream->items;
    json["item_cycles"] = {{"min", cycles_or_null(run, stream->least_cycles)},
                           {"mean", run.settings.timing ? ReportJson(stream->mean_cycles()) : ReportJson()},
                           {"max", cycles_or_null(run, stream->most_cycles)}};
  }
  if (ddr_bytes) {
    json["ddr_bytes"] = *ddr_bytes;
    json["dma_cycles"] = cycles_or_null(run, run.totals.dma);
  }
  add_system(run, json);
  json["commands"] = ReportJson::array();
  for (const profile::CommandProfile& command : run.commands) {
    json["commands"].push_back(command_entry(run, command));
  }
  json["diagnostics"] = ReportJson::array();
  for (const base::Diagnostic& diagnostic : diagnostics) {
    json["diagnostics"].push_back(diagnostic_entry(diagnostic));
  }
  return json.dump(2, ' ', true, ReportJson::error_handler_t::replace) + "\n";
}

}  // namespace

std::string report(const driver::Run* run, const base::Diagnostics& diagnostics,
                   std::optional<std::int64_t> cycles_on_one_core) {
  if (run == nullptr) {
    profile::Profile nothing;
    nothing.settings.timing = false;
    return report(nothing, 0, diagnostics);
  }
  const emu::Sequencer& sequencer = run->sequencer();
  profile::Profile measured(sequencer);
  measured.cycles_on_one_core = cycles_on_one_core;
  return report_text(measured, run->host_seconds(),
                     run->program().has_frames() ? std::optional(sequencer.ddr_bytes()) : std::nullopt,
                     diagnostics);
}

std::string report(const profile::Profile& calls, double host_seconds, const base::Diagnostics& diagnostics) {
  return report_text(calls, host_seconds, std::nullopt, diagnostics);
}

std::string report(const suite::StreamTotals& stream, bool has_frames, const base::Diagnostics& diagnostics) {
  const std::int64_t ddr_bytes = stream.profile.transferred(&emu::TransferStats::ddr_bytes);
  return report_text(stream.profile, stream.host_seconds,
                     has_frames ? std::optional(ddr_bytes) : std::nullopt, diagnostics, &stream);
}

}  // namespace vcop::console
