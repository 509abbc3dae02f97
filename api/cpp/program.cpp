#include <vcop/program.hpp>

#include "api/cpp/translate.hpp"
#include "driver/file_cache.hpp"
#include "driver/run.hpp"

namespace vcop {
namespace {

driver::Loaded load_or_throw(const driver::Request& request, const driver::Inputs& inputs) {
  driver::Loaded loaded = driver::load(request, inputs);
  if (!loaded.program) throw Error(api::to_public(loaded.diagnostics));
  return loaded;
}

emu::Settings to_settings(const RunOptions& options) {
  using enum emu::Engine;
  return {.engine = std::array{Auto, Reference, Jit}[static_cast<int>(options.engine)],
          .timing = options.timing,
          .check = options.check,
          .single_buffer = options.single_buffer,
          .max_iterations = options.max_iterations,
          .fill = {options.fill}};
}

}  // namespace

struct Program::State {
  driver::Request request;
  driver::Loaded loaded;
  std::vector<Diagnostic> warnings;

  explicit State(driver::Request wanted) : request(std::move(wanted)) {
    request.files = std::make_shared<driver::FileCache>();
    loaded = load_or_throw(request, {});
    warnings = api::to_public(loaded.diagnostics);
  }
};

Program Program::load(const std::string& path, const AssemblyOptions& options) {
  return Program(std::make_shared<const State>(
      driver::Request{path, std::nullopt, options.arguments, options.include_folders}));
}

Program Program::assemble(const std::string& source, const AssemblyOptions& options,
                          const std::string& name) {
  return Program(std::make_shared<const State>(
      driver::Request{name, source, options.arguments, options.include_folders}));
}

const std::vector<Diagnostic>& Program::warnings() const { return state_->warnings; }

Result Program::run(const std::map<std::string, Array>& inputs, const RunOptions& options) const {
  driver::Inputs data;
  for (const auto& [name, array] : inputs) data.emplace(name, *array.data_);
  const bool fits = driver::shapes_fit(*state_->loaded.program, data);
  driver::Loaded loaded = fits ? state_->loaded : load_or_throw(state_->request, data);

  const auto run = api::with_public_errors(
      [&] { return std::make_shared<driver::Run>(loaded.program, std::move(data), to_settings(options)); });
  run->execute();
  loaded.diagnostics.insert(loaded.diagnostics.end(), run->diagnostics().begin(), run->diagnostics().end());
  Result result;
  result.run_ = run;
  result.diagnostics_ = api::to_public(loaded.diagnostics);
  return result;
}

bool Result::finished() const { return !run_->faulted(); }

Array Result::operator[](const std::string& name) const {
  return api::with_public_errors([&] { return Array(io::Data{run_->read(name)}); });
}

std::string Result::differences(const std::string& name, const Array& expected,
                                std::uint64_t tolerance) const {
  const driver::Verdict verdict =
      api::with_public_errors([&] { return run_->compare(name, *expected.data_, tolerance); });
  if (verdict.matches()) return {};
  std::string text = name + ": " + verdict.summary();
  for (const std::string& detail : verdict.comparison.details()) text += "\n  " + detail;
  return text;
}

std::optional<std::int64_t> Result::cycles() const {
  if (!run_->sequencer().system().settings.timing) return std::nullopt;
  return run_->sequencer().totals().cycles;
}

std::vector<CommandReport> Result::commands() const {
  std::vector<CommandReport> reports;
  for (const emu::CommandStats& stats : run_->sequencer().core().stats()) {
    reports.push_back(
        {stats.command->label, stats.command->span.line, stats.runs, stats.iterations, stats.cycles()});
  }
  return reports;
}

}  // namespace vcop
