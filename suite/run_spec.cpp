#include "suite/run_spec.hpp"

#include <algorithm>
#include <filesystem>

#include "base/words.hpp"
#include "driver/inputs.hpp"
#include "io/stream/name.hpp"

namespace vcop::suite {

io::Data DataSource::read(io::Purpose purpose) const {
  const io::ReadLog::Scope scope(purpose);
  return literal ? *literal : io::read_data(path);
}

bool RunSpec::is_stream(const DataSource& input) const {
  return input.is_stream || (!input.literal && io::StreamName(input.path).is_stream(pixel_format));
}

bool RunSpec::is_streamed() const {
  return std::ranges::any_of(inputs, [this](const auto& input) { return is_stream(input.second); });
}

bool RunSpec::expects_pictures() const {
  return std::ranges::any_of(expectations, [this](const auto& expected) {
    return !expected.second.literal && io::StreamName(expected.second.path).names_pictures(pixel_format);
  });
}

base::Diagnostics RunSpec::warnings_of(const driver::Inputs& arrays) const {
  base::Diagnostics found = driver::warnings_of(arrays);
  std::erase_if(found, [this](const base::Diagnostic& warning) { return warnings.silences(warning); });
  return found;
}

driver::Loaded RunSpec::load(const driver::Inputs& given) const {
  driver::Inputs expected;
  for (const auto& [name, source] : expectations) {
    // A golden file may not have been written yet, and a pipe can be read only once.
    std::error_code absent;
    if (driver::is_kernel_c(request) && !is_streamed() && !expects_pictures() &&
        (source.literal || std::filesystem::is_regular_file(io::path_of(source.path), absent))) {
      expected.emplace(name, source.read());
    }
  }
  driver::Loaded loaded = driver::load(request, given, expected);
  const base::Diagnostics of_inputs = warnings_of(given);
  loaded.diagnostics.insert(loaded.diagnostics.begin(), of_inputs.begin(), of_inputs.end());
  return loaded;
}

std::vector<std::string> RunSpec::compared() const {
  std::vector<std::string> names = base::names_in(expectations, &DataSources::value_type::first);
  for (const std::string& name : unordered) {
    if (expectations.contains(name)) continue;
    base::fail("usage", {}, "{} is to be compared in any order, but nothing is expected of it{}",
               base::quote(name), base::suggestion(name, names));
  }
  return names;
}

driver::Inputs RunSpec::read_inputs() const {
  driver::Inputs result;
  for (const auto& [name, source] : inputs) {
    if (!is_stream(source)) result.emplace(name, source.read(io::Purpose::Input));
  }
  return result;
}

void RunSpec::protect_files() const {
  const auto note = [](const DataSources& sources, io::Purpose purpose) {
    const io::ReadLog::Scope scope(purpose);
    for (const auto& [name, source] : sources) {
      for (const std::string& path : io::StreamName(source.path).files()) io::note_read(path);
    }
  };
  io::note_read(request.path);
  note(inputs, io::Purpose::Input);
  note(expectations, io::Purpose::Golden);
}

void RunSpec::protect_sources() const {
  try {
    driver::load(request, read_inputs());
  } catch (const base::Error&) {
    driver::load(request);
  }
}

std::optional<io::Purpose> RunSpec::may_replace(const isa::Program& program, const std::string& buffer,
                                                const std::string& path, Saved when) const {
  const std::optional<isa::BufferId> saved = program.find_buffer(buffer);
  for (const auto& [input, source] : inputs) {
    const std::optional<isa::BufferId> supplied = program.find_buffer(input);
    if (is_stream(source) != (when == Saved::EachItem)) continue;
    const std::string read = io::StreamName(source.path).path;
    std::error_code absent;
    if (!saved || !supplied || (read != path && !std::filesystem::equivalent(read, path, absent))) continue;
    const bool is_own = program.storage_of(*supplied) == program.storage_of(*saved);
    if (is_own || (!inputs.contains(buffer) && program[*supplied].shape == program[*saved].shape)) {
      return io::Purpose::Input;
    }
  }
  return std::nullopt;
}

base::Diagnostics RunSpec::renumbered(base::Diagnostics diagnostics) const {
  const auto renumber = [this](base::Place& place) {
    const auto is_here = [&place](const auto& entry) {
      return entry.second.literal && entry.second.literal->origin == place;
    };
    if (place.file != request.path || place.line < 1 || place.line > std::ssize(source_lines)) return;
    if (std::ranges::any_of(inputs, is_here) || std::ranges::any_of(expectations, is_here)) return;
    place.line = source_lines[place.line - 1];
  };
  for (base::Diagnostic& diagnostic : diagnostics) {
    renumber(diagnostic.place);
    for (base::Note& note : diagnostic.notes) renumber(note.place);
  }
  return diagnostics;
}

}  // namespace vcop::suite
