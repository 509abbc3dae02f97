#include "io/png_damage.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <vector>

#include <fmt/format.h>
#include <libdeflate.h>
#include <png.h>
#include <zlib.h>

#include "base/text.hpp"

namespace vcop::io {
namespace {

/// The contents of the IDAT chunks, which together are one zlib stream.
struct PixelChunks {
  std::vector<std::span<const std::uint8_t>> pieces;
  std::string_view damage;  ///< empty if there is none

  static PixelChunks of(std::span<const std::uint8_t> file) {
    PixelChunks found;
    std::span rest = file.subspan(png_signature.size());
    for (std::string_view name, previous; name != "IEND"; previous = name) {
      // A chunk is its length, its name, its data, and a CRC of the last two.
      if (rest.size() < 12 || png_get_uint_32(rest.data()) > rest.size() - 12)
        return {{}, "it ends too early"};
      const std::span named = rest.subspan(4, 4 + png_get_uint_32(rest.data()));
      name = base::as_text(named.first(4));
      rest = rest.subspan(named.size() + 8);
      const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
      if (!std::ranges::all_of(name, is_letter)) return {{}, "a chunk has no name"};
      const bool has_begun = !found.pieces.empty();
      if (has_begun && (name == "IHDR" || (name == "IDAT" && previous != name))) {
        return {{}, "its chunks are out of order"};
      }
      const bool may_be_skipped = name[0] >= 'a';
      if (may_be_skipped) continue;
      if (libdeflate_crc32(0, named.data(), named.size()) != png_get_uint_32(named.data() + named.size())) {
        return {{}, "a CRC is wrong"};
      }
      if (name == "IDAT") found.pieces.push_back(named.subspan(4));
    }
    return found;
  }
};

/// Inflates pieces to nowhere.
class PixelSkipper {
 public:
  explicit PixelSkipper(std::span<const std::span<const std::uint8_t>> pieces) : pieces_(pieces) {
    if (inflateInit(&stream_) != Z_OK) throw std::bad_alloc();
  }
  PixelSkipper(const PixelSkipper&) = delete;
  PixelSkipper& operator=(const PixelSkipper&) = delete;
  ~PixelSkipper() { inflateEnd(&stream_); }

  /// Passes over `count` bytes, and gives the first. Returns nothing if there are fewer.
  std::optional<std::uint8_t> skip(std::size_t count) {
    std::optional<std::uint8_t> first;
    while (count > 0) {
      if (unread_.empty() && !refill()) return std::nullopt;
      if (!first) first = unread_.front();
      const std::size_t taken = std::min(count, unread_.size());
      unread_ = unread_.subspan(taken);
      count -= taken;
    }
    return first;
  }

  /// Passes over the rest, and tells whether it ends with the right checksum.
  bool ends_well() {
    while (refill()) {
    }
    return status_ == Z_STREAM_END;
  }

 private:
  bool refill() {
    for (unread_ = {}; unread_.empty() && status_ == Z_OK;) {
      for (; stream_.avail_in == 0 && !pieces_.empty(); pieces_ = pieces_.subspan(1)) {
        stream_.next_in = const_cast<Bytef*>(pieces_.front().data());
        stream_.avail_in = static_cast<uInt>(pieces_.front().size());
      }
      stream_.next_out = scratch_.data();
      stream_.avail_out = static_cast<uInt>(scratch_.size());
      status_ = inflate(&stream_, Z_NO_FLUSH);
      unread_ = std::span(scratch_).first(scratch_.size() - stream_.avail_out);
    }
    return !unread_.empty();
  }

