// What the name of a stream says: `clip.y4m`, `clip.y4m:uv`, `f%03d.png`, `-` or `-:raw`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/stream/picture.hpp"

namespace vcop::io {

/// The path that stands for standard input or output.
inline constexpr std::string_view standard_stream = "-";

/// A name with `%d` or `%03d` in its last part.
struct NumberedName {
  std::string before;
  int digits = 0;
  std::string after;

  static std::optional<NumberedName> parse(const std::string& name);
  std::string with(std::int64_t number) const;
  /// The numbers of the files that exist, in order.
  std::vector<std::int64_t> find_numbers() const;
};

struct StreamName {
  std::string name;    ///< that of a data file, so without the plane
  std::string path;    ///< and without a format
  std::string format;  ///< as format_name() gives it
  std::optional<Plane> plane;
  std::optional<NumberedName> numbered;

  explicit StreamName(const std::string& text);

  /// Whether it is a file of YUV pictures.
  bool has_pictures(const PixelFormat* pixel_format) const {
    return format == "y4m" || (format == "yuv" && pixel_format != nullptr);
  }
  /// Whether it is such a file, or asks for a plane as if it were.
  bool names_pictures(const PixelFormat* pixel_format) const { return plane || has_pictures(pixel_format); }
  /// Whether it can be nothing but a stream.
  bool is_stream(const PixelFormat* pixel_format) const {
    return numbered || path == standard_stream || names_pictures(pixel_format);
  }
  /// Whether it is standard input, a pipe or a device, which can be read only once.
  bool is_pipe() const;
  /// Whether, as an input, it is standard input under any name.
  bool is_standard_input() const;
  /// What to open to write it.
  std::string output_path() const { return path == standard_stream ? "/dev/stdout" : path; }
  /// Throws if it names a plane of something that has none.
  void check(const PixelFormat* pixel_format) const;
  /// The files that it stands for now.
  std::vector<std::string> files() const;
};

}  // namespace vcop::io
