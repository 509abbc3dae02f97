// Hands out a random command's parameters.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "isa/command.hpp"

namespace vcop::test_support {

/// The parameters of a command that is being made: a row for each run of each tile.
class ParameterRows {
 public:
  ParameterRows(int runs, int tiles) : runs_(runs), rows_(static_cast<std::size_t>(runs) * tiles) {}

  int runs() const { return runs_; }
  int row_count() const { return static_cast<int>(rows_.size()); }
  int room() const { return isa::parameter_count - next_; }
  int block_words() const { return (next_ - isa::first_block_parameter + 1) / 2; }

  /// Neighbours that nothing else shares, from an even number.
  isa::PReg reserve(int count) {
    next_ += next_ % 2;
    const isa::PReg first(next_);
    next_ += count;
    return first;
  }
  /// A 16-bit value that is the same in every row.
  isa::PReg constant(std::int64_t value) {
    const auto word = static_cast<std::uint16_t>(value);
    const auto known = std::ranges::find(constants_, word, [&](isa::PReg p) { return rows_[0][p]; });
    if (known != constants_.end()) return *known;
    set(constants_.emplace_back(next_++), word);
    return constants_.back();
  }

  void set(isa::PReg p, std::int64_t value, int row) {
    rows_[row].values[p.number] = static_cast<std::uint16_t>(value);
  }
  void set(isa::PReg p, std::int64_t value) {
    for (int row = 0; row < row_count(); ++row) set(p, value, row);
  }
  void set_pair(isa::PReg p, std::int64_t value, int row) {
    set(p, value, row);
    set(p.next(), value >> 16, row);
  }
  void set_pair(isa::PReg p, std::int64_t value) {
    for (int row = 0; row < row_count(); ++row) set_pair(p, value, row);
  }

  /// Gives the command its blocks, and a column for each parameter that differs between tiles.
  void fill(isa::Command& command) const {
    command.runs = runs_;
    command.block_words = block_words();
    for (int run = 0; run < runs_; ++run) {
      for (int n = 0; n < command.block_size(); ++n) {
        const isa::PReg p(isa::first_block_parameter + n);
        isa::Column column{static_cast<std::uint32_t>(command.parameters.size()),
                           tile_values(command, p, run)};
        command.parameters.push_back(static_cast<std::uint16_t>(column.values[0]));
        if (column.values.size() > 1) command.columns.push_back(std::move(column));
      }
    }
  }

 private:
  /// As the assembler has them: one if the tiles that run agree, and else one each, with 0 for the skipped.
  std::vector<std::int32_t> tile_values(const isa::Command& command, isa::PReg p, int run) const {
    std::vector<std::int32_t> values;
    std::optional<std::int32_t> first;
    bool agree = true;
    for (int row = run; row < row_count(); row += runs_) {
      const bool skipped = command.is_skipped(row / runs_);
      values.push_back(skipped ? 0 : rows_[row][p]);
      if (!skipped && !first) first = values.back();
      if (!skipped && first != values.back()) agree = false;
    }
    if (agree) values = {*first};
    return values;
  }

  int runs_;
  std::vector<isa::Parameters> rows_;
  std::vector<isa::PReg> constants_{isa::PReg(0), isa::PReg(1)};
  int next_ = isa::first_free_parameter;
};

}  // namespace vcop::test_support
