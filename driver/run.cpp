#include "driver/run.hpp"

#include <algorithm>
#include <chrono>

#include <fmt/format.h>

#include "driver/arrays.hpp"
#include "isa/lifetimes.hpp"

namespace vcop::driver {
namespace {

void check_engine(const emu::Settings& settings) {
  if (settings.engine != emu::Engine::Jit || emu::jit::unavailable_reason().empty()) return;
  throw base::Error("no-jit", {}, fmt::format("the JIT cannot run: {}", emu::jit::unavailable_reason()),
                    {{"the reference engine gives the same results",
                      base::Remedy{base::Remedy::Kind::UseReferenceEngine}}});
}

enum class When : std::uint8_t { Start, End };

/// A scratch buffer is its own only for its lifetime, which the caller's use does not lengthen.
void check_not_shared(const isa::Program& program, isa::BufferId id, When when) {
  const isa::Buffer& buffer = program[id];
  if (!buffer.scratch || !buffer.is_local() || (when == When::Start ? buffer.input : buffer.output)) return;
  const auto lives = isa::lifetimes(program);
  const std::optional<isa::Lifetime>& own = lives[static_cast<std::size_t>(id)];
  for (std::size_t n = 0; n < lives.size(); ++n) {
    const isa::Buffer& other = program.buffers[n];
    const bool shares =
        other.scratch && other.is_local() && other.address < buffer.end() && buffer.address < other.end();
    if (!shares || !lives[n]) continue;
    if (own && (when == When::Start ? lives[n]->last >= own->first : lives[n]->first <= own->last)) continue;
    throw error_at(
        program, buffer, "shared-scratch",
        fmt::format("{} is scratch, and {} uses its memory {}", quoted(buffer), quoted(other),
                    when == When::Start ? "first" : "later"),
        {when == When::Start ? "mark it 'in' to supply it" : "mark it 'out' to keep it to the end"});
  }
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

io::Array first_elements(const io::Array& array, std::size_t count) {
  const auto bytes = array.bytes().first(count * base::size_of(array.type()));
  return {array.type(), {static_cast<std::int64_t>(count)}, {bytes.begin(), bytes.end()}};
}

/// What a buffer with a `length:` is held against may have any number of elements.
base::Shape own_length(const io::Data& data, base::ElementType type) {
  const std::size_t per_element = data.kind == io::Data::Kind::Raw ? base::size_of(type) : 1;
  return {static_cast<std::int64_t>(data.array.size() / per_element)};
}

}  // namespace

isa::BufferId find_result(const isa::Program& program, std::string_view name) {
  const isa::BufferId id = find_buffer(program, name);
  check_not_shared(program, id, When::End);
  return id;
}

std::string Verdict::summary() const {
  if (actual.size() == expected.size()) return comparison.summary();
  const std::string sizes =
      fmt::format("it has {} elements, and {} were expected", actual.size(), expected.size());
  return comparison.matches() ? sizes
                              : fmt::format("{}; of those that both have, {}", sizes, comparison.summary());
}

Run::Run(std::shared_ptr<const isa::Program> program, Inputs inputs, const emu::Settings& settings) {
  check_engine(settings);
  check_inputs(*program, inputs);
  sequencer_ = std::make_unique<emu::Sequencer>(std::move(program), settings);
  for (auto& [name, data] : inputs) {
    const isa::BufferId id = find_buffer(this->program(), name);
    sequencer_->supply(id, to_contents(std::move(data), this->program()[id]));
  }
}

void Run::execute(emu::Observers observers, const std::function<void(double)>& progress) {
  using Clock = std::chrono::steady_clock;
  constexpr auto interval = std::chrono::milliseconds(20);
  const Clock::time_point start = Clock::now();
  Clock::time_point told = start;
  while (!sequencer_->stopped()) {
    sequencer_->advance(observers);
    if (!progress || Clock::now() - told < interval) continue;
    progress(sequencer_->progress());
    told = Clock::now();
  }
  host_seconds_ += std::chrono::duration<double>(Clock::now() - start).count();
}

io::Array Run::read(std::string_view name) const {
  return read_array(program(), sequencer_->machine(), find_result(program(), name));
}

Verdict Run::compare(std::string_view name, io::Data expected, std::uint64_t tolerance) const {
  return driver::compare(program(), sequencer_->machine(), find_result(program(), name), std::move(expected),
                         tolerance);
}

Verdict compare(const isa::Program& program, const emu::Machine& machine, isa::BufferId id, io::Data expected,
                std::uint64_t tolerance) {
  const isa::Buffer& buffer = program[id];
  Verdict verdict{read_array(program, machine, id)};
  const base::ElementType type = verdict.actual.type();
  const base::Shape shape = buffer.length ? own_length(expected, type) : verdict.actual.shape();
  verdict.expected = io::fit(std::move(expected), type, shape, quoted(buffer));
  if (verdict.actual.size() == verdict.expected.size()) {
    verdict.comparison = io::compare(verdict.actual, verdict.expected, tolerance);
  } else {
    const std::size_t common = std::min(verdict.actual.size(), verdict.expected.size());
    verdict.comparison = io::compare(first_elements(verdict.actual, common),
                                     first_elements(verdict.expected, common), tolerance);
  }
  return verdict;
}

}  // namespace vcop::driver
