// Writes PNG: the Sub filter on every row, and libdeflate's fastest level. libpng can use only zlib, whose
// fastest strategy, RLE, is slower and makes a picture that repeats itself three times as large.

#include <algorithm>
#include <array>
#include <memory>
#include <new>

#include <libdeflate.h>
#include <png.h>

#include "base/text.hpp"
#include "io/formats.hpp"
#include "io/png_damage.hpp"

namespace vcop::io {
namespace {

std::string big_endian_word(std::size_t value) {
  std::array<png_byte, 4> word{};
  png_save_uint_32(word.data(), static_cast<png_uint_32>(value));
  return {word.begin(), word.end()};
}

void write_chunk(std::string_view name, std::string_view data, const Sink& sink) {
  sink(big_endian_word(data.size()).append(name));
  sink(data);
  sink(big_endian_word(
      libdeflate_crc32(libdeflate_crc32(0, name.data(), name.size()), data.data(), data.size())));
}

/// out[n] = one[n] - other[n], in blocks of a size that any compiler turns into one instruction.
void subtract_bytes(const std::uint8_t* one, const std::uint8_t* other, std::span<std::uint8_t> out) {
  std::array<std::uint8_t, 16> block{};
  std::size_t at = 0;
  for (; at + block.size() <= out.size(); at += block.size()) {
    for (std::size_t n = 0; n < block.size(); ++n) block[n] = one[at + n] - other[at + n];
    std::ranges::copy(block, &out[at]);
  }
  for (; at < out.size(); ++at) out[at] = one[at] - other[at];
}

FileBytes filtered_rows(const Array& array, const ImageLayout& layout, const std::string& path) {
  const std::size_t pixel_bytes = layout.channels * sample_size(array);
  const std::size_t pitch = layout.width * pixel_bytes;
  FileBytes filtered(layout.height * (1 + pitch));
  std::span<std::uint8_t> out = filtered;
  for_each_image_band(array, path, [&](std::string_view band) {
    for (std::span rows = base::as_bytes(band); !rows.empty(); rows = rows.subspan(pitch)) {
      out[0] = PNG_FILTER_VALUE_SUB;
      std::copy_n(rows.data(), pixel_bytes, &out[1]);
      subtract_bytes(rows.data() + pixel_bytes, rows.data(),
                     out.subspan(1 + pixel_bytes, pitch - pixel_bytes));
      out = out.subspan(1 + pitch);
    }
  });
  return filtered;
}

}  // namespace

void write_png(const Array& array, const Destination& to) {
  constexpr std::array<char, 4> colour_types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                             PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
  constexpr std::size_t chunk_size = 4 << 20;
  const ImageLayout layout = *ImageLayout::of(array.shape());
  const FileBytes rows = filtered_rows(array, layout, to.path);
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> deflater(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!deflater) throw std::bad_alloc();
  const std::size_t room = libdeflate_zlib_compress_bound(deflater.get(), rows.size());
  const auto storage = std::make_unique_for_overwrite<char[]>(room);
  const std::string_view pixels(
      storage.get(), libdeflate_zlib_compress(deflater.get(), rows.data(), rows.size(), storage.get(), room));

  to.sink(png_signature);
  const std::string encoding{static_cast<char>(8 * sample_size(array)), colour_types[layout.channels - 1],
                             PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE, PNG_INTERLACE_NONE};
  write_chunk("IHDR", big_endian_word(layout.width) + big_endian_word(layout.height) + encoding, to.sink);
  for (std::size_t at = 0; at < pixels.size(); at += chunk_size) {
    write_chunk("IDAT", pixels.substr(at, chunk_size), to.sink);
  }
  write_chunk("IEND", "", to.sink);
}

}  // namespace vcop::io
