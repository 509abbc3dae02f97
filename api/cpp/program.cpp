#include <algorithm>
#include <mutex>

#include <vcop/program.hpp>

#include "api/cpp/translate.hpp"
#include "base/words.hpp"
#include "driver/bundled.hpp"
#include "driver/file_cache.hpp"
#include "driver/inputs.hpp"
#include "driver/stream.hpp"

namespace vcop {
namespace {

/// All that a program can learn of its inputs before it runs.
using InputShapes = std::map<std::string, std::pair<io::Data::Kind, Shape>>;

InputShapes shapes_of(const driver::Inputs& inputs) {
  InputShapes shapes;
  for (const auto& [name, data] : inputs) shapes[name] = {data.kind, data.array.shape()};
  return shapes;
}

std::vector<Diagnostic> reported(base::Diagnostics diagnostics, const base::WarningPolicy& policy) {
  std::erase_if(diagnostics,
                [&](const base::Diagnostic& diagnostic) { return policy.only_prints(diagnostic); });
  return api::to_public(diagnostics);
}

}  // namespace

class Program::State {
 public:
  State(const std::string& path, const AssemblyOptions& options, std::optional<std::string> text,
        bool is_kernel_c)
      : request_(api::with_public_errors([&] { return api::to_request(path, options); })) {
    request_.text = std::move(text);
    request_.text_is_kernel_c = is_kernel_c;
    request_.files = std::make_shared<driver::FileCache>();
    as_written_ = driver::load(request_);
    base::Diagnostics diagnostics = as_written_.diagnostics;
    // The inputs of a run may yet give a pointer its shape.
    std::erase_if(diagnostics,
                  [](const base::Diagnostic& d) { return d.name == driver::missing_shape_error; });
    if (base::has_errors(diagnostics)) throw Error(api::to_public(diagnostics));
    warnings_ = reported(std::move(diagnostics), {});
  }

  const std::vector<Diagnostic>& warnings() const { return warnings_; }

  driver::Loaded program_for(const driver::Inputs& inputs) const {
    if (!driver::is_kernel_c(request_) && driver::shapes_fit(*as_written_.program, inputs)) {
      return as_written_;
    }
    InputShapes shapes = shapes_of(inputs);
    const std::scoped_lock lock(mutex_);
    if (!latest_.program || latest_shapes_ != shapes) {
      latest_ = driver::load(request_, inputs);
      latest_shapes_ = std::move(shapes);
    }
    if (!latest_.program) throw Error(api::to_public(latest_.diagnostics));
    return latest_;
  }

 private:
  driver::Request request_;
  driver::Loaded as_written_;
  std::vector<Diagnostic> warnings_;
  // A caller usually runs many inputs of one shape, so the latest program that had to be fitted is kept.
  mutable std::mutex mutex_;
  mutable InputShapes latest_shapes_;
  mutable driver::Loaded latest_;
};

Program Program::load(const std::string& path, const AssemblyOptions& options) {
  return Program(std::make_shared<const State>(path, options, std::nullopt, false));
}

Program Program::assemble(const std::string& source, const AssemblyOptions& options,
                          const std::string& name) {
  return Program(std::make_shared<const State>(name, options, source, false));
}

Program Program::compile(const std::string& source, const AssemblyOptions& options, const std::string& name) {
  return Program(std::make_shared<const State>(name, options, source, true));
}

const std::vector<Diagnostic>& Program::warnings() const { return state_->warnings(); }

Result Program::run(const std::map<std::string, Array>& inputs, const RunOptions& options) const {
  return consume(std::map(inputs), options);
}

Result Program::consume(std::map<std::string, Array>&& inputs, const RunOptions& options) const {
  Stream stream(*this, options);
  stream.has_later_items_ = false;
  return stream.run(std::move(inputs));
}

Stream::Stream(Program program, RunOptions options)
    : program_(std::move(program)), options_(std::move(options)) {}

Result Stream::run(std::map<std::string, Array> inputs) {
  driver::Inputs data;
  for (auto& [name, array] : std::exchange(inputs, {})) {
    data.emplace(name, array.data_.use_count() == 1 ? std::move(*array.data_) : io::Data(*array.data_));
  }
  return api::with_public_errors([&] {
    const base::WarningPolicy policy = api::to_policy(options_);
    base::Diagnostics diagnostics = driver::warnings_of(data);
    std::shared_ptr<driver::Run> run;
    if (previous_) {
      run = std::make_shared<driver::Run>(stream_->after(*previous_, std::move(data)));
    } else {
      const driver::Loaded loaded = program_.state_->program_for(data);
      diagnostics.insert(diagnostics.end(), loaded.diagnostics.begin(), loaded.diagnostics.end());
      run = std::make_shared<driver::Run>(loaded.program, std::move(data), api::to_settings(options_));
      if (has_later_items_) stream_ = std::make_shared<const driver::Stream>(*run);
    }
    run->ask_for(base::names_in(options_.probes, driver::probe_name));
    run->execute();
    diagnostics.insert(diagnostics.end(), run->diagnostics().begin(), run->diagnostics().end());
    Result result;
    result.run_ = previous_ = run;
    result.diagnostics_ = reported(std::move(diagnostics), policy);
    return result;
  });
}

std::string find_program(const std::string& name, const std::string& folder) {
  return api::with_public_errors([&] { return driver::locate_program(name, folder); });
}

}  // namespace vcop
