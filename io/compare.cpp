#include "io/compare.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <fmt/format.h>

#include "io/formats.hpp"

namespace vcop::io {
namespace {

std::uint64_t distance_between(std::int64_t a, std::int64_t b) {
  return static_cast<std::uint64_t>(std::max(a, b)) - static_cast<std::uint64_t>(std::min(a, b));
}

std::uint8_t dim_grey(std::int64_t value, ValueRange range) {
  constexpr double brightest = 110;
  const std::uint64_t span = std::max<std::uint64_t>(distance_between(range.most, range.least), 1);
  return static_cast<std::uint8_t>(brightest * static_cast<double>(distance_between(value, range.least)) /
                                   static_cast<double>(span));
}

ImageLayout stacked_layout(const Array& array) {
  if (const std::optional layout = ImageLayout::of(array.shape())) return *layout;
  const std::int64_t width = array.shape().back();
  return {base::element_count(array.shape()) / width, width};
}

}  // namespace

std::string Comparison::summary() const {
  return fmt::format("{} of {} elements differ, by at most {}", differing, base::element_count(shape),
                     largest_difference);
}

std::vector<std::string> Comparison::details() const {
  std::vector<std::string> lines;
  lines.reserve(first.size());
  for (const Mismatch& mismatch : first) {
    lines.push_back(fmt::format("at {}: got {}, expected {}", base::format_position(shape, mismatch.index),
                                mismatch.actual, mismatch.expected));
  }
  return lines;
}

Comparison compare(const Array& actual, const Array& expected, std::uint64_t tolerance) {
  constexpr std::size_t shown = 5;
  if (actual.size() != expected.size()) throw std::invalid_argument("the arrays differ in size");
  Comparison result{.shape = actual.shape()};
  if (actual == expected) return result;
  for (std::size_t index = 0, size = actual.size(); index < size; ++index) {
    const Mismatch pair{index, actual.get(index), expected.get(index)};
    const std::uint64_t difference = distance_between(pair.actual, pair.expected);
    result.largest_difference = std::max(result.largest_difference, difference);
    if (difference > tolerance && result.differing++ < shown) result.first.push_back(pair);
  }
  return result;
}

Array draw_difference(const Array& actual, const Array& expected, std::uint64_t tolerance) {
  using Colour = std::array<std::uint8_t, 3>;
  constexpr Colour too_high{255, 40, 40};
  constexpr Colour too_low{60, 120, 255};
  const Array& longer = actual.size() >= expected.size() ? actual : expected;
  if (longer.size() == 0) return {base::ElementType::U8, {1, 1, 3}};

  const auto mark = [&](std::size_t index) -> const Colour* {
    if (index >= expected.size()) return &too_high;
    if (index >= actual.size()) return &too_low;
    if (distance_between(actual.get(index), expected.get(index)) <= tolerance) return nullptr;
    return actual.get(index) > expected.get(index) ? &too_high : &too_low;
  };
  const ValueRange range = ValueRange::of(expected);
  const ImageLayout layout = stacked_layout(longer);
  const std::size_t channels = layout.channels;
  Array picture(base::ElementType::U8, {layout.height, layout.width, 3});
  for (std::size_t pixel = 0; pixel < longer.size() / channels; ++pixel) {
    const std::size_t first = pixel * channels;
    Colour colour{};
    if (first < expected.size()) colour.fill(dim_grey(expected.get(first), range));
    for (std::size_t index = first; index < first + channels; ++index) {
      if (const Colour* marked = mark(index)) colour = *marked;
    }
    std::ranges::copy(colour, &picture.bytes()[pixel * colour.size()]);
  }
  return picture;
}

}  // namespace vcop::io
