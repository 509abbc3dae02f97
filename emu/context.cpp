#include "emu/context.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace vcop::emu {
namespace {

/// "at I1 = 0, I2 = 0, I3 = 5, I4 = 2, lane 3, address dst + 41"
std::vector<base::Note> run_notes(const Context& context, std::optional<isa::BufferId> buffer,
                                  const Detail& detail) {
  const CommandRun& run = context.run;
  std::vector<std::string> parts;
  for (const auto& [counter, value] : run.named_counters()) {
    parts.push_back(fmt::format("{} = {}", counter, value));
  }
  if (detail.lane) parts.push_back(fmt::format("lane {}", *detail.lane));
  if (detail.address) parts.push_back("address " + context.program.describe(*detail.address, buffer));

  std::vector<base::Note> notes = tile_notes(run.tile);
  if (!parts.empty()) notes.insert(notes.begin(), {fmt::format("at {}", fmt::join(parts, ", "))});
  if (!detail.hint.empty()) notes.push_back({detail.hint});
  if (const std::optional<isa::KernelOrigin>& origin = run.command->origin;
      origin && origin->call.line != 0) {
    notes.push_back({fmt::format("in the kernel '{}', called here", origin->kernel),
                     context.program.source.place(origin->call), true});
  }
  return notes;
}

}  // namespace

std::vector<base::Note> tile_notes(const Tile& tile) {
  if (tile.block == nullptr) return {};
  return {{"in the tile " + tile.block->describe(tile.number)}};
}

void Context::warn(const isa::Statement& statement, base::Warning warning, std::string message,
                   const Detail& detail) const {
  if (!log.wants(statement, warning)) return;
  log.warn(statement, warning,
           program.source.diagnose(warning, statement.span, std::move(message),
                                   run_notes(*this, statement.buffer, detail)));
}

void Context::fault(const isa::Statement& statement, std::string_view name, std::string message,
                    const Detail& detail) const {
  log.fault(program.source.diagnose(name, base::Severity::Fault, statement.span, std::move(message),
                                    run_notes(*this, statement.buffer, detail)));
}

void Context::fault_iteration_limit() const {
  std::vector<base::Note> notes = run_notes(*this, std::nullopt, {});
  notes.push_back(
      {.message = "the caller can raise the limit", .remedy = {base::Remedy::Kind::RaiseIterationLimit}});
  log.fault(program.source.diagnose(
      "iteration-limit", base::Severity::Fault, run.command->span,
      fmt::format("this command has not exited after {} iterations, and the run has reached its limit",
                  run.iterations),
      std::move(notes)));
}

}  // namespace vcop::emu
