// Evaluates a formula for every tile and every repeat.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "base/error.hpp"
#include "isa/formula.hpp"
#include "isa/program.hpp"

namespace vcop::link {

/// Operators evaluated for all the tables of tiles and repeats, and for every `each`.
inline constexpr std::int64_t max_evaluation_steps = 500'000'000;

/// Counts work before it is done, and throws base::Error when there is too much.
class Budget {
 public:
  void spend_steps(std::int64_t cost, std::int64_t times, base::Span span);
  void spend_cells(std::int64_t cells, base::Span span);

 private:
  std::int64_t steps_ = 0;
  std::int64_t cells_ = 0;
};

/// The rows of one command or transfer. Outside `.tiles` there is one tile. A value is evaluated only for the
/// rows that can change it, and never for a skipped tile. An error gets a note that names its row.
class FormulaTable {
 public:
  /// `span` is the statement's, for the errors of the budget.
  FormulaTable(isa::Environment environment, Budget& budget, base::Span span, const isa::TileBlock* block,
               int runs = 1);

  /// Skips the tiles where `condition` holds in every repeat. Returns Command::skipped.
  const std::vector<bool>& skip_where(const isa::Formula& condition);
  /// Whether no tile is left.
  bool empty() const { return live_tiles_ == 0; }

  /// Whether only the scalar core can work the value out. visit() and any() pass over such a value.
  bool is_late(const isa::Formula& value) const { return value.depends_on(late_); }
  bool is_late(const isa::Assertion& assertion) const { return assertion.depends_on(late_); }
  /// A late value as the program keeps it, with the addresses of scratch buffers and labels filled in.
  isa::Formula for_scalar_core(const isa::Formula& value) const;
  isa::Assertion for_scalar_core(isa::Assertion assertion) const;

  /// Throws the error of an assertion that is not late, at the first row where it fails.
  void check(const isa::Assertion& assertion) const;

  void visit(const isa::Formula& value, const std::function<void(std::int64_t)>& action) const;
  bool any(const isa::Formula& condition) const;
  bool may_hold(const isa::Formula& condition) const { return is_late(condition) || any(condition); }
  /// One number if it is the same in every tile that is not skipped. Else one for each tile, and 0 for those
  /// that are skipped. The value must fit 32 bits.
  std::vector<std::int32_t> column(const isa::Formula& value, int run = 0) const;

 private:
  template <class Action>
  void for_tiles(const isa::Formula& value, int run, const Action& action) const;
  int runs_of(const isa::Formula& value) const { return value.depends_on(isa::on_repeat) ? runs_ : 1; }

  isa::Environment environment_;
  Budget& budget_;
  base::Span span_;
  const isa::TileBlock* block_;
  isa::Dependencies late_;
  int runs_;
  std::size_t tiles_;
  std::size_t live_tiles_;
  std::vector<bool> skipped_;
};

}  // namespace vcop::link
