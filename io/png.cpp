// Reads PNG, through libpng. No gamma or colour transform is asked for, so samples arrive as they are stored.

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstring>
#include <new>

#include <fmt/format.h>
#include <png.h>

#include "base/text.hpp"
#include "io/formats.hpp"
#include "io/png_damage.hpp"

namespace vcop::io {
namespace {

constexpr png_uint_32 transparency_chunk = 't' << 24 | 'R' << 16 | 'N' << 8 | 'S';

/// libpng's state for one file, with its longjmp turned into an exception.
class PngDecoder {
 public:
  PngDecoder(std::span<const std::uint8_t> file, std::string path) : rest_(file), path_(std::move(path)) {
    png = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, png_const_charp) {});
    if (png == nullptr) throw std::bad_alloc();
    info = png_create_info_struct(png);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_read_fn(png, &rest_, take_bytes);
  }
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;
  ~PngDecoder() { png_destroy_read_struct(&png, &info, nullptr); }

  PngRows read_header() {
    guard([&] {
      // A count of -1 skips every chunk but those that hold the pixels.
      png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
      png_read_info(png, info);
    });
    return {png_get_image_height(png, info), png_get_image_width(png, info),
            std::size_t{png_get_channels(png, info)} * png_get_bit_depth(png, info),
            png_get_interlace_type(png, info) != PNG_INTERLACE_NONE};
  }

  /// Reads each row of each pass to where `place(row, pitch)` says, with at least a byte to a sample.
  template <typename Place>
  void read_rows(const Place& place) {
    guard([&] {
      if (is_indexed()) {
        png_set_packing(png);
      } else if (png_get_bit_depth(png, info) < 8) {
        png_set_expand_gray_1_2_4_to_8(png);
      }
      const int passes = png_set_interlace_handling(png);
      png_read_update_info(png, info);
      for (int pass = 0; pass < passes; ++pass) {
        for (std::size_t row = 0; row < png_get_image_height(png, info); ++row) {
          png_read_row(png, place(row, png_get_rowbytes(png, info)), nullptr);
        }
      }
      png_read_end(png, nullptr);
    });
  }

  bool is_indexed() const { return png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE; }

  png_structp png = nullptr;
  png_infop info = nullptr;

 private:
  /// An error jumps out of `calls`, so it must hold nothing that has a destructor.
  template <typename Calls>
  void guard(const Calls& calls) {
    if (setjmp(png_jmpbuf(png)) != 0) reject_png(path_, message_.data());
    calls();
  }

  static void on_error(png_structp state, png_const_charp message) {
    auto& kept = static_cast<PngDecoder*>(png_get_error_ptr(state))->message_;
    std::snprintf(kept.data(), kept.size(), "%s", message);
    png_longjmp(state, 1);
  }

  static void take_bytes(png_structp state, png_bytep target, std::size_t count) {
    auto& rest = *static_cast<std::span<const std::uint8_t>*>(png_get_io_ptr(state));
    // Of the chunks that libpng drops if they are damaged, only tRNS changes the pixels.
    const bool is_needed = png_get_io_chunk_type(state) == transparency_chunk;
    png_set_crc_action(state, PNG_CRC_DEFAULT, is_needed ? PNG_CRC_ERROR_QUIT : PNG_CRC_DEFAULT);
    if (count > rest.size()) png_error(state, "it ends too early");
    std::memcpy(target, rest.data(), count);
    rest = rest.subspan(count);
  }

  std::span<const std::uint8_t> rest_;
  std::string path_;
  std::array<char, 200> message_{};
};

/// libpng would show an index past the palette as black, so the colours are looked up here.
struct Palette {
  std::span<const png_color> colours;
  std::span<const png_byte> alphas;  ///< may be shorter than `colours`

  static Palette of(const PngDecoder& decoder) {
    png_colorp colours = nullptr;
    png_bytep alphas = nullptr;
    int colour_count = 0;
    int alpha_count = 0;
    png_get_PLTE(decoder.png, decoder.info, &colours, &colour_count);
    png_get_tRNS(decoder.png, decoder.info, &alphas, &alpha_count, nullptr);
    return {{colours, static_cast<std::size_t>(colour_count)},
            {alphas, static_cast<std::size_t>(alpha_count)}};
  }

  std::size_t channels() const { return alphas.empty() ? 3 : 4; }

  void require_colours(std::span<const std::uint8_t> indices, const std::string& path) const {
    const auto stray =
        std::ranges::find_if(indices, [this](std::size_t index) { return index >= colours.size(); });
    if (stray == indices.end()) return;
    reject_png(path, fmt::format("it uses colour {} of a palette of {}", *stray, colours.size()));
  }

