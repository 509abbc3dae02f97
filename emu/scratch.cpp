#include "emu/scratch.hpp"

#include <algorithm>
#include <vector>

#include "isa/lifetimes.hpp"

namespace vcop::emu {

Scratch::Scratch(const isa::Program& program) {
  // In the order in which isa::Lifetime counts them.
  std::vector<Moment> moments;
  for (std::size_t step = 0; step < program.steps.size(); ++step) {
    const auto* block = std::get_if<isa::TileBlock>(&program.steps[step]);
    const std::size_t stages = block == nullptr ? 1 : block->commands.size() + 2;
    for (std::size_t stage = 0; stage < stages; ++stage) moments.emplace_back(step, stage);
  }

  const auto births = std::make_shared<Births>();
  const std::vector<std::optional<isa::Lifetime>> lives = isa::lifetimes(program);
  for (std::size_t n = 0; n < lives.size(); ++n) {
    const isa::Buffer& buffer = program.buffers[n];
    const bool starts_unset = buffer.scratch && buffer.is_local() && buffer.contents.empty();
    if (starts_unset && lives[n] && !moments.empty()) {
      births->emplace(moments[lives[n]->first], std::pair(static_cast<isa::BufferId>(n), &buffer));
    }
  }
  births_ = births;
}

void Scratch::before(std::size_t step, std::size_t stage, std::span<const isa::BufferId> supplied,
                     Machine& machine) const {
  for (auto [birth, end] = births_->equal_range({step, stage}); birth != end; ++birth) {
    const auto& [id, buffer] = birth->second;
    if (std::ranges::count(supplied, id) != 0) continue;
    machine.memory.mark(machine.physical_of(buffer->address), buffer->bytes(), false);
  }
}

void Scratch::skip(std::size_t step, std::span<const isa::BufferId> supplied, Machine& machine) const {
  const auto end = births_->lower_bound({step + 1, 0});
  for (auto birth = births_->lower_bound({step, 0}); birth != end;
       birth = births_->upper_bound(birth->first)) {
    before(step, birth->first.second, supplied, machine);
  }
}

}  // namespace vcop::emu
