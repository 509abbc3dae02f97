// The readers and writers behind data.hpp, one pair for each format.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "io/data.hpp"
#include "io/print.hpp"

namespace vcop::io {

/// A reader owns the file's bytes, so that it can turn them into the array without a copy.
using FileBytes = std::vector<std::uint8_t>;

Data read_png(FileBytes bytes, const std::string& path);
Data read_pnm(FileBytes bytes, const std::string& path);
Data read_npy(FileBytes bytes, const std::string& path);
Data read_table(FileBytes bytes, const std::string& path);
Data read_c_array(FileBytes bytes, const std::string& path);
Data read_wav(FileBytes bytes, const std::string& path);

/// Code Composer's dumps are text files of any extension, which their first line sets apart.
bool is_memory_dump(std::string_view text);
Data read_memory_dump(std::string_view text, const std::string& path);

struct Destination {
  std::string path;  ///< for errors
  Sink sink;
  int sample_rate = 0;
};

void write_png(const Array& array, const Destination& to);
void write_pnm(const Array& array, const Destination& to);
void write_npy(const Array& array, const Destination& to);
void write_csv(const Array& array, const Destination& to);
void write_tsv(const Array& array, const Destination& to);
void write_c_array(const Array& array, const Destination& to);
void write_wav(const Array& array, const Destination& to);

/// A text file's bytes as UTF-8. Throws if they are not text.
std::string text_of(FileBytes bytes, const std::string& path);

/// Throws "bad-data".
[[noreturn]] void reject_data(base::Place place, const std::string& message,
                              std::vector<base::Remark> notes = {});

/// The bytes of the array that a file describes. Throws "too-large" past max_data_bytes.
std::size_t decoded_size(base::ElementType type, const base::Shape& shape, const std::string& path);

/// Reverses the bytes of each element, between little-endian and big-endian.
void swap_bytes(Array& array);

/// Keeps the bits of each element that `type` holds.
Array converted(const Array& array, base::ElementType type);

/// The smallest range that holds 0 and the values that it has been shown.
struct ValueRange {
  std::int64_t least = 0;
  std::int64_t most = 0;

  static ValueRange of(const Array& array);
  void include(std::int64_t value) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
};

/// The index of the first element that is not in the range.
std::optional<std::size_t> first_outside(const Array& array, ValueRange range);

/// How an array is drawn: one dimension is a row, and a third of up to four elements holds the channels.
struct ImageLayout {
  std::int64_t height = 0;
  std::int64_t width = 0;
  std::int64_t channels = 1;

  static std::optional<ImageLayout> of(base::Shape shape);
  /// Grey has two dimensions.
  base::Shape shape() const {
    return channels == 1 ? base::Shape{height, width} : base::Shape{height, width, channels};
  }
};

/// Bytes in each sample of an image file: 1 for an array of bytes, else 2.
inline std::size_t sample_size(const Array& array) { return size_of(array.type()) == 1 ? 1 : 2; }

/// Passes an image to `sink` in bands of whole rows, as big-endian samples. Throws if a value does not fit
/// one.
void for_each_image_band(const Array& array, const std::string& path, const Sink& sink);

}  // namespace vcop::io
