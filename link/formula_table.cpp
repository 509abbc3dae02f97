#include "link/formula_table.hpp"

#include <algorithm>

#include "base/reporter.hpp"

namespace vcop::link {

void Budget::spend_steps(std::int64_t cost, std::int64_t times, base::Span span) {
  if (times > 0 && cost > (max_evaluation_steps - steps_) / times) {
    base::fail(base::limit_error, span,
               "the program's tables and contents take more than {} million steps to work out",
               max_evaluation_steps / 1'000'000);
  }
  steps_ += cost * times;
}

void Budget::spend_cells(std::int64_t cells, base::Span span) {
  cells_ += cells;
  if (cells_ > isa::max_table_cells) {
    base::fail(base::limit_error, span, "the tile tables hold more than {} million numbers; use larger tiles",
               isa::max_table_cells / 1'000'000);
  }
}

FormulaTable::FormulaTable(isa::Environment environment, Budget& budget, base::Span span,
                           const isa::TileBlock* block, int runs)
    : environment_(std::move(environment)),
      budget_(budget),
      span_(span),
      block_(block),
      late_(isa::on_data | (block != nullptr && block->has_late_count() ? isa::on_tile : isa::on_nothing)),
      runs_(runs),
      tiles_(block != nullptr ? block->tile_count() : 1),
      live_tiles_(tiles_) {}

/// Calls `action(tile, number, row)`: for each live tile, or just once if the value does not depend on the
/// tile.
template <class Action>
void FormulaTable::for_tiles(const isa::Formula& value, int run, const Action& action) const {
  if (empty() || is_late(value)) return;
  const bool varies = value.depends_on(isa::on_tile);
  const std::size_t count = varies ? tiles_ : 1;
  budget_.spend_steps(value.cost(), static_cast<std::int64_t>(count), span_);
  isa::Environment row = environment_;
  row.repeat = run;
  std::size_t tile = 0;
  try {
    for (; tile < count; ++tile) {
      if (!varies || skipped_.empty() || !skipped_[tile]) action(tile, value.evaluate(row), row);
      for (std::size_t c = varies ? block_->counters.size() : 0; c-- > 0;) {
        if (++row.counters[c] < block_->counters[c].count) break;
        row.counters[c] = 0;
      }
    }
  } catch (base::Error& error) {
    if (varies) error.notes.push_back({"in the tile " + block_->describe(tile)});
    if (value.depends_on(isa::on_repeat)) {
      error.notes.push_back({fmt::format("in the repeat I0 = {}", run)});
    }
    throw;
  }
}

const std::vector<bool>& FormulaTable::skip_where(const isa::Formula& condition) {
  if (condition.is(0) || is_late(condition)) return skipped_;
  const bool varies = condition.depends_on(isa::on_tile);
  std::vector<bool> skipped(varies ? tiles_ : 1, true);
  for (int run = 0; run < runs_of(condition); ++run) {
    for_tiles(condition, run, [&](std::size_t tile, std::int64_t holds, const isa::Environment&) {
      if (holds == 0) skipped[tile] = false;
    });
  }
  if (!varies && !skipped[0]) return skipped_;
  budget_.spend_steps(1, static_cast<std::int64_t>(tiles_), span_);
  skipped.resize(tiles_, true);
  live_tiles_ = std::count(skipped.begin(), skipped.end(), false);
  if (live_tiles_ != tiles_) skipped_ = std::move(skipped);
  return skipped_;
}

isa::Formula FormulaTable::for_scalar_core(const isa::Formula& value) const {
  if (!value.is_number()) {
    if (value.node()->size > isa::max_formula_size) {
      base::fail(base::limit_error, span_,
                 "with the constants that it uses, an expression is too long to keep");
    }
    budget_.spend_cells(value.node()->size, span_);
  }
  value.substitute(isa::on_memory, [&](const isa::Formula::Node& leaf) -> std::optional<isa::Formula> {
    if (!leaf.operands[0].depends_on(isa::on_scratch)) return std::nullopt;
    base::fail("bad-buffer", leaf.span,
               "the scalar core reads a scratch buffer here, which another may have overwritten; take away "
               "'scratch'");
  });
  return value.substitute(isa::on_scratch | isa::on_label, [&](const isa::Formula::Node& leaf) {
    return isa::Formula(environment_.read({leaf.source, leaf.which}));
  });
}

isa::Assertion FormulaTable::for_scalar_core(isa::Assertion assertion) const {
  assertion.holds = for_scalar_core(assertion.holds);
  for (isa::Formula& value : assertion.values) value = for_scalar_core(value);
  return assertion;
}

void FormulaTable::check(const isa::Assertion& assertion) const {
  for (int run = 0; run < runs_of(assertion.holds); ++run) {
    for_tiles(assertion.holds, run, [&](std::size_t, std::int64_t holds, const isa::Environment& row) {
      if (holds == 0) throw assertion.error(row);
    });
  }
}

void FormulaTable::visit(const isa::Formula& value, const std::function<void(std::int64_t)>& action) const {
  for (int run = 0; run < runs_of(value); ++run) {
    for_tiles(value, run, [&](std::size_t, std::int64_t number, const isa::Environment&) { action(number); });
  }
}

bool FormulaTable::any(const isa::Formula& condition) const {
  bool found = false;
  visit(condition, [&](std::int64_t holds) { found = found || holds != 0; });
  return found;
}

std::vector<std::int32_t> FormulaTable::column(const isa::Formula& value, int run) const {
  if (empty() || is_late(value)) return {0};
  std::vector<std::int32_t> values(value.depends_on(isa::on_tile) ? tiles_ : 1);
  std::optional<std::int64_t> first;
  bool differs = false;
  for_tiles(value, run, [&](std::size_t tile, std::int64_t number, const isa::Environment&) {
    values[tile] = static_cast<std::int32_t>(number);
    if (!first) first = number;
    differs = differs || number != *first;
  });
  if (!differs) return {static_cast<std::int32_t>(*first)};
  budget_.spend_cells(std::ssize(values), span_);
  return values;
}

}  // namespace vcop::link
