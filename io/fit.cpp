// Fits what a file holds to a buffer's type and shape.

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "io/data.hpp"
#include "io/formats.hpp"

namespace vcop::io {
namespace {

using Kind = Data::Kind;

/// Dimensions of 1 do not change the order of the elements.
base::Shape without_ones(base::Shape shape) {
  std::erase(shape, 1);
  return shape;
}

bool has_channels(const Data& data) { return data.kind == Kind::Image && data.array.shape().size() == 3; }

bool has_bytes_of(const Data& data, base::ElementType type, const base::Shape& shape) {
  const std::size_t size = data.array.bytes().size();
  return is_memory(data) && size % size_of(type) == 0 &&
         std::cmp_equal(size / size_of(type), base::element_count(shape));
}

/// How many of an image's channels a buffer of this shape takes: all, all but alpha, or one.
std::optional<std::int64_t> channels_taken(const base::Shape& image, const base::Shape& shape) {
  for (const std::int64_t channels : {image[2], std::min<std::int64_t>(image[2], 3), std::int64_t{1}}) {
    if (without_ones({image[0], image[1], channels}) == without_ones(shape)) return channels;
  }
  return std::nullopt;
}

[[noreturn]] void reject_shape(const Data& data, base::ElementType type, const base::Shape& shape,
                               std::string_view target) {
  const base::Shape& found = data.array.shape();
  if (data.unless_size_is_fixed) {
    base::Error error = *data.unless_size_is_fixed;
    error.notes.emplace_back(fmt::format("the file has {} values, and {} takes {}", data.array.size(), target,
                                         base::element_count(shape)));
    throw base::Error(std::move(error));
  }
  const std::string wanted = fmt::format("{} is {} {}", target, base::name(type), base::format_shape(shape));
  if (is_memory(data)) {
    throw base::Error(
        "shape-mismatch", data.origin,
        fmt::format("the file has {} bytes, but {}, which takes {}", data.array.bytes().size(), wanted,
                    base::element_count(shape) * size_of(type)),
        {{"raw bytes have no shape of their own", base::Remedy{base::Remedy::Kind::SetDimensions}}});
  }
  if (data.array.size() == 0) {
    throw base::Error("shape-mismatch", data.origin, "there are no values, but " + wanted);
  }
  std::vector<base::Remark> notes;
  if (found.size() == 2 && shape == base::Shape{found[1], found[0]}) {
    notes.emplace_back("shapes are [height, width], and these are each other's transpose");
  } else if (data.kind == Kind::Text && shape.size() == 2 && found == base::Shape{shape[0] + 1, shape[1]}) {
    notes.emplace_back("if the first row numbers the columns, remove it or start it with #");
  } else if (data.kind == Kind::Text && std::cmp_equal(data.array.size(), base::element_count(shape))) {
    notes.emplace_back(
        "the count of values is right; to be a flat list, they must be in one row or one column");
  }
  throw base::Error(
      "shape-mismatch", data.origin,
      fmt::format("the {} has the shape {}, but {}", data.kind == Kind::Image ? "image" : "data",
                  base::format_shape(found), wanted),
      notes);
}

/// Keeps the first `kept` channels, if the others say nothing.
void drop_channels(Data& data, std::size_t kept, std::string_view target) {
  Array& image = data.array;
  const base::Shape plane{image.shape()[0], image.shape()[1]};
  const std::size_t channels = image.shape()[2];
  if (kept == channels) return;
  const std::size_t pixels = image.size() / channels;
  for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
    const auto sample = [&](std::size_t channel) { return image.get(pixel * channels + channel); };
    if (kept == 1 && channels >= 3 && (sample(0) != sample(1) || sample(0) != sample(2))) {
      throw base::Error(
          "colour-image", data.origin,
          fmt::format("the image is in colour, but {} is grey: the pixel at {} is ({}, {}, {})", target,
                      base::format_position(plane, pixel), sample(0), sample(1), sample(2)),
          {{"convert it to grey first", base::Remedy{base::Remedy::Kind::ConvertToGrey}}});
    }
    if (channels % 2 == 0 && sample(channels - 1) != max_of(image.type())) {
      throw base::Error(
          "transparent-image", data.origin,
          fmt::format("the pixel at {} is not opaque, and {} has no alpha channel",
                      base::format_position(plane, pixel), target),
          {"remove the transparency first, as ImageMagick's `convert IMAGE -alpha remove opaque.png` does"});
    }
    for (std::size_t channel = 0; channel < kept; ++channel) {
      image.set(pixel * kept + channel, sample(channel));
    }
  }
  const base::ElementType type = image.type();
  FileBytes bytes = std::move(image).take_bytes();
  bytes.resize(pixels * kept * size_of(type));
  bytes.shrink_to_fit();
  data.array = {type, ImageLayout{plane[0], plane[1], static_cast<std::int64_t>(kept)}.shape(),
                std::move(bytes)};
}

void require_range(const Data& data, base::ElementType type, std::string_view target) {
  const Array& array = data.array;
  const std::int64_t least = min_of(type);
  const std::int64_t most = max_of(type);
  const std::size_t size = array.size();
  for (std::size_t index = first_outside(array, {least, most}).value_or(size); index < size; ++index) {
    const std::int64_t value = array.get(index);
    if (value >= least && value <= most) continue;
    const bool is_bit_pattern = least < 0 && value > most && value <= most - least;
    if (is_bit_pattern && data.largest_decimal_at && index != *data.largest_decimal_at) continue;
    std::vector<base::Remark> notes;
    if (data.kind == Kind::Image && array.type() == base::ElementType::U16 && size_of(type) == 1) {
      notes.emplace_back("the image has 16 bits a sample; save it with 8");
    }
    throw base::Error(
        "value-range", data.origin,
        fmt::format("the value {} at {} does not fit {}, whose type {} holds {} to {}", value,
                    base::format_position(array.shape(), index), target, base::name(type), least, most),
        notes);
  }
}

}  // namespace