  std::span<const std::span<const std::uint8_t>> pieces_;
  z_stream stream_{};
  int status_ = Z_OK;
  FileBytes scratch_ = FileBytes(1 << 16);
  std::span<const std::uint8_t> unread_;
};

/// Whichever neighbour is nearest to left + up - corner, which is the left one or else the upper one in a
/// tie.
int paeth_neighbour(int left, int up, int corner) {
  const int from_left = std::abs(up - corner);
  const int from_up = std::abs(left - corner);
  const int from_corner = std::abs(left + up - 2 * corner);
  // Masks keep the compiler from making branches, which a photograph's noise would defeat.
  const int other = up ^ ((up ^ corner) & -static_cast<int>(from_corner < from_up));
  return left ^ ((left ^ other) & -static_cast<int>(std::min(from_up, from_corner) < from_left));
}

/// Adds to each byte of a row what `predict` makes of its neighbours, in place.
template <class Predict>
void add_predictions(std::span<std::uint8_t> row, const std::uint8_t* above, std::size_t pixel_bytes,
                     const Predict& predict) {
  for (std::size_t channel = 0; channel < pixel_bytes; ++channel) {
    std::uint8_t left = 0;
    std::uint8_t corner = 0;
    for (std::size_t at = channel; at < row.size(); at += pixel_bytes) {
      const std::uint8_t up = above[at];
      row[at] = left = static_cast<std::uint8_t>(row[at] + predict(left, up, corner));
      corner = up;
    }
  }
}

/// Returns false if there is no such filter.
bool unfilter(PngFilter filter, std::span<std::uint8_t> row, const std::uint8_t* above,
              std::size_t pixel_bytes) {
  const auto add = [&](const auto& predict) {
    add_predictions(row, above, pixel_bytes, predict);
    return true;
  };
  switch (filter) {
    case PngFilter::None: return true;
    case PngFilter::Sub: return add([](int left, int, int) { return left; });
    case PngFilter::Up: return add([](int, int up, int) { return up; });
    case PngFilter::Average: return add([](int left, int up, int) { return (left + up) / 2; });
    case PngFilter::Paeth:
      return add([](int left, int up, int corner) { return paeth_neighbour(left, up, corner); });
  }
  return false;
}

}  // namespace

void reject_png(const std::string& path, std::string_view cause) {
  reject_data({path}, fmt::format("the PNG file is damaged: {}", cause));
}

void require_intact_png(std::span<const std::uint8_t> file, const PngRows& rows, const std::string& path) {
  constexpr std::string_view bad_pixels = "it has too few pixels, or bad ones";
  const PixelChunks chunks = PixelChunks::of(file);
  if (!chunks.damage.empty()) reject_png(path, chunks.damage);
  PixelSkipper pixels(chunks.pieces);
  for (int pass = 0; pass < (rows.is_interlaced ? PNG_INTERLACE_ADAM7_PASSES : 1); ++pass) {
    const std::size_t width = rows.is_interlaced ? PNG_PASS_COLS(rows.width, pass) : rows.width;
    const std::size_t height = rows.is_interlaced ? PNG_PASS_ROWS(rows.height, pass) : rows.height;
    for (std::size_t row = 0; row < height && width > 0; ++row) {
      const std::optional<std::uint8_t> filter = pixels.skip(1 + rows.bytes_for(width));
      if (!filter) reject_png(path, bad_pixels);
      if (PngFilter{*filter} > PngFilter::Paeth) reject_png(path, "a row has an unknown filter");
    }
  }
  if (!pixels.ends_well()) reject_png(path, bad_pixels);
}

std::optional<FileBytes> inflate_png_rows(std::span<const std::uint8_t> file, const PngRows& rows) {
  const PixelChunks chunks = PixelChunks::of(file);
  if (!chunks.damage.empty()) return std::nullopt;
  FileBytes compressed;
  compressed.reserve(file.size());
  for (const std::span piece : chunks.pieces) compressed.insert(compressed.end(), piece.begin(), piece.end());

  const std::size_t pitch = rows.bytes_for(rows.width);
  FileBytes bytes(rows.height * (1 + pitch));
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  if (libdeflate_zlib_decompress(inflater.get(), compressed.data(), compressed.size(), bytes.data(),
                                 bytes.size(), nullptr) != LIBDEFLATE_SUCCESS) {
    return std::nullopt;
  }

  // Each row moves down over the filter bytes.
  const FileBytes zeros(pitch);
  for (std::size_t n = 0; n < rows.height; ++n) {
    const PngFilter filter{bytes[n * (1 + pitch)]};
    const std::span row = std::span(bytes).subspan(n * pitch, pitch);
    std::memmove(row.data(), row.data() + n + 1, pitch);
    if (!unfilter(filter, row, n == 0 ? zeros.data() : row.data() - pitch, rows.pixel_bits / 8)) {
      return std::nullopt;
    }
  }
  bytes.resize(rows.height * pitch);
  return bytes;
}

}  // namespace vcop::io
