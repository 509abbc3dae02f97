// Data files: reading them, fitting what they hold to a buffer, and writing them. Failures throw base::Error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "io/array.hpp"
#include "io/print.hpp"

namespace vcop::io {

class OutputFile;

/// The most that a data file may hold, on disk or decoded.
inline constexpr std::size_t max_data_bytes = std::size_t{1} << 30;

/// What a file or a literal holds, before it has met a buffer.
struct Data {
  enum class Kind {
    Shaped,  ///< a .npy file or a literal: its shape is as it says
    Image,   ///< [height, width] or [height, width, channels]
    Text,    ///< [rows, columns], where one row or one column is also a flat list; or [values]
    Pairs,   ///< [height, width, 2] of chroma, which is also [height, 2 * width]
    Raw,     ///< [bytes] of U8, which take the buffer's type and shape
    Words,   ///< [words] of a memory dump: the buffer's bytes, or else one word for each element
  };

  Array array;
  /// Where it came from, for errors.
  base::Place origin;
  Kind kind = Kind::Shaped;
  /// What the reader skipped or doubts. Those named "numbered-heading" matter only if the file sets a shape.
  base::Diagnostics warnings{};
  /// The error of a list with a short last line, unless a buffer of just its size awaits it.
  std::optional<base::Error> unless_size_is_fixed{};
  /// Of text: the index of its largest decimal value. Any larger value was written in hexadecimal, and may be
  /// the bits of a negative one.
  std::optional<std::size_t> largest_decimal_at{};
  int sample_rate = 0;  ///< of sound
};

/// Whether it is the bytes of a buffer.
inline bool is_memory(const Data& data) {
  return data.kind == Data::Kind::Raw || data.kind == Data::Kind::Words;
}

// A data file's name is its path, whose extension chooses the format in either letter case; or it is
// PATH:FORMAT, as in `dump.dat:raw`.

/// The path in a data file's name.
std::string path_of(const std::string& name);
/// The format of a data file, as an extension in lower case without its dot. It may be unknown.
std::string format_name(const std::string& name);

/// What a format puts around the elements. Where it is nothing, arrays can follow one another in a file.
enum class FileLayout : std::uint8_t { Whole, Bytes, Lines };
FileLayout layout_of(const std::string& name);

Data read_data(const std::string& name);
/// As read_data, for a file that is already in memory.
Data decode_data(std::span<const std::uint8_t> bytes, const std::string& name);

/// The shape that `data` gives a buffer of `rank` dimensions. An empty array and another rank give none, and
/// raw bytes give only a length. Any image has one for rank 2, so that fit() is the one to explain why a
/// colour image is not grey.
std::optional<base::Shape> shape_for_rank(const Data& data, std::size_t rank,
                                          std::optional<base::ElementType> type = {});

/// Whether fit() would accept the shape of `data`, whatever its values.
bool shape_fits(const Data& data, base::ElementType type, const base::Shape& shape);

/// An array of exactly this type and shape. Nothing is clipped, padded or cut. Move `data` in, and nothing is
/// copied unless it must be converted. Errors call the buffer `target`.
Array fit(Data data, base::ElementType type, const base::Shape& shape,
          std::string_view target = "the buffer");

/// Throws unless the file's format can hold an array of this shape. (An image may still refuse a value.)
void check_format(const std::string& name, const base::Shape& shape);

/// Passes on the bytes of a file that holds `array`. Sound is at 48 kHz if `sample_rate` is 0.
void encode_data(const Array& array, const std::string& name, const Sink& sink, int sample_rate = 0);
std::string encode_data(const Array& array, const std::string& name, int sample_rate = 0);

/// Writes in the format that `name` chooses, and leaves the commit to the caller.
void write_data(OutputFile& file, const Array& array, const std::string& name, int sample_rate = 0);
/// Writes the file whole or not at all.
void write_data(const std::string& name, const Array& array, int sample_rate = 0);

}  // namespace vcop::io
