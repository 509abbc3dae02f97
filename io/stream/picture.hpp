// How the planes of a YUV picture lie in its bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "io/data.hpp"

namespace vcop::io {

/// The part of a picture that a buffer takes or gives. Parts come before what holds them.
enum class Plane : std::uint8_t {
  Y,
  U,
  V,
  Uv,    ///< U and V in pairs, as NV12 has them
  I420,  ///< [height * 3 / 2, width]: Y, then U, then V
  Nv12,  ///< [height * 3 / 2, width]: Y, then the pairs
};

/// By the name that follows the colon in `clip.y4m:uv`.
std::optional<Plane> find_plane(std::string_view name);

/// Whether two planes have any sample in common.
bool overlap(Plane one, Plane other);

struct PixelFormat {
  enum class Order : std::uint8_t { Planar, PlanarVFirst, Pairs, PairsVFirst, Yuyv, Uyvy };

  std::string_view name;  ///< ffmpeg's
  std::string_view tag;   ///< Y4M's, if it can hold this format
  int across = 0;         ///< pixels to one sample of chroma; 0 if there is no chroma
  int down = 0;
  Order order = Order::Planar;
};

std::span<const PixelFormat> pixel_formats();
const PixelFormat* find_pixel_format(std::string_view name);

struct PictureLayout {
  const PixelFormat* format = nullptr;
  std::int64_t height = 0;
  std::int64_t width = 0;
  base::ElementType type = base::ElementType::U8;  ///< or U16

  /// The layout of which an array of this shape is the plane. A plane of chroma gives the even size.
  static PictureLayout around(const PixelFormat& format, Plane plane, base::ElementType type,
                              const base::Shape& shape, const std::string& path);

  /// Throws "too-large" past max_data_bytes.
  std::size_t bytes(const std::string& path) const;
  /// Throws if the format has no such plane.
  base::Shape shape_of(Plane plane, const std::string& path) const;

  Data extract(std::span<const std::uint8_t> picture, Plane plane, const std::string& path) const;
  /// `samples` have this layout's type, and the size of the plane.
  void insert(const Array& samples, Plane plane, std::span<std::uint8_t> picture) const;
};

}  // namespace vcop::io
