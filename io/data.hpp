#pragma once

// Data files: reading them, fitting what they hold to a buffer, and writing them. Failures throw base::Error.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "io/array.hpp"

namespace vcop::io {

class OutputFile;

/// The most that a data file may hold, on disk or decoded.
inline constexpr std::size_t max_data_bytes = std::size_t{1} << 30;

/// What a file or a literal holds, before it has met a buffer.
struct Data {
  enum class Kind {
    Shaped,  ///< a .npy file or a literal: its shape is as it says
    Image,   ///< [height, width] or [height, width, channels]
    Text,    ///< [rows, columns]; one row or one column is also a flat list
    Raw,     ///< [bytes] of U8, which take the buffer's type and shape
  };

  Array array;
  /// Where it came from, for errors.
  base::Place origin;
  Kind kind = Kind::Shaped;
};

/// The extension, in either letter case, chooses the format.
Data read_data(const std::string& path);
/// As read_data, for a file that is already in memory.
Data decode_data(std::span<const std::uint8_t> bytes, const std::string& path);

/// The shape that `data` gives a buffer of `rank` dimensions. Raw bytes, an empty array and another rank give
/// none. Any image has one for rank 2, so that fit() is the one to explain why a colour image is not grey.
std::optional<base::Shape> shape_for_rank(const Data& data, std::size_t rank);

/// Whether fit() would accept the shape of `data`, whatever its values.
bool shape_fits(const Data& data, base::ElementType type, const base::Shape& shape);

/// An array of exactly this type and shape. Nothing is clipped, padded or cut. Move `data` in, and nothing is
/// copied unless it must be converted. Errors call the buffer `target`.
Array fit(Data data, base::ElementType type, const base::Shape& shape,
          std::string_view target = "the buffer");

/// Throws unless the format of `path` can hold an array of this shape. (An image may still refuse a value.)
void check_format(const std::string& path, const base::Shape& shape);

/// Writes in the format of the file's extension, and leaves the commit to the caller.
void write_data(OutputFile& file, const Array& array);
/// Writes the file whole or not at all.
void write_data(const std::string& path, const Array& array);

}  // namespace vcop::io
