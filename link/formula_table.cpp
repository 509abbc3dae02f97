#include "link/formula_table.hpp"

#include <algorithm>

#include "base/reporter.hpp"
#include "asm/limits.hpp"

namespace vcop::assembler {

void Budget::spend_steps(std::int64_t cost, std::int64_t times, isa::Span span) {
  if (times > 0 && cost > (max_evaluation_steps - steps_) / times) {
    fail(limit_error, span, "the program's tables and contents take more than {} million steps to work out",
         max_evaluation_steps / 1'000'000);
  }
  steps_ += cost * times;
}

void Budget::spend_cells(std::int64_t cells, isa::Span span) {
  cells_ += cells;
  if (cells_ > isa::max_table_cells) {
    fail(limit_error, span, "the tile tables hold more than {} million numbers; use larger tiles",
         isa::max_table_cells / 1'000'000);
  }
}

Table::Table(const Environment& environment, Budget& budget, isa::Span span, const isa::TileBlock* block,
             int runs)
    : environment_(environment),
      budget_(budget),
      span_(span),
      block_(block),
      runs_(runs),
      tiles_(block != nullptr ? block->tile_count() : 1),
      live_tiles_(tiles_) {}

/// Calls `action(tile, number)`: for each live tile, or just once if the value does not depend on the tile.
template <class Action>
void Table::for_tiles(const Value& value, int run, const Action& action) const {
  if (empty()) return;
  const bool varies = (value.dependencies() & on_tile) != 0;
  const std::size_t count = varies ? tiles_ : 1;
  budget_.spend_steps(value.cost(), static_cast<std::int64_t>(count), span_);
  Environment row = environment_;
  row.repeat = run;
  std::size_t tile = 0;
  try {
    for (; tile < count; ++tile) {
      if (!varies || skipped_.empty() || !skipped_[tile]) action(tile, value.evaluate(row));
      for (std::size_t c = varies ? block_->counters.size() : 0; c-- > 0;) {
        if (++row.counters[c] < block_->counters[c].count) break;
        row.counters[c] = 0;
      }
    }
  } catch (Error& error) {
    if (varies) error.notes.push_back({"in the tile " + block_->describe(tile)});
    if ((value.dependencies() & on_repeat) != 0) {
      error.notes.push_back({fmt::format("in the repeat I0 = {}", run)});
    }
    throw;
  }
}

const std::vector<bool>& Table::skip_where(const Value& condition) {
  if (condition.is(0)) return skipped_;
  const bool varies = (condition.dependencies() & on_tile) != 0;
  std::vector<bool> skipped(varies ? tiles_ : 1, true);
  for (int run = 0; run < runs_of(condition); ++run) {
    for_tiles(condition, run, [&](std::size_t tile, std::int64_t holds) {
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

void Table::visit(const Value& value, const std::function<void(std::int64_t)>& action) const {
  for (int run = 0; run < runs_of(value); ++run) {
    for_tiles(value, run, [&](std::size_t, std::int64_t number) { action(number); });
  }
}

bool Table::any(const Value& condition) const {
  bool found = false;
  visit(condition, [&](std::int64_t holds) { found = found || holds != 0; });
  return found;
}

std::vector<std::int32_t> Table::column(const Value& value, int run) const {
  if (empty()) return {0};
  std::vector<std::int32_t> values((value.dependencies() & on_tile) != 0 ? tiles_ : 1);
  std::optional<std::int64_t> first;
  bool differs = false;
  for_tiles(value, run, [&](std::size_t tile, std::int64_t number) {
    values[tile] = static_cast<std::int32_t>(number);
    if (!first) first = number;
    differs = differs || number != *first;
  });
  if (!differs) return {static_cast<std::int32_t>(*first)};
  budget_.spend_cells(std::ssize(values), span_);
  return values;
}

}  // namespace vcop::assembler
