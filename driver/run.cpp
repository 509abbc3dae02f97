#include "driver/run.hpp"

#include <algorithm>
#include <chrono>
#include <iterator>

#include <fmt/format.h>

#include "driver/arrays.hpp"

namespace vcop::driver {
namespace {

void check_engine(const emu::Settings& settings) {
  if (settings.engine != emu::Engine::Jit || emu::jit::unavailable_reason().empty()) return;
  throw base::Error("no-jit", {}, fmt::format("the JIT cannot run: {}", emu::jit::unavailable_reason()),
                    {{"the reference engine gives the same results",
                      base::Remedy{base::Remedy::Kind::UseReferenceEngine}}});
}

void check_inputs(const isa::Program& program, const Inputs& inputs) {
  std::map<isa::BufferId, std::string_view> supplied;
  for (const auto& [name, data] : inputs) {
    check_not_shared(program, find_buffer(program, name), When::Start);
    const auto [other, is_new] = supplied.emplace(program.storage_of(find_buffer(program, name)), name);
    if (is_new) continue;
    throw base::Error(
        "duplicate-input", data.origin,
        fmt::format("'{}' and '{}' are the same frame, so supply only one", other->second, name));
  }
  for (std::size_t n = 0; n < program.buffers.size(); ++n) {
    const isa::Buffer& buffer = program.buffers[n];
    if (!buffer.input || supplied.contains(program.storage_of(static_cast<isa::BufferId>(n)))) continue;
    throw error_at(program, buffer, "missing-input",
                   fmt::format("{} is marked 'in', but nothing supplies it", quoted(buffer)),
                   {{fmt::format("give it {} {}", name(buffer.type), base::format_shape(buffer.shape)),
                     base::Remedy{base::Remedy::Kind::SupplyInput, {buffer.name}}}});
  }
}

}  // namespace

Run::Run(const std::shared_ptr<const isa::Program>& program, Inputs inputs, const emu::Settings& settings) {
  check_engine(settings);
  check_inputs(*program, inputs);
  sequencer_ = std::make_unique<emu::Sequencer>(program, settings);
  for (auto& [name, data] : inputs) {
    const isa::BufferId id = find_buffer(this->program(), name);
    sequencer_->supply(id, to_contents(std::move(data), this->program()[id]));
  }
}

void Run::execute(emu::Observers observers, const std::function<void(double)>& progress) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  sequencer_->run(observers, progress);
  host_seconds_ += std::chrono::duration<double>(Clock::now() - start).count();
  diagnostics_ = sequencer_->diagnostics();
  std::ranges::move(warn_of_unset_results(*sequencer_, asked_for_), std::back_inserter(diagnostics_));
}

Run Run::copy() const {
  Run run;
  run.sequencer_ = std::make_unique<emu::Sequencer>(*sequencer_);
  run.asked_for_ = asked_for_;
  return run;
}

void Run::ask_for(std::vector<std::string> names) {
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  add_probes(*sequencer_, names);
  asked_for_ = std::move(names);
}

io::Array Run::read(std::string_view name) const {
  return read_result(*sequencer_, find_result(program(), name));
}

Verdict Run::compare(std::string_view name, io::Data expected, Criterion criterion) const {
  return driver::compare(*sequencer_, find_result(program(), name), std::move(expected), criterion);
}

}  // namespace vcop::driver
