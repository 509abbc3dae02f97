// YUV4MPEG2: a line that describes the pictures, and then each picture's planes after a line of `FRAME`.
#pragma once

#include <string>
#include <string_view>

#include "io/stream/picture.hpp"

namespace vcop::io {

struct Y4mHeader {
  PictureLayout layout;
  std::string colour_space = "420jpeg";
  std::string timing = " F25:1 Ip A1:1";  ///< the tags for the rate, the interlacing and the pixels' aspect
  std::string range{};                    ///< the tag that says whether black is 0 or 16

  static Y4mHeader parse(std::string_view line, const std::string& path);
  /// The header of other pictures that are made from these.
  Y4mHeader with(const PictureLayout& other) const;
  /// With its line feed.
  std::string line() const;
  /// The value of chroma that has no colour.
  int neutral() const;
};

}  // namespace vcop::io
