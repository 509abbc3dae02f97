// Compares two arrays element by element, in words and as a picture.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "io/array.hpp"

namespace vcop::io {

struct Mismatch {
  std::size_t index = 0;  ///< flat
  std::int64_t actual = 0;
  std::int64_t expected = 0;
};

struct Comparison {
  base::Shape shape;
  std::size_t differing = 0;  ///< elements that differ by more than the tolerance
  std::uint64_t largest_difference = 0;
  std::vector<Mismatch> first;  ///< the first few of them

  bool matches() const { return differing == 0; }
  /// "3 of 64 elements differ, by at most 9"
  std::string summary() const;
  /// "at [1, 2]: got 7, expected 9", for each of the first few.
  std::vector<std::string> details() const;
};

/// The arrays have one size (see fit()), and may differ in type.
Comparison compare(const Array& actual, const Array& expected, std::uint64_t tolerance = 0);

/// An RGB picture of a comparison: `expected` in dim grey, red where `actual` is too high, blue where too
/// low. A pixel of a colour image is marked if any channel differs. The planes of other arrays are stacked.
/// Where the sizes differ, an extra element counts as too high and a missing one as too low.
Array draw_difference(const Array& actual, const Array& expected, std::uint64_t tolerance = 0);

}  // namespace vcop::io
