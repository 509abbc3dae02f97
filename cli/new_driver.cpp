#include "cli/new_driver.hpp"

#include <filesystem>
#include <iomanip>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "base/words.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal.hpp"
#include "driver/kernel/scaffold.hpp"
#include "driver/run.hpp"

namespace vcop::cli {
namespace {

/// A larger array goes into a file of its own.
constexpr std::size_t most_elements_spelled = 512;

/// Numbers from 0 to 7, which are safe as indices and as shifts.
io::Array sample_input(const isa::Buffer& buffer) {
  io::Array array(buffer.type, buffer.shape);
  for (std::size_t n = 0; n < array.size(); ++n) array.set(n, static_cast<std::int64_t>((n + n / 8) % 8));
  return array;
}

/// Each row of the outermost dimension has a line, as do 32 elements of a flat array.
std::string toml_array(std::span<const std::int64_t> values, std::span<const std::int64_t> shape,
                       bool is_outermost) {
  constexpr std::size_t flat_line = 32;
  const std::size_t step = shape.size() == 1 ? flat_line : values.size() / shape[0];
  std::vector<std::string> parts;
  for (std::size_t at = 0; at < values.size(); at += step) {
    const auto part = values.subspan(at, std::min(step, values.size() - at));
    parts.push_back(shape.size() == 1 ? fmt::format("{}", fmt::join(part, ", "))
                                      : toml_array(part, shape.subspan(1), false));
  }
  if (is_outermost && parts.size() > 1) return fmt::format("[\n  {},\n]", fmt::join(parts, ",\n  "));
  return fmt::format("[{}]", fmt::join(parts, ", "));
}

class CaseWriter {
 public:
  CaseWriter(const std::filesystem::path& stem, NewFiles& files) : stem_(stem), files_(files) {}

  void add_line(const std::string& line) { text_ += line + "\n"; }

  void add_file(const std::string& key, const std::filesystem::path& path) {
    const std::filesystem::path folder = std::filesystem::absolute(stem_).parent_path();
    std::ostringstream line;
    line << key << " = " << std::quoted(std::filesystem::proximate(path, folder).string());
    add_line(line.str());
  }

  void add_array(const std::string& key, const io::Array& array) {
    if (array.size() <= most_elements_spelled) {
      return add_line(key + " = " + toml_array(array.values(), array.shape(), true));
    }
    const std::string path = fmt::format("{}.{}.npy", stem_.string(), key);
    files_.emplace_back(path, io::encode_data(array, path));
    add_file(key, path);
  }

  const std::string& text() const { return text_; }

 private:
  std::filesystem::path stem_;
  NewFiles& files_;
  std::string text_;
};

}  // namespace

NewFiles driver_files(const suite::RunSpec& spec, const std::string& stem) {
  driver::Inputs given = spec.read_inputs();
  const driver::Scaffold scaffold = driver::write_scaffold(spec.request, given);
  const driver::Loaded loaded = scaffold.text.empty()
                                    ? driver::Loaded{nullptr, scaffold.diagnostics}
                                    : driver::load({.path = stem + ".vasm",
                                                    .text = scaffold.text,
                                                    .include_folders = spec.request.include_folders});
  print_diagnostics(loaded.program ? scaffold.diagnostics : loaded.diagnostics);
  if (!loaded.program) throw EarlyExit{Status::BadInput};

  NewFiles files{{stem + ".vasm", scaffold.text}, {stem + ".test.toml", ""}};
  CaseWriter test(stem, files);
  test.add_line("[[case]]\nname = \"gives what it gave at first\"");
  test.add_file("program", stem + ".vasm");
  driver::Inputs inputs;
  for (const auto& [pointer, name] : scaffold.buffer_names) {
    const isa::Buffer& buffer = (*loaded.program)[*loaded.program->find_buffer(name)];
    if (given.contains(pointer)) {
      inputs.emplace(name, std::move(given.at(pointer)));
      test.add_file("in." + name, spec.inputs.at(pointer).path);
    } else if (buffer.input) {
      test.add_array("in." + name, inputs.emplace(name, io::Data{sample_input(buffer)}).first->second.array);
    }
  }

  driver::Run run(loaded.program, std::move(inputs), {});
  run.execute();
  print_diagnostics(run.diagnostics());
  if (!run.faulted()) {
    test.add_line(
        "# The kernel itself gave these results. Check them, or replace them with those of a model.");
    for (const isa::Buffer& buffer : loaded.program->buffers) {
      if (buffer.output) test.add_array("expect." + buffer.name, run.read(buffer.name));
    }
  }
  files[1].second = test.text();
  if (!scaffold.guessed.empty()) {
    print(fmt::format("Guessed {}; change {} in the driver, or give -D and --shape.\n",
                      base::listed(scaffold.guessed), scaffold.guessed.size() == 1 ? "it" : "them"));
  }
  if (run.faulted()) print("The kernel faults on the test's inputs, so the test expects nothing yet.\n");
  return files;
}

}  // namespace vcop::cli
