#include "io/compare.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <fmt/core.h>

#include "io/formats.hpp"

namespace vcop::io {
namespace {

std::uint64_t distance_between(std::int64_t a, std::int64_t b) {
  return static_cast<std::uint64_t>(std::max(a, b)) - static_cast<std::uint64_t>(std::min(a, b));
}

void require_one_size(const Array& actual, const Array& expected) {
  if (actual.size() != expected.size()) throw std::invalid_argument("the arrays differ in size");
}

ImageLayout stacked_layout(const Array& array) {
  if (const std::optional layout = ImageLayout::of(array.shape())) return *layout;
  const std::int64_t width = array.shape().back();
  return {element_count(array.shape()) / width, width};
}

}  // namespace

std::string Comparison::summary() const {
  return fmt::format("{} of {} elements differ, by at most {}", differing, element_count(shape),
                     largest_difference);
}

std::vector<std::string> Comparison::details() const {
  std::vector<std::string> lines;
  lines.reserve(first.size());
  for (const Mismatch& mismatch : first) {
    lines.push_back(fmt::format("at {}: got {}, expected {}", format_position(shape, mismatch.index),
                                mismatch.actual, mismatch.expected));
  }
  return lines;
}

Comparison compare(const Array& actual, const Array& expected, std::uint64_t tolerance) {
  constexpr std::size_t shown = 5;
  require_one_size(actual, expected);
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
  constexpr double brightest_grey = 110;
  require_one_size(actual, expected);
  if (actual.size() == 0) return {ElementType::U8, {1, 1, 3}};

  std::int64_t least = 0;
  std::int64_t most = 1;
  for (std::size_t index = 0; index < expected.size(); ++index) {
    least = std::min(least, expected.get(index));
    most = std::max(most, expected.get(index));
  }
  const double scale = brightest_grey / static_cast<double>(distance_between(most, least));

  const ImageLayout layout = stacked_layout(actual);
  const std::size_t channels = layout.channels;
  Array picture(ElementType::U8, {layout.height, layout.width, 3});
  for (std::size_t pixel = 0; pixel < actual.size() / channels; ++pixel) {
    Colour colour{};
    const std::size_t first = pixel * channels;
    colour.fill(
        static_cast<std::uint8_t>(static_cast<double>(distance_between(expected.get(first), least)) * scale));
    for (std::size_t index = first; index < first + channels; ++index) {
      if (distance_between(actual.get(index), expected.get(index)) <= tolerance) continue;
      colour = actual.get(index) > expected.get(index) ? too_high : too_low;
    }
    std::ranges::copy(colour, &picture.bytes()[pixel * colour.size()]);
  }
  return picture;
}

}  // namespace vcop::io
