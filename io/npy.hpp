// The parts of a .npy file, for reading and writing one a piece at a time.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "io/formats.hpp"

namespace vcop::io {

struct NpyLayout {
  /// The first bytes of a file, from which header_size() can tell the rest.
  static constexpr std::size_t prefix_size = 12;

  std::string descr;       ///< NumPy's name for the type, such as "<i2"
  base::ElementType type;  ///< for floating point, one of the same size
  base::Shape shape;
  bool fortran_order = false;

  static std::size_t header_size(std::string_view prefix, const std::string& path);
  static NpyLayout parse(std::string_view header, const std::string& path);

  /// `bytes` are exactly those of the elements.
  Array decode(FileBytes bytes, const std::string& path) const;
};

/// It is padded to at least `least_size` bytes.
std::string npy_header(base::ElementType type, const base::Shape& shape, std::size_t least_size = 0);

}  // namespace vcop::io
