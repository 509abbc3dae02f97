#include "io/formats.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"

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
  const std::size_t size = size_of(array.type());
  if (size == 1) return;
  const std::span bytes = array.bytes();
  for (std::size_t at = 0; at < bytes.size(); at += size) std::ranges::reverse(bytes.subspan(at, size));
}

Array converted(const Array& array, base::ElementType type) {
  Array result(type, array.shape());
  for (std::size_t index = 0, size = array.size(); index < size; ++index) result.set(index, array.get(index));
  return result;
}

ValueRange ValueRange::of(const Array& array) {
  ValueRange range;
  for (std::size_t index = 0, size = array.size(); index < size; ++index) range.include(array.get(index));
  return range;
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

void for_each_image_row(const Array& array, const std::string& path, const Sink& sink) {
  const ImageLayout layout = *ImageLayout::of(array.shape());
  const auto length = static_cast<std::size_t>(layout.width * layout.channels);
  const bool wide = sample_size(array) == 2;
  const std::int64_t most = wide ? 0xFFFF : 0xFF;
  std::string row;
  for (std::size_t first = 0; first < array.size(); first += length) {
    if (array.type() == base::ElementType::U8) {
      sink(base::as_text(array.bytes().subspan(first, length)));
      continue;
    }
    row.clear();
    for (std::size_t index = first; index < first + length; ++index) {
      const std::int64_t value = array.get(index);
      if (value < 0 || value > most) {
        throw base::Error("value-range", {path},
                          fmt::format("the value {} at {} does not fit an image, which holds 0 to {}", value,
                                      base::format_position(array.shape(), index), most),
                          {"save it as .npy or .csv, which hold any value"});
      }
      if (wide) row += static_cast<char>(value >> 8);
      row += static_cast<char>(value);
    }
    sink(row);
  }
}

}  // namespace vcop::io
