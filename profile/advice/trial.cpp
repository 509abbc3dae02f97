#include "profile/advice/trial.hpp"

#include <algorithm>
#include <memory>

#include "asm/assemble.hpp"
#include "profile/advice/equivalence.hpp"

namespace vcop::profile {
namespace {

std::map<std::string, std::int64_t> arguments_for(const Trial& trial, const Change& change) {
  const isa::Program& program = trial.original.program();
  std::map<std::string, std::int64_t> arguments = change.arguments;
  arguments.insert(trial.request.arguments.begin(), trial.request.arguments.end());
  const bool is_bytecode = program.source.files.front().name() != trial.request.path;
  for (const isa::Constant& constant : program.constants) {
    if (is_bytecode && constant.is_argument) arguments.emplace(constant.name, constant.value);
  }
  return arguments;
}

std::optional<isa::Program> assemble_with(const Trial& trial, const Change& change) {
  const isa::Program& program = trial.original.program();
  const std::vector<base::SourceFile>& files = program.source.files;
  if (files.empty()) return std::nullopt;

  assembler::Options options{arguments_for(trial, change), trial.request.include_folders};
  options.read_source = [&](const std::string& path) -> std::optional<std::string> {
    const auto file = std::ranges::find(files, path, &base::SourceFile::name);
    if (file == files.end()) return std::nullopt;
    return edited_text(program.source, static_cast<std::int32_t>(file - files.begin()), change.edits);
  };
  options.read_contents = [&](const std::string& /*path*/, const isa::Buffer& buffer) {
    const std::optional<isa::BufferId> id = program.find_buffer(buffer.name);
    if (!id || program[*id].shape != buffer.shape) base::fail("contents", {}, "the file has another shape");
    return program[*id].contents;
  };
  options.supplied_shape = [&](const std::string& name, std::size_t rank) -> std::optional<base::Shape> {
    const std::optional<isa::BufferId> id = program.find_buffer(name);
    if (!id || std::ranges::count(trial.start.supplied(), *id) == 0 || program[*id].shape.size() != rank) {
      return std::nullopt;
    }
    return program[*id].shape;
  };
  return assembler::assemble({files.front().name(), edited_text(program.source, 0, change.edits)}, options)
      .program;
}

/// Returns false if an input no longer has its shape.
bool supply_inputs(const emu::Sequencer& start, emu::Sequencer& changed) {
  for (const isa::BufferId id : start.supplied()) {
    const isa::Buffer& buffer = start.program()[id];
    const std::optional<isa::BufferId> same = changed.program().find_buffer(buffer.name);
    if (!same || changed.program()[*same].shape != buffer.shape ||
        changed.program()[*same].type != buffer.type) {
      return false;
    }
    changed.supply(*same, start.machine().contents(start.program(), id));
  }
  return true;
}

/// Whether no diagnostic is more frequent after the change. If `only` is a name, the others do not count.
bool raises_nothing_new(const emu::Sequencer& original, const emu::Sequencer& changed,
                        std::string_view only = {}) {
  return std::ranges::all_of(changed.diagnostics(), [&](const base::Diagnostic& found) {
    return (!only.empty() && found.name != only) ||
           std::ranges::count(changed.diagnostics(), found.name, &base::Diagnostic::name) <=
               std::ranges::count(original.diagnostics(), found.name, &base::Diagnostic::name);
  });
}

/// Returns null if an input no longer fits.
std::unique_ptr<emu::Sequencer> run_again(const Trial& trial, std::shared_ptr<const isa::Program> program,
                                          bool check) {
  emu::Settings settings = trial.original.system().settings;
  settings.timeline = false;
  settings.check = check;
  // A change can upset an early exit, so a trial may not run on for much longer than the original did.
  const std::uint64_t used = settings.max_iterations - trial.original.system().allowance;
  settings.max_iterations = std::min(settings.max_iterations, 4 * used + 1024);
  auto run = std::make_unique<emu::Sequencer>(std::move(program), settings);
  if (!supply_inputs(trial.start, *run)) return nullptr;
  run->run();
  return run;
}

}  // namespace

std::optional<emu::Totals> Trial::totals_with(const Change& change,
                                              const std::set<ExtraCheck>& checks) const {
  std::optional<isa::Program> built = assemble_with(*this, change);
  if (!built) return std::nullopt;
  const auto program = std::make_shared<const isa::Program>(std::move(*built));
  if (checks.contains(ExtraCheck::SameDataflow) && !has_same_dataflow(original.program(), *program))
    return std::nullopt;

  const bool was_checked = original.system().settings.check;
  const auto run = run_again(*this, program, was_checked);
  if (!run || !raises_nothing_new(original, *run) || !has_same_results(original, *run, change))
    return std::nullopt;
  if (checks.contains(ExtraCheck::NoStaleRead) && !was_checked &&
      !raises_nothing_new(original, *run_again(*this, program, true), name(base::Warning::StaleRead))) {
    return std::nullopt;
  }
  return run->totals();
}

}  // namespace vcop::profile
