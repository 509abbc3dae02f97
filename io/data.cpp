// Chooses a file's format by its extension.

#include "io/data.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/core.h>

#include "base/text.hpp"
#include "io/formats.hpp"
#include "io/input.hpp"
#include "io/output.hpp"

namespace vcop::io {
namespace {

Array read_raw(FileBytes bytes, const std::string& /*path*/) {
  const base::Shape shape{std::ssize(bytes)};
  return {base::ElementType::U8, shape, std::move(bytes)};
}

void write_raw(const Array& array, const std::string& /*path*/, const Sink& sink) {
  sink(base::as_text(array.bytes()));
}

void write_columns(const Array& array, const std::string& /*path*/, const Sink& sink) {
  print_array(array, sink);
}

struct Format {
  std::string_view extension;
  Data::Kind kind;
  Array (*read)(FileBytes, const std::string&);
  void (*write)(const Array&, const std::string&, const Sink&);
  int channels = 0;  ///< of an image format that has only one choice
};

constexpr std::array<Format, 9> formats{{
    {".png", Data::Kind::Image, read_png, write_png},
    {".pgm", Data::Kind::Image, read_pnm, write_pnm, 1},
    {".ppm", Data::Kind::Image, read_pnm, write_pnm, 3},
    {".npy", Data::Kind::Shaped, read_npy, write_npy},
    {".csv", Data::Kind::Text, read_csv, write_csv},
    {".txt", Data::Kind::Text, read_csv, write_columns},
    {".bin", Data::Kind::Raw, read_raw, write_raw},
    {".raw", Data::Kind::Raw, read_raw, write_raw},
    {".yuv", Data::Kind::Raw, read_raw, write_raw},
}};

const Format& format_of(const std::string& path) {
  std::string lower = path;
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  std::string known;
  for (const Format& format : formats) {
    if (lower.ends_with(format.extension)) return format;
    known += fmt::format(" {}", format.extension);
  }
  throw base::Error("unknown-format", {path}, "the file's extension is not that of a data format",
                    {"the formats are" + known});
}

}  // namespace

Data read_data(const std::string& path) {
  const Format& format = format_of(path);
  return {format.read(read_bytes(path, max_data_bytes), path), {path}, format.kind};
}

Data decode_data(std::span<const std::uint8_t> bytes, const std::string& path) {
  const Format& format = format_of(path);
  return {format.read({bytes.begin(), bytes.end()}, path), {path}, format.kind};
}

void check_format(const std::string& path, const base::Shape& shape) {
  const Format& format = format_of(path);
  if (format.kind != Data::Kind::Image) return;
  const std::optional layout = ImageLayout::of(shape);
  if (layout && (format.channels == 0 || format.channels == layout->channels)) return;
  const char* held = format.channels == 1   ? "[height, width]"
                     : format.channels == 3 ? "[height, width, 3]"
                                            : "[height, width], with up to 4 channels";
  throw base::Error(
      "shape-mismatch", {path},
      fmt::format("a {} file holds {}, not {}", format.extension, held, base::format_shape(shape)),
      {"save it as .npy, which holds any shape"});
}

void write_data(OutputFile& file, const Array& array) {
  check_format(file.path(), array.shape());
  format_of(file.path()).write(array, file.path(), [&file](std::string_view bytes) { file.write(bytes); });
}

void write_data(const std::string& path, const Array& array) {
  OutputFile file(path);
  write_data(file, array);
  file.commit();
}

}  // namespace vcop::io
