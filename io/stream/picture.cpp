#include "io/stream/picture.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>
#include <vector>

#include "base/arithmetic.hpp"
#include "base/words.hpp"
#include "io/formats.hpp"

namespace vcop::io {
namespace {

using Order = PixelFormat::Order;

constexpr auto pixel_format_table = std::to_array<PixelFormat>({
    {"gray", "mono"},
    {"yuv420p", "420", 2, 2},
    {"yuv422p", "422", 2, 1},
    {"yuv444p", "444", 1, 1},
    {"yuv411p", "411", 4, 1},
    {"i420", "", 2, 2},
    {"yv12", "", 2, 2, Order::PlanarVFirst},
    {"nv12", "", 2, 2, Order::Pairs},
    {"nv21", "", 2, 2, Order::PairsVFirst},
    {"yuyv422", "", 2, 1, Order::Yuyv},
    {"uyvy422", "", 2, 1, Order::Uyvy},
});

/// Evenly spaced samples.
struct Samples {
  std::int64_t first = 0;
  std::int64_t step = 1;
};

struct Components {
  Samples y;
  Samples u;
  Samples v;
};

Components components(Order order, std::int64_t luma, std::int64_t chroma) {
  switch (order) {
    case Order::Planar: return {{0, 1}, {luma, 1}, {luma + chroma, 1}};
    case Order::PlanarVFirst: return {{0, 1}, {luma + chroma, 1}, {luma, 1}};
    case Order::Pairs: return {{0, 1}, {luma, 2}, {luma + 1, 2}};
    case Order::PairsVFirst: return {{0, 1}, {luma + 1, 2}, {luma, 2}};
    case Order::Yuyv: return {{0, 2}, {1, 4}, {3, 4}};
    case Order::Uyvy: break;
  }
  return {{1, 2}, {0, 4}, {2, 4}};
}

base::Shape chroma_shape(const PictureLayout& layout) {
  const PixelFormat& format = *layout.format;
  if (format.across == 0) return {0, 0};
  return {base::ceil_div(layout.height, format.down), base::ceil_div(layout.width, format.across)};
}

/// One component, in the picture and in the array of a plane.
struct SampleMove {
  Samples in_picture;
  Samples in_plane;
  std::int64_t count = 0;
};

std::vector<SampleMove> moves_of(const PictureLayout& layout, Plane plane) {
  const std::int64_t luma = layout.height * layout.width;
  const std::int64_t chroma = base::element_count(chroma_shape(layout));
  const auto [y, u, v] = components(layout.format->order, luma, chroma);
  switch (plane) {
    case Plane::Y: return {{y, {}, luma}};
    case Plane::U: return {{u, {}, chroma}};
    case Plane::V: return {{v, {}, chroma}};
    case Plane::Uv: return {{u, {0, 2}, chroma}, {v, {1, 2}, chroma}};
    case Plane::I420:
    case Plane::Nv12: break;
  }
  const Components whole = components(plane == Plane::I420 ? Order::Planar : Order::Pairs, luma, chroma);
  return {{y, whole.y, luma}, {u, whole.u, chroma}, {v, whole.v, chroma}};
}

void copy_samples(const std::uint8_t* source, Samples from, std::uint8_t* target, Samples to,
                  std::int64_t count, std::int64_t size) {
  if (from.step == 1 && to.step == 1) {
    std::memcpy(target + to.first * size, source + from.first * size, count * size);
    return;
  }
  for (std::int64_t byte = 0; byte < size; ++byte) {
    for (std::int64_t n = 0; n < count; ++n) {
      target[(to.first + n * to.step) * size + byte] = source[(from.first + n * from.step) * size + byte];
    }
  }
}

}  // namespace

std::optional<Plane> find_plane(std::string_view name) {
  using enum Plane;
  constexpr auto planes = std::to_array<std::pair<std::string_view, Plane>>(
      {{"y", Y}, {"u", U}, {"v", V}, {"uv", Uv}, {"i420", I420}, {"nv12", Nv12}});
  for (const auto& [word, plane] : planes) {
    if (base::same_word(name, word)) return plane;
  }
  return std::nullopt;
}

bool overlap(Plane one, Plane other) {
  const auto [part, whole] = std::minmax(one, other);
  return part == whole || whole == Plane::I420 || whole == Plane::Nv12 ||
         (whole == Plane::Uv && part != Plane::Y);
}

std::span<const PixelFormat> pixel_formats() { return pixel_format_table; }

const PixelFormat* find_pixel_format(std::string_view name) {
  const auto* found = std::ranges::find_if(
      pixel_format_table, [name](const PixelFormat& format) { return base::same_word(format.name, name); });
  return found == pixel_format_table.end() ? nullptr : found;
}

PictureLayout PictureLayout::around(const PixelFormat& format, Plane plane, base::ElementType type,
                                    const base::Shape& shape, const std::string& path) {
  const std::optional image = ImageLayout::of(shape);
  const bool is_whole = plane == Plane::I420 || plane == Plane::Nv12;
  if (!image || image->channels > (plane == Plane::Uv ? 2 : 1) || (is_whole && image->height % 3 != 0)) {
    throw base::Error(
        "shape-mismatch", {path},
        fmt::format("an array of shape {} is not that plane of a YUV picture", base::format_shape(shape)),
        {"numbered images, such as f%03d.png, hold colour, and .npy holds any shape"});
  }
  PictureLayout layout{&format, is_whole ? image->height / 3 * 2 : image->height, image->width,
                       size_of(type) == 1 ? base::ElementType::U8 : base::ElementType::U16};
  if (plane != Plane::Y && !is_whole) {
    layout.height *= std::max(format.down, 1);
    layout.width = image->width * image->channels / (plane == Plane::Uv ? 2 : 1) * std::max(format.across, 1);
  }
  return layout;
}

std::size_t PictureLayout::bytes(const std::string& path) const {
  const bool is_packed = format->order == Order::Yuyv || format->order == Order::Uyvy;
  if (is_packed && width % 2 != 0) {
    base::fail("shape-mismatch", {path}, "{} needs an even width, not {}", format->name, width);
  }
  return decoded_size(type, {height, width}, path) + 2 * decoded_size(type, chroma_shape(*this), path);
}

base::Shape PictureLayout::shape_of(Plane plane, const std::string& path) const {
  if (plane == Plane::Y) return {height, width};
  if (format->across == 0) {
    base::fail("shape-mismatch", {path}, "the pictures are grey, so they have no chroma");
  }
  base::Shape shape = chroma_shape(*this);
  if (plane == Plane::Uv) shape.push_back(2);
  if (plane != Plane::I420 && plane != Plane::Nv12) return shape;
  if (shape[0] * 2 == height && shape[1] * 2 == width) return {height / 2 * 3, width};
  throw base::Error(
      "shape-mismatch", {path},
      fmt::format("one array holds a picture only if it is 4:2:0 and of even size, not {} of {} x {}",
                  format->name, width, height),
      {"take its planes one by one, with :y, :u and :v"});
}

Data PictureLayout::extract(std::span<const std::uint8_t> picture, Plane plane,
                            const std::string& path) const {
  if (plane == Plane::Y && components(format->order, 0, 0).y.step == 1) {
    const std::span luma = picture.first(height * width * size_of(type));
    return {{type, {height, width}, {luma.begin(), luma.end()}}, {path}, Data::Kind::Image};
  }
  Array samples(type, shape_of(plane, path));
  for (const SampleMove& move : moves_of(*this, plane)) {
    copy_samples(picture.data(), move.in_picture, samples.bytes().data(), move.in_plane, move.count,
                 size_of(type));
  }
  return {std::move(samples), {path}, plane == Plane::Uv ? Data::Kind::Pairs : Data::Kind::Image};
}

void PictureLayout::insert(const Array& samples, Plane plane, std::span<std::uint8_t> picture) const {
  for (const SampleMove& move : moves_of(*this, plane)) {
    copy_samples(samples.bytes().data(), move.in_plane, picture.data(), move.in_picture, move.count,
                 size_of(type));
  }
}

}  // namespace vcop::io
