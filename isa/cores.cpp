#include "isa/cores.hpp"

#include <algorithm>
#include <variant>
#include <vector>

namespace vcop::isa {
namespace {

/// Gathers what the late formulas of steps depend on.
struct LateDependencies {
  Dependencies all = on_nothing;

  void operator()(const Assertion& assertion) { all |= assertion.dependencies(); }
  void operator()(const LateSlot& late) { all |= late.value.dependencies(); }
  void operator()(const ParameterFormula& late) { all |= late.value.dependencies(); }
  void operator()(const TileCounter& counter) { all |= counter.late_count.value_or(0).dependencies(); }
  void operator()(const Transfer& transfer) { each(transfer.late_slots); }
  void operator()(const Command& command) {
    all |= command.late_runs.value_or(0).dependencies();
    each(command.late_parameters);
    each(command.assertions);
  }
  void operator()(const TileBlock& block) {
    each(block.counters);
    each(block.assertions);
    each(block.fetches);
    each(block.commands);
    each(block.drains);
  }
  void operator()(const auto& /*step_without_formulas*/) {}

  template <class Part>
  void each(const std::vector<Part>& parts) {
    for (const Part& part : parts) (*this)(part);
  }
};

bool is_split(const Step& step) {
  const auto* block = std::get_if<TileBlock>(&step);
  return block != nullptr && block->split;
}

}  // namespace

TileRange run_of_tiles(std::size_t tiles, int core, int cores) {
  const auto start_of = [&](std::size_t n) { return n * (tiles / cores) + std::min(n, tiles % cores); };
  return {start_of(core), start_of(core + 1)};
}

TileRange tiles_of(const TileBlock& block, int core, int cores) {
  return block.split ? run_of_tiles(block.tile_count(), core, cores) : TileRange{0, block.tile_count()};
}

bool is_barrier(const Step& step) {
  const auto* wait = std::get_if<Wait>(&step);
  return wait != nullptr ? wait->unit == Wait::Unit::Cores : is_split(step);
}

bool reads_core(const Program& program) {
  LateDependencies found;
  for (const Step& step : program.steps) std::visit(found, step);
  return (found.all & on_core) != 0;
}

int running_cores(const Program& program) {
  const auto divides = [](const Step& step) {
    return is_split(step) || std::holds_alternative<SelectCores>(step);
  };
  return program.cores > 1 && (std::ranges::any_of(program.steps, divides) || reads_core(program))
             ? program.cores
             : 1;
}

}  // namespace vcop::isa