std::optional<base::Shape> shape_for_rank(const Data& data, std::size_t rank,
                                          std::optional<base::ElementType> type) {
  const base::Shape& shape = data.array.shape();
  if (data.unless_size_is_fixed || data.array.size() == 0) return std::nullopt;
  if (is_memory(data)) {
    if (!type || rank > (data.kind == Kind::Words ? 2 : 1)) return std::nullopt;
    // A dump has one word to a line.
    base::Shape length{std::ssize(data.array.bytes()) / size_of(*type)};
    length.resize(rank, 1);
    return has_bytes_of(data, *type, length) ? std::optional(length) : std::nullopt;
  }
  if (shape.size() == rank) return shape;
  if (data.kind == Kind::Pairs && rank == 2) return base::Shape{shape[0], 2 * shape[1]};
  if (has_channels(data) && rank == 2) return base::Shape{shape[0], shape[1]};
  if (data.kind != Kind::Shaped && rank == 1 && without_ones(shape).size() <= 1) {
    return base::Shape{base::element_count(shape)};
  }
  return std::nullopt;
}

bool shape_fits(const Data& data, base::ElementType type, const base::Shape& shape) {
  const base::Shape& found = data.array.shape();
  const auto count = static_cast<std::size_t>(base::element_count(shape));
  if (has_bytes_of(data, type, shape)) return true;
  if (data.kind == Kind::Raw) return false;
  if (has_channels(data)) return channels_taken(found, shape).has_value();
  if (data.array.size() != count) return false;
  if (count == 0 || found.size() <= 1 || without_ones(found) == without_ones(shape)) return true;
  if (data.kind == Kind::Pairs) return shape == shape_for_rank(data, 2);
  // Text has two dimensions at most, so its rows stand for all of a buffer's outer ones.
  return data.kind == Kind::Text && (without_ones(found).size() <= 1 || found.back() == shape.back());
}

Array fit(Data data, base::ElementType type, const base::Shape& shape, std::string_view target) {
  if (!shape_fits(data, type, shape)) reject_shape(data, type, shape, target);
  if (has_channels(data)) drop_channels(data, *channels_taken(data.array.shape(), shape), target);
  if (has_bytes_of(data, type, shape)) return {type, shape, std::move(data.array).take_bytes()};
  data.array.reshape(shape);
  if (data.array.type() != type) require_range(data, type, target);
  if (size_of(data.array.type()) == size_of(type)) {
    return {type, shape, std::move(data.array).take_bytes()};
  }
  return converted(data.array, type);
}

}  // namespace vcop::io
