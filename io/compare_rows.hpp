// Comparing lists whose rows may come in any order. A row is all that lies under one index of the first
// dimension.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "io/array.hpp"

namespace vcop::io {

struct RowComparison {
  struct Row {
    std::size_t index = 0;  ///< in its own array
    std::vector<std::int64_t> values;
  };

  /// The rows that one array has more often than the other.
  struct Surplus {
    std::size_t count = 0;
    std::vector<Row> first;  ///< the first few of them
  };

  Surplus missing;
  Surplus extra;

  bool matches() const { return missing.count == 0 && extra.count == 0; }
  /// "2 rows are missing, and 1 is extra"
  std::string summary() const;
  /// "extra: [4, 9], at row 3", for each of the first few.
  std::vector<std::string> details() const;
};

/// Compares the rows as multisets, exactly. The arrays differ at most in their types and first dimensions.
RowComparison compare_rows(const Array& actual, const Array& expected);

}  // namespace vcop::io
