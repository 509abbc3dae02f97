#include "io/formats.hpp"

#include <algorithm>

#include <boost/endian/conversion.hpp>
#include <fmt/format.h>

#include "base/text.hpp"
#include "io/elements.hpp"

namespace vcop::io {

void reject_data(base::Place place, const std::string& message, std::vector<base::Remark> notes) {
  throw base::Error("bad-data", std::move(place), message, std::move(notes));
}

std::size_t decoded_size(base::ElementType type, const base::Shape& shape, const std::string& path) {
  const auto count = static_cast<std::size_t>(base::element_count(shape));
  if (count > max_data_bytes / size_of(type)) {
    throw base::Error("too-large", {path},
                      fmt::format("the file describes {} {}, which passes the limit of 1 GB",
                                  base::name(type), base::format_shape(shape)));
  }
  return count * size_of(type);
}

void swap_bytes(Array& array) {
  visit_elements(array, []<class T>(std::span<T> elements) {
    for (T& element : elements) boost::endian::endian_reverse_inplace(element);
  });
}

Array converted(const Array& array, base::ElementType type) {
  Array result(type, array.shape());
  visit_elements(result, [&]<class T>(std::span<T> to) {
    visit_elements(array, [&](auto from) {
      std::ranges::transform(from, to.begin(), [](auto value) { return static_cast<T>(value); });
    });
  });
  return result;
}

ValueRange ValueRange::of(const Array& array) {
  return visit_elements(array, [](auto elements) {
    ValueRange range;
    for (const auto value : elements) range.include(value);
    return range;
  });
}

std::optional<std::size_t> first_outside(const Array& array, ValueRange range) {
  if (min_of(array.type()) >= range.least && max_of(array.type()) <= range.most) return std::nullopt;
  const std::size_t index = visit_elements(array, [range](auto elements) {
    const auto is_outside = [range](std::int64_t value) { return value < range.least || value > range.most; };
    return std::ranges::find_if(elements, is_outside) - elements.begin();
  });
  return index < array.size() ? std::optional(index) : std::nullopt;
}

std::optional<ImageLayout> ImageLayout::of(base::Shape shape) {
  constexpr std::int64_t max_channels = 4;
  if (base::element_count(shape) == 0) return std::nullopt;
  const std::size_t rank = !shape.empty() && shape.back() <= max_channels ? 3 : 2;
  while (shape.size() > rank && shape.front() == 1) shape.erase(shape.begin());
  if (shape.size() > rank) return std::nullopt;
  while (shape.size() < 2) shape.insert(shape.begin(), 1);
  return ImageLayout{shape[0], shape[1], shape.size() == 3 ? shape[2] : 1};
}

void for_each_image_band(const Array& array, const std::string& path, const Sink& sink) {
  const std::int64_t most = sample_size(array) == 2 ? 0xFFFF : 0xFF;
  if (const std::optional index = first_outside(array, {0, most})) {
    throw base::Error("value-range", {path},
                      fmt::format("the value {} at {} does not fit an image, which holds 0 to {}",
                                  array.get(*index), base::format_position(array.shape(), *index), most),
                      {"save it as .npy or .csv, which hold any value"});
  }
  if (sample_size(array) == 1) return sink(base::as_text(array.bytes()));

  constexpr std::size_t band_samples = 1 << 17;
  const ImageLayout layout = *ImageLayout::of(array.shape());
  const auto row = static_cast<std::size_t>(layout.width * layout.channels);
  std::vector<std::uint16_t> band;
  for (std::size_t first = 0; first < array.size(); first += band.size()) {
    band.resize(std::min((band_samples / row + 1) * row, array.size() - first));
    visit_elements(array, [&](auto elements) {
      std::ranges::transform(elements.subspan(first, band.size()), band.begin(), [](auto value) {
        return boost::endian::native_to_big(static_cast<std::uint16_t>(value));
      });
    });
    sink({reinterpret_cast<const char*>(band.data()), 2 * band.size()});
  }
}

}  // namespace vcop::io
