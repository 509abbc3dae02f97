#include "profile/advice/trial.hpp"

#include <algorithm>
#include <stdexcept>

#include "asm/assemble.hpp"
#include "driver/arrays.hpp"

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

/// Whether `after` starts each row as `before` has it.
bool is_padded_copy(const io::Array& before, const io::Array& after, const Padding& padding) {
  const auto columns = static_cast<std::size_t>(padding.columns);
  const auto padded = static_cast<std::size_t>(padding.padded);
  if (before.size() * padded != after.size() * columns) return false;
  for (std::size_t index = 0; index < before.size(); ++index) {
    if (before.get(index) != after.get(index / columns * padded + index % columns)) return false;
  }
  return true;
}

/// The buffers marked `out`; or, in a program that marks none, all that it stores to or drains to.
std::vector<const isa::Buffer*> results_of(const isa::Program& program) {
  std::vector<const isa::Buffer*> results;
  for (const isa::Buffer& buffer : program.buffers) {
    if (buffer.output || (!buffer.is_local() && !buffer.input)) results.push_back(&buffer);
  }
  if (!results.empty()) return results;
  for (const isa::Command* command : program.commands()) {
    for (const isa::Statement& statement : command->body) {
      if (!statement.buffer || isa::stage_of(statement.instruction) != isa::Stage::Store) continue;
      const isa::Buffer* buffer = &program[*statement.buffer];
      if (std::ranges::count(results, buffer) == 0) results.push_back(buffer);
    }
  }
  return results;
}

/// False if an input no longer has its shape.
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

bool does_as_well(const emu::Sequencer& original, const emu::Sequencer& changed,
                  const std::optional<Padding>& padding) {
  const auto is_old = [&](const base::Diagnostic& found) {
    return std::ranges::count(changed.diagnostics(), found.name, &base::Diagnostic::name) <=
           std::ranges::count(original.diagnostics(), found.name, &base::Diagnostic::name);
  };
  const auto is_kept = [&](const isa::Buffer* buffer) {
    const auto read = [&](const emu::Sequencer& run) {
      return driver::read_array(run.program(), run.machine(),
                                driver::find_buffer(run.program(), buffer->name));
    };
    if (padding && padding->buffer == buffer->name) {
      return is_padded_copy(read(original), read(changed), *padding);
    }
    return read(original) == read(changed);
  };
  try {
    return std::ranges::all_of(changed.diagnostics(), is_old) &&
           std::ranges::all_of(results_of(original.program()), is_kept);
  } catch (const base::Error&) {
    return false;  // a result is gone, or its `length:` is out of range
  }
}

}  // namespace

std::optional<std::int64_t> Trial::cycles_with(const Change& change) const {
  std::optional<isa::Program> program = assemble_with(*this, change);
  if (!program) return std::nullopt;
  emu::Settings settings = original.system().settings;
  settings.timeline = false;
  // A change can upset an early exit, so a trial may not run on for much longer than the original did.
  const std::uint64_t used = settings.max_iterations - original.system().allowance;
  settings.max_iterations = std::min(settings.max_iterations, 4 * used + 1024);
  const auto run =
      std::make_unique<emu::Sequencer>(std::make_shared<const isa::Program>(std::move(*program)), settings);
  if (!supply_inputs(start, *run)) return std::nullopt;
  run->run();
  if (!does_as_well(original, *run, change.padding)) return std::nullopt;
  return run->totals().cycles;
}

}  // namespace vcop::profile
