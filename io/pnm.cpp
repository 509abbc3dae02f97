// Netpbm's PGM and PPM, binary and plain. Samples keep their values, whatever maximum the header gives.

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "base/text.hpp"
#include "io/formats.hpp"

namespace vcop::io {
namespace {

constexpr std::string_view pnm_blanks = " \t\r\n\v\f";

/// The numbers of a header, or of a plain image.
struct PnmNumbers {
  std::string_view rest;
  const std::string& path;

  void skip_comment() { rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size())); }

  bool at_end() {
    while (true) {
      rest.remove_prefix(std::min(rest.find_first_not_of(pnm_blanks), rest.size()));
      if (!rest.starts_with('#')) return rest.empty();
      skip_comment();
    }
  }

  std::int64_t next(std::string_view what, std::int64_t least, std::int64_t most) {
    if (at_end()) reject_data({path}, fmt::format("the file ends where {} should be", what));
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t\r\n\v\f#"));
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc{} || end != word.data() + word.size() || value < least || value > most) {
      reject_data({path}, fmt::format("{} is '{}', but must be a number from {} to {}", what,
                                      base::printable(word.substr(0, 24)), least, most));
    }
    rest.remove_prefix(word.size());
    return value;
  }
};

struct PnmHeader {
  ImageLayout layout;
  std::int64_t maximum = 0;

  base::ElementType type() const { return maximum > 0xFF ? base::ElementType::U16 : base::ElementType::U8; }
};

[[noreturn]] void reject_pnm_size(const PnmHeader& header, std::string_view found, const std::string& path) {
  reject_data({path}, fmt::format("the header claims {} x {} pixels, but {}", header.layout.width,
                                  header.layout.height, found));
}

/// Netpbm lets images follow one another, which is how ffmpeg's image2pipe writes a video.
void require_one_image(std::string_view rest, const std::string& path) {
  rest.remove_prefix(std::min(rest.find_first_not_of(pnm_blanks), rest.size()));
  if (rest.size() < 3 || rest[0] != 'P' || rest[1] < '1' || rest[1] > '7') return;
  reject_data({path}, "the file holds several images, one after another, and one is needed",
              {"split it into numbered files, as `ffmpeg -f image2pipe -i FILE f%03d.pgm` does; f%03d.pgm is "
               "then a stream"});
}

Array read_plain_samples(PnmNumbers& numbers, const PnmHeader& header) {
  const base::Shape shape = header.layout.shape();
  if (std::cmp_greater(base::element_count(shape), numbers.rest.size() / 2)) {
    reject_pnm_size(header, "the file is too short for them", numbers.path);
  }
  Array image(header.type(), shape);
  for (std::size_t index = 0; index < image.size(); ++index) {
    image.set(index, numbers.next("a sample", 0, header.maximum));
  }
  if (numbers.at_end()) return image;
  require_one_image(numbers.rest, numbers.path);
  reject_pnm_size(header, "more samples follow", numbers.path);
}

/// One blank ends the header. A writer in text mode makes it CR LF, as it did the one after the magic number.
std::size_t binary_samples_start(std::string_view file, PnmNumbers& numbers, std::size_t size) {
  if (numbers.rest.starts_with('#')) numbers.skip_comment();
  const bool crlf =
      file.substr(2, 2) == "\r\n" && numbers.rest.starts_with("\r\n") && numbers.rest.size() > size + 1;
  return std::min(file.size() - numbers.rest.size() + (crlf ? 2 : 1), file.size());
}

void require_pnm_maximum(const Array& image, std::int64_t maximum, const std::string& path) {
  const std::optional index = first_outside(image, {0, maximum});
  if (!index) return;
  reject_data({path}, fmt::format("the sample {} at {} is above the header's maximum of {}",
                                  image.get(*index), base::format_position(image.shape(), *index), maximum));
}

}  // namespace

Data read_pnm(FileBytes bytes, const std::string& path) {
  // Only a plain image, saved by a text editor, can start with a byte-order mark.
  const std::string decoded = !bytes.empty() && bytes[0] != 'P' ? base::decode_text(bytes, path) : "";
  const std::string_view file = decoded.empty() ? base::as_text(bytes) : decoded;
  const bool plain = file.starts_with("P2") || file.starts_with("P3");
  if (!plain && !base::as_text(bytes).starts_with("P5") && !base::as_text(bytes).starts_with("P6")) {
    reject_data({path}, "this is not a PGM or PPM file, which starts with P2, P3, P5 or P6");
  }
  PnmNumbers numbers{file.substr(2), path};
  PnmHeader header;
  header.layout.channels = file[1] == '3' || file[1] == '6' ? 3 : 1;
  header.layout.width = numbers.next("the width", 1, INT32_MAX);
  header.layout.height = numbers.next("the height", 1, INT32_MAX);
  header.maximum = numbers.next("the maximum", 1, 0xFFFF);
  const std::size_t size = decoded_size(header.type(), header.layout.shape(), path);
  if (plain) return {read_plain_samples(numbers, header), {path}, Data::Kind::Image};

  const std::size_t start = binary_samples_start(file, numbers, size);
  const std::size_t found = file.size() - start;
  if (found > size) require_one_image(file.substr(start + size), path);
  if (found < size || file.find_first_not_of("\r\n", start + size) != std::string_view::npos) {
    reject_pnm_size(header, fmt::format("{} bytes follow it instead of {}", found, size), path);
  }
  bytes.erase(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(start));
  bytes.resize(size);
  Array image(header.type(), header.layout.shape(), std::move(bytes));
  swap_bytes(image);
  require_pnm_maximum(image, header.maximum, path);
  return {std::move(image), {path}, Data::Kind::Image};
}

void write_pnm(const Array& array, const Destination& to) {
  const ImageLayout layout = *ImageLayout::of(array.shape());
  to.sink(fmt::format("P{}\n{} {}\n{}\n", layout.channels == 1 ? 5 : 6, layout.width, layout.height,
                      sample_size(array) == 1 ? 0xFF : 0xFFFF));
  for_each_image_band(array, to.path, to.sink);
}

}  // namespace vcop::io
