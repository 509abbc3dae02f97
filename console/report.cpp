#include "console/report.hpp"

#include <nlohmann/json.hpp>

#include "console/diagnostics.hpp"

namespace vcop::console {
namespace {

using ReportJson = nlohmann::ordered_json;

/// Cycles that nothing counted are null, and not 0.
ReportJson cycles_or_null(const driver::Run* run, std::int64_t cycles) {
  return run != nullptr && run->sequencer().system().settings.timing ? ReportJson(cycles) : ReportJson();
}

ReportJson command_entry(const driver::Run& run, const emu::CommandStats& stats) {
  ReportJson causes = ReportJson::object();
  for (int cause = 0; cause < emu::cause_count; ++cause) {
    const std::int64_t cycles = stats.beats.causes[cause];
    if (cycles != 0) causes[std::string(name(static_cast<emu::Cause>(cause)))] = cycles;
  }
  ReportJson entry{
      {"label", stats.command->label},
      {"file", run.program().source.place(stats.command->span).file},
      {"line", stats.command->span.line},
      {"kind", name(stats.command->kind)},
      {"runs", stats.runs},
      {"iterations", stats.iterations},
      {"cycles", cycles_or_null(&run, stats.cycles())},
      {"overhead", cycles_or_null(&run, stats.overhead.cycles())},
      {"causes", causes},
      {"engine", name(stats.engine)},
  };
  if (!stats.fallback.empty()) entry["fallback"] = stats.fallback;
  return entry;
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

}  // namespace

std::string report(const driver::Run* run, const base::Diagnostics& diagnostics) {
  const emu::Totals totals = run != nullptr ? run->sequencer().totals() : emu::Totals{};
  ReportJson json{{"version", 1}, {"cycles", cycles_or_null(run, totals.cycles)}};
  json["host_seconds"] = run != nullptr ? run->host_seconds() : 0.0;
  if (run != nullptr && run->program().has_frames()) {
    json["ddr_bytes"] = run->sequencer().dma().ddr_bytes();
    json["dma_cycles"] = cycles_or_null(run, totals.dma);
  }
  json["commands"] = ReportJson::array();
  if (run != nullptr) {
    for (const emu::CommandStats& stats : run->sequencer().core().stats()) {
      json["commands"].push_back(command_entry(*run, stats));
    }
  }
  json["diagnostics"] = ReportJson::array();
  for (const base::Diagnostic& diagnostic : diagnostics) {
    json["diagnostics"].push_back(diagnostic_entry(diagnostic));
  }
  return json.dump(2, ' ', true, ReportJson::error_handler_t::replace) + "\n";
}

}  // namespace vcop::console
