// PNG, through libpng. No gamma or colour transform is asked for, so samples arrive as they are stored.

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstring>
#include <exception>
#include <memory>

#include <fmt/format.h>
#include <png.h>
#include <zlib.h>

#include "base/text.hpp"
#include "io/formats.hpp"

namespace vcop::io {
namespace {

/// libpng's state for one file, with its longjmp turned into an exception.
class PngCodec {
 public:
  enum class Direction { Read, Write };

  PngCodec(Direction direction, std::string path) : direction_(direction), path_(std::move(path)) {
    const auto create = direction == Direction::Read ? png_create_read_struct : png_create_write_struct;
    png = create(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, png_const_charp) {});
    if (png == nullptr) throw std::bad_alloc();
    info = png_create_info_struct(png);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  }
  PngCodec(const PngCodec&) = delete;
  PngCodec& operator=(const PngCodec&) = delete;
  ~PngCodec() {
    if (direction_ == Direction::Read) {
      png_destroy_read_struct(&png, &info, nullptr);
    } else {
      png_destroy_write_struct(&png, &info);
    }
  }

  /// An error jumps out of `calls`, so it must hold nothing that has a destructor.
  template <typename Calls>
  void guard(const Calls& calls) {
    if (setjmp(png_jmpbuf(png)) != 0) fail();
    calls();
  }

  png_structp png = nullptr;
  png_infop info = nullptr;

 private:
  static void on_error(png_structp state, png_const_charp message) {
    auto& kept = static_cast<PngCodec*>(png_get_error_ptr(state))->message_;
    std::snprintf(kept.data(), kept.size(), "%s", message);
    png_longjmp(state, 1);
  }

  [[noreturn]] void fail() const {
    if (direction_ == Direction::Write) throw base::Error("cannot-write", {path_}, message_.data());
    reject_data({path_}, fmt::format("the PNG file is damaged: {}", message_.data()));
  }

  Direction direction_;
  std::string path_;
  std::array<char, 200> message_{};
};

void take_png_bytes(png_structp png, png_bytep target, std::size_t count) {
  auto& rest = *static_cast<std::span<const std::uint8_t>*>(png_get_io_ptr(png));
  if (count > rest.size()) png_error(png, "it ends too early");
  std::memcpy(target, rest.data(), count);
  rest = rest.subspan(count);
}

void keep_png_bytes(png_structp png, png_bytep source, std::size_t count) {
  try {
    static_cast<std::string*>(png_get_io_ptr(png))->append(base::as_text({source, count}));
    return;
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): a longjmp must not leave a handler
  }
  png_error(png, "out of memory");
}

/// libpng would show an index past the palette as black, so the colours are looked up here.
struct Palette {
  std::span<const png_color> colours;
  std::span<const png_byte> alphas;  ///< may be shorter than `colours`

  static Palette of(const PngCodec& codec) {
    png_colorp colours = nullptr;
    png_bytep alphas = nullptr;
    int colour_count = 0;
    int alpha_count = 0;
    png_get_PLTE(codec.png, codec.info, &colours, &colour_count);
    png_get_tRNS(codec.png, codec.info, &alphas, &alpha_count, nullptr);
    return {{colours, static_cast<std::size_t>(colour_count)},
            {alphas, static_cast<std::size_t>(alpha_count)}};
  }

  std::size_t channels() const { return alphas.empty() ? 3 : 4; }

  /// Works from the end, where the colours do not overwrite indices that are still needed.
  void expand(FileBytes& pixels, const std::string& path) const {
    const std::size_t count = pixels.size();
    pixels.resize(count * channels());
    for (std::size_t pixel = count; pixel-- > 0;) {
      const std::size_t index = pixels[pixel];
      if (index >= colours.size()) {
        reject_data({path}, fmt::format("the PNG file is damaged: it uses colour {} of a palette of {}",
                                        index, colours.size()));
      }
      const std::array<png_byte, 4> rgba{colours[index].red, colours[index].green, colours[index].blue,
                                         index < alphas.size() ? alphas[index] : png_byte{0xFF}};
      std::memcpy(&pixels[pixel * channels()], rgba.data(), channels());
    }
  }
};

void require_enough_png(const PngCodec& codec, const ImageLayout& layout, std::size_t file_size,
                        const std::string& path) {
  constexpr std::size_t best_deflate_ratio = 1032;
  if (png_get_rowbytes(codec.png, codec.info) * layout.height / best_deflate_ratio <= file_size) return;
  reject_data({path},
              fmt::format("the header claims {} x {} pixels, which a PNG file of {} bytes cannot hold",
                          layout.width, layout.height, file_size));
}

