#include "io/png_damage.hpp"

#include <algorithm>
#include <new>
#include <optional>
#include <vector>

#include <fmt/format.h>
#include <png.h>
#include <zlib.h>

#include "base/text.hpp"
#include "io/formats.hpp"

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
      if (crc32_z(0, named.data(), named.size()) != png_get_uint_32(named.data() + named.size())) {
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
      if (*filter >= PNG_FILTER_VALUE_LAST) reject_png(path, "a row has an unknown filter");
    }
  }
  if (!pixels.ends_well()) reject_png(path, bad_pixels);
}

}  // namespace vcop::io
