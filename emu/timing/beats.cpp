#include "emu/timing/beats.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"

namespace vcop::emu {
namespace {

constexpr std::int64_t decode_cycles_per_instruction = 2;
constexpr std::int64_t fetch_start_cycles = 9;
constexpr std::int64_t parameters_per_fetch_cycle = 16;
constexpr std::int64_t pipeline_cycles = 17;

template <std::size_t Size>
void add_each(std::array<std::int64_t, Size>& sums, const std::array<std::int64_t, Size>& terms,
              std::int64_t times) {
  for (std::size_t i = 0; i < Size; ++i) sums[i] += terms[i] * times;
}

}  // namespace

Overhead& Overhead::operator+=(const Overhead& other) {
  decode += other.decode;
  fetch += other.fetch;
  pipeline += other.pipeline;
  return *this;
}

Overhead overhead_of(const isa::Command& command, int repeat, std::int64_t last_beats) {
  const std::int64_t instructions = std::ssize(command.body) + 1;
  const std::int64_t hidden = last_beats < 0 ? 0 : pipeline_cycles + last_beats;
  const std::int64_t decode = repeat > 0 ? 0 : decode_cycles_per_instruction * instructions;
  return {.decode = std::max<std::int64_t>(decode - hidden, 0),
          .fetch = fetch_start_cycles + base::ceil_div(command.block_size(), parameters_per_fetch_cycle),
          .pipeline = pipeline_cycles};
}

void Beats::add(const Beats& other, std::int64_t times) {
  cycles += other.cycles * times;
  add_each(causes, other.causes, times);
  add_each(reads, other.reads, times);
  add_each(writes, other.writes, times);
  add_each(units, other.units, times);
  for (std::size_t i = 0; i < loads.size(); ++i) {
    loads[i].hits += other.loads[i].hits * times;
    loads[i].misses += other.loads[i].misses * times;
  }
  parallel_scatters += other.parallel_scatters * times;
  bank_conflicts += other.bank_conflicts * times;
  bank_cycles += other.bank_cycles * times;
}

Beats& Beats::operator+=(const Beats& other) {
  add(other, 1);
  return *this;
}

std::size_t first_load(const isa::Command& command) {
  const auto found = std::ranges::find_if(command.body, [](const isa::Statement& statement) {
    return isa::stage_of(statement.instruction) != isa::Stage::Setup;
  });
  return static_cast<std::size_t>(found - command.body.begin());
}

}  // namespace vcop::emu
