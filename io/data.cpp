// The table of formats, and the choice of one by a file's name.

#include "io/data.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/format.h>

#include "base/text.hpp"
#include "io/formats.hpp"
#include "io/input.hpp"
#include "io/output.hpp"

namespace vcop::io {
namespace {

Data read_raw(FileBytes bytes, const std::string& path) {
  const base::Shape shape{std::ssize(bytes)};
  return {{base::ElementType::U8, shape, std::move(bytes)}, {path}, Data::Kind::Raw};
}

void write_raw(const Array& array, const Destination& to) { to.sink(base::as_text(array.bytes())); }

void write_columns(const Array& array, const Destination& to) { print_array(array, to.sink); }

Data read_one_picture(FileBytes /*bytes*/, const std::string& path) {  // NOLINT(performance-*)
  reject_data({path}, "a Y4M file is a stream of pictures, and one array is needed here");
}

void write_one_picture(const Array& /*array*/, const Destination& to) {
  base::fail("unknown-format", {to.path}, "a Y4M file is a stream of pictures, and one array is saved here");
}

template <std::int64_t channels>
bool holds_image(const base::Shape& shape) {
  const std::optional layout = ImageLayout::of(shape);
  return layout && (channels == 0 || channels == layout->channels);
}

bool holds_sound(const base::Shape& shape) {
  constexpr std::int64_t max_channels = 1024;  // libsndfile's limit
  return shape.size() == 1 || (shape.size() == 2 && shape[1] <= max_channels);
}

struct Format {
  std::string_view name;
  Data (*read)(FileBytes, const std::string&);
  void (*write)(const Array&, const Destination&);
  bool (*holds)(const base::Shape&) = nullptr;  ///< if it does not hold every shape
  std::string_view shapes{};
};

constexpr auto formats = std::to_array<Format>({
    {"png", read_png, write_png, holds_image<0>, "[height, width], with up to 4 channels"},
    {"pgm", read_pnm, write_pnm, holds_image<1>, "[height, width]"},
    {"ppm", read_pnm, write_pnm, holds_image<3>, "[height, width, 3]"},
    {"npy", read_npy, write_npy},
    {"csv", read_table, write_csv},
    {"tsv", read_table, write_tsv},
    {"txt", read_table, write_columns},
    {"dat", read_table, write_columns},
    {"h", read_c_array, write_c_array},
    {"c", read_c_array, write_c_array},
    {"wav", read_wav, write_wav, holds_sound, "[samples] or [samples, channels]"},
    {"bin", read_raw, write_raw},
    {"raw", read_raw, write_raw},
    {"yuv", read_raw, write_raw},
    {"pcm", read_raw, write_raw},
    {"y4m", read_one_picture, write_one_picture},
});

const Format* find_format(const std::string& name) {
  const auto* found = std::ranges::find(formats, format_name(name), &Format::name);
  return found == formats.end() ? nullptr : found;
}

const Format& format_of(const std::string& name) {
  if (const Format* format = find_format(name)) return *format;
  std::string known;
  for (const Format& format : formats) known += fmt::format(" .{}", format.name);
  throw base::Error("unknown-format", {name}, "the file's extension is not that of a data format",
                    {"the formats are" + known, fmt::format("name one after a colon, as in {}:csv", name)});
}

}  // namespace

std::string path_of(const std::string& name) {
  const std::size_t mark = name.find_last_of(".:");
  return find_format(name) != nullptr && name[mark] == ':' ? name.substr(0, mark) : name;
}

std::string format_name(const std::string& name) {
  const std::size_t mark = name.find_last_of(".:");
  std::string format = mark == std::string::npos ? "" : name.substr(mark + 1);
  std::ranges::transform(format, format.begin(), [](unsigned char c) { return std::tolower(c); });
  return format;
}

FileLayout layout_of(const std::string& name) {
  const Format& format = format_of(name);
  return format.read == read_raw     ? FileLayout::Bytes
         : format.read == read_table ? FileLayout::Lines
                                     : FileLayout::Whole;
}

Data read_data(const std::string& name) {
  const Format& format = format_of(name);
  const std::string path = path_of(name);
  return format.read(read_bytes(path, max_data_bytes), path);
}

Data decode_data(std::span<const std::uint8_t> bytes, const std::string& name) {
  return format_of(name).read({bytes.begin(), bytes.end()}, path_of(name));
}

void check_format(const std::string& name, const base::Shape& shape) {
  const Format& format = format_of(name);
  if (format.write == write_one_picture) write_one_picture({}, {path_of(name)});
  if (format.holds == nullptr || format.holds(shape)) return;
  throw base::Error(
      "shape-mismatch", {path_of(name)},
      fmt::format("a .{} file holds {}, not {}", format.name, format.shapes, base::format_shape(shape)),
      {"save it as .npy, which holds any shape"});
}

void encode_data(const Array& array, const std::string& name, const Sink& sink, int sample_rate) {
  check_format(name, array.shape());
  format_of(name).write(array, {path_of(name), sink, sample_rate});
}

std::string encode_data(const Array& array, const std::string& name, int sample_rate) {
  std::string bytes;
  encode_data(array, name, [&bytes](std::string_view piece) { bytes += piece; }, sample_rate);
  return bytes;
}

void write_data(OutputFile& file, const Array& array, const std::string& name, int sample_rate) {
  encode_data(array, name, [&file](std::string_view bytes) { file.write(bytes); }, sample_rate);
}

void write_data(const std::string& name, const Array& array, int sample_rate) {
  OutputFile file(path_of(name));
  write_data(file, array, name, sample_rate);
  file.commit();
}

}  // namespace vcop::io