/// Inflates the pixels to nowhere, so that a large image that is damaged is refused before it takes any
/// memory.
void require_intact_png(std::span<const std::uint8_t> chunks, std::size_t least_size,
                        const std::string& path) {
  const auto damaged = [&path](std::string_view cause) {
    reject_data({path}, fmt::format("the PNG file is damaged: {}", cause));
  };
  z_stream stream{};
  if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, inflateEnd);
  FileBytes scratch(1 << 16);
  int status = Z_OK;
  for (std::string_view name; name != "IEND";) {
    // A chunk is its length, its name, its data, and a CRC of the last two.
    if (chunks.size() < 12 || png_get_uint_32(chunks.data()) > chunks.size() - 12) {
      damaged("it ends too early");
    }
    const std::span named = chunks.subspan(4, 4 + png_get_uint_32(chunks.data()));
    name = base::as_text(named.first(4));
    chunks = chunks.subspan(named.size() + 8);
    if (name != "IDAT" && name != "IEND") continue;
    if (crc32_z(0, named.data(), named.size()) != png_get_uint_32(named.data() + named.size())) {
      damaged("a CRC is wrong");
    }
    stream.next_in = const_cast<Bytef*>(named.data() + 4);
    stream.avail_in = static_cast<uInt>(named.size() - 4);
    while (status == Z_OK && stream.avail_in > 0) {
      stream.next_out = scratch.data();
      stream.avail_out = static_cast<uInt>(scratch.size());
      status = inflate(&stream, Z_NO_FLUSH);
    }
  }
  if (status != Z_STREAM_END || stream.total_out < least_size) damaged("it has too few pixels, or bad ones");
}

/// A colour key makes the pixels of one colour transparent. An image that has such a pixel gains alpha.
Array with_colour_key(Array image, const PngCodec& codec, ImageLayout layout, int depth) {
  png_color_16p key = nullptr;
  if (png_get_tRNS(codec.png, codec.info, nullptr, nullptr, &key) == 0 || layout.channels % 2 == 0) {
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

/// Appends row by row, so that a file that breaks off touches little memory.
void read_png_rows(PngCodec& codec, FileBytes& samples) {
  int passes = 1;
  codec.guard([&] {
    passes = png_set_interlace_handling(codec.png);
    png_read_update_info(codec.png, codec.info);
  });
  const std::size_t pitch = png_get_rowbytes(codec.png, codec.info);
  const std::size_t height = png_get_image_height(codec.png, codec.info);
  codec.guard([&] {
    for (int pass = 0; pass < passes; ++pass) {
      for (std::size_t row = 0; row < height; ++row) {
        if (pass == 0) samples.resize((row + 1) * pitch);
        png_read_row(codec.png, &samples[row * pitch], nullptr);
      }
    }
    png_read_end(codec.png, nullptr);
  });
}

}  // namespace

Data read_png(FileBytes bytes, const std::string& path) {
  constexpr std::size_t signature_size = 8;
  if (bytes.size() < signature_size || png_sig_cmp(bytes.data(), 0, signature_size) != 0) {
    reject_data({path}, "this is not a PNG file", {"renaming a file does not convert it; export it as PNG"});
  }
  std::span<const std::uint8_t> rest = bytes;
  PngCodec codec(PngCodec::Direction::Read, path);
  codec.guard([&] {
    png_set_read_fn(codec.png, &rest, take_png_bytes);
    // A count of -1 skips every chunk but those that hold the pixels.
    png_set_keep_unknown_chunks(codec.png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(codec.png, codec.info);
  });

  const bool indexed = png_get_color_type(codec.png, codec.info) == PNG_COLOR_TYPE_PALETTE;
  const Palette palette = indexed ? Palette::of(codec) : Palette{};
  const base::ElementType type =
      png_get_bit_depth(codec.png, codec.info) == 16 ? base::ElementType::U16 : base::ElementType::U8;
  const ImageLayout layout{
      png_get_image_height(codec.png, codec.info), png_get_image_width(codec.png, codec.info),
      static_cast<std::int64_t>(indexed ? palette.channels() : png_get_channels(codec.png, codec.info))};
  const std::size_t size = decoded_size(type, layout.shape(), path);
  require_enough_png(codec, layout, bytes.size(), path);
  constexpr std::size_t cheap_size = 16 << 20;
  if (size > cheap_size) {
    require_intact_png(std::span(bytes).subspan(signature_size),
                       png_get_rowbytes(codec.png, codec.info) * layout.height, path);
  }
  const int depth = png_get_bit_depth(codec.png, codec.info);

  codec.guard([&] {
    png_set_swap(codec.png);
    if (indexed) {
      png_set_packing(codec.png);
    } else if (depth < 8) {
      png_set_expand_gray_1_2_4_to_8(codec.png);
    }
  });
  FileBytes samples;
  samples.reserve(size);
  read_png_rows(codec, samples);
  if (indexed) palette.expand(samples, path);
  Array image(type, layout.shape(), std::move(samples));
  return {indexed ? std::move(image) : with_colour_key(std::move(image), codec, layout, depth),
          {path},
          Data::Kind::Image};
}

void write_png(const Array& array, const Destination& to) {
  constexpr std::array colour_types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                    PNG_COLOR_TYPE_RGB_ALPHA};
  const ImageLayout layout = *ImageLayout::of(array.shape());
  PngCodec codec(PngCodec::Direction::Write, to.path);
  // The sink may throw, so it is never called from inside libpng.
  std::string encoded;
  codec.guard([&] {
    png_set_write_fn(codec.png, &encoded, keep_png_bytes, [](png_structp) {});
    png_set_IHDR(codec.png, codec.info, layout.width, layout.height, 8 * sample_size(array),
                 colour_types[layout.channels - 1], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_write_info(codec.png, codec.info);
  });
  for_each_image_row(array, to.path, [&](std::string_view row) {
    codec.guard([&] { png_write_row(codec.png, base::as_bytes(row).data()); });
    to.sink(encoded);
    encoded.clear();
  });
  codec.guard([&] { png_write_end(codec.png, nullptr); });
  to.sink(encoded);
}

}  // namespace vcop::io