  /// Works from the end, where the colours do not overwrite indices that are still needed.
  void expand(FileBytes& pixels, const std::string& path) const {
    require_colours(pixels, path);
    const std::size_t count = pixels.size();
    pixels.resize(count * channels());
    for (std::size_t pixel = count; pixel-- > 0;) {
      const std::size_t index = pixels[pixel];
      const std::array<png_byte, 4> rgba{colours[index].red, colours[index].green, colours[index].blue,
                                         index < alphas.size() ? alphas[index] : png_byte{0xFF}};
      std::memcpy(&pixels[pixel * channels()], rgba.data(), channels());
    }
  }
};

void require_enough_png(const PngRows& rows, std::size_t file_size, const std::string& path) {
  constexpr std::size_t best_deflate_ratio = 1032;
  if (rows.bytes_for(rows.width) * rows.height / best_deflate_ratio <= file_size) return;
  reject_data({path},
              fmt::format("the header claims {} x {} pixels, which a PNG file of {} bytes cannot hold",
                          rows.width, rows.height, file_size));
}

/// Decodes an indexed image into one row, to find a stray index before the image takes any memory.
void require_png_colours(std::span<const std::uint8_t> file, const Palette& palette,
                         const std::string& path) {
  PngDecoder decoder(file, path);
  FileBytes indices(decoder.read_header().width);
  decoder.read_rows([&](std::size_t /*row*/, std::size_t /*pitch*/) {
    palette.require_colours(indices, path);
    return indices.data();
  });
  palette.require_colours(indices, path);
}

/// A colour key makes the pixels of one colour transparent. An image that has such a pixel gains alpha.
Array with_colour_key(Array image, const PngDecoder& decoder, ImageLayout layout, int depth) {
  png_color_16p key = nullptr;
  if (png_get_tRNS(decoder.png, decoder.info, nullptr, nullptr, &key) == 0 || layout.channels % 2 == 0) {
    return image;
  }
  const std::int64_t opaque = max_of(image.type());
  const std::int64_t stretch = opaque / ((1 << depth) - 1);
  const std::array<std::int64_t, 3> colour{layout.channels == 1 ? key->gray * stretch : key->red, key->green,
                                           key->blue};
  const std::size_t channels = layout.channels;
  const std::size_t pixels = image.size() / channels;
  const auto is_keyed = [&](std::size_t pixel) {
    for (std::size_t channel = 0; channel < channels; ++channel) {
      if (image.get(pixel * channels + channel) != colour[channel]) return false;
    }
    return true;
  };
  std::size_t first = 0;
  while (first < pixels && !is_keyed(first)) ++first;
  if (first == pixels) return image;
  ++layout.channels;
  Array result(image.type(), layout.shape());
  for (std::size_t pixel = 0, to = 0; pixel < pixels; ++pixel) {
    for (std::size_t channel = 0; channel < channels; ++channel) {
      result.set(to++, image.get(pixel * channels + channel));
    }
    result.set(to++, is_keyed(pixel) ? 0 : opaque);
  }
  return result;
}

FileBytes read_png_samples(PngDecoder& decoder, std::size_t size) {
  FileBytes samples;
  samples.reserve(size);
  decoder.read_rows([&](std::size_t row, std::size_t pitch) {
    samples.resize(std::max(samples.size(), (row + 1) * pitch));
    return &samples[row * pitch];
  });
  return samples;
}

}  // namespace

Data read_png(FileBytes bytes, const std::string& path) {  // NOLINT(performance-unnecessary-value-param)
  if (!base::as_text(bytes).starts_with(png_signature)) {
    reject_data({path}, "this is not a PNG file", {"renaming a file does not convert it; export it as PNG"});
  }
  PngDecoder decoder(bytes, path);
  const PngRows rows = decoder.read_header();
  const int depth = png_get_bit_depth(decoder.png, decoder.info);
  const bool indexed = decoder.is_indexed();
  const Palette palette = indexed ? Palette::of(decoder) : Palette{};
  const base::ElementType type = depth == 16 ? base::ElementType::U16 : base::ElementType::U8;
  const ImageLayout layout{static_cast<std::int64_t>(rows.height), static_cast<std::int64_t>(rows.width),
                           static_cast<std::int64_t>(indexed ? palette.channels() : rows.pixel_bits / depth)};
  const std::size_t size = decoded_size(type, layout.shape(), path);
  require_enough_png(rows, bytes.size(), path);
  constexpr std::size_t cheap_size = 16 << 20;
  if (size > cheap_size) {
    require_intact_png(bytes, rows, path);
    if (indexed) require_png_colours(bytes, palette, path);
  }

  FileBytes samples = read_png_samples(decoder, size);
  if (indexed) palette.expand(samples, path);
  Array image(type, layout.shape(), std::move(samples));
  swap_bytes(image);
  return {indexed ? std::move(image) : with_colour_key(std::move(image), decoder, layout, depth),
          {path},
          Data::Kind::Image};
}

}  // namespace vcop::io
