#include "io/stream/y4m.hpp"

#include <algorithm>
#include <charconv>

#include <boost/tokenizer.hpp>
#include <fmt/format.h>

#include "base/text.hpp"
#include "io/formats.hpp"

namespace vcop::io {
namespace {

constexpr std::string_view y4m_magic = "YUV4MPEG2 ";

/// Returns 0 unless it is a positive number.
int positive_number(std::string_view text) {
  int value = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), value).ptr;
  return end == text.data() + text.size() ? std::max(value, 0) : 0;
}

/// The bits of a sample in a colour space such as 420jpeg, 420p10 or mono16; 0 if it is unknown.
int depth_of(std::string_view colour_space, const PixelFormat& format) {
  if (format.tag.empty() || !colour_space.starts_with(format.tag)) return 0;
  const std::string_view rest = colour_space.substr(format.tag.size());
  if (rest.empty() || rest == "jpeg" || rest == "mpeg2" || rest == "paldv") return 8;
  const int depth = positive_number(rest.substr(rest.starts_with('p') ? 1 : 0));
  return depth >= 8 && depth <= 16 ? depth : 0;
}

}  // namespace

Y4mHeader Y4mHeader::parse(std::string_view line, const std::string& path) {
  if (!line.starts_with(y4m_magic)) {
    reject_data(
        {path},
        line.empty() ? "the stream is empty" : "this is not a Y4M stream, which starts with YUV4MPEG2",
        {"ffmpeg makes one: ffmpeg -i FILE -f yuv4mpegpipe -"});
  }
  Y4mHeader header{.timing = ""};
  const std::string tags(line.substr(y4m_magic.size()));
  for (const std::string& tag :
       boost::tokenizer<boost::char_separator<char>>(tags, boost::char_separator<char>(" \r"))) {
    const std::string value = tag.substr(1);
    if (tag[0] == 'W') header.layout.width = positive_number(value);
    if (tag[0] == 'H') header.layout.height = positive_number(value);
    if (tag[0] == 'C') header.colour_space = value;
    // Mixed interlacing would need a tag on each picture.
    if (tag[0] == 'F' || tag[0] == 'A' || (tag[0] == 'I' && tag != "Im")) header.timing += " " + tag;
    if (tag.starts_with("XCOLORRANGE=")) header.range = " " + tag;
  }
  if (header.layout.width == 0 || header.layout.height == 0) {
    reject_data({path}, "the Y4M header is damaged: it needs a width and a height above 0");
  }
  for (const PixelFormat& format : pixel_formats()) {
    const int depth = depth_of(header.colour_space, format);
    if (depth == 0) continue;
    header.layout.format = &format;
    header.layout.type = depth > 8 ? base::ElementType::U16 : base::ElementType::U8;
    return header;
  }
  reject_data({path},
              fmt::format("the Y4M colour space '{}' is not grey, 4:2:0, 4:2:2, 4:4:4 or 4:1:1",
                          base::printable(header.colour_space.substr(0, 24))),
              {"convert it with ffmpeg's -pix_fmt yuv420p"});
}

Y4mHeader Y4mHeader::with(const PictureLayout& other) const {
  Y4mHeader header = *this;
  header.layout = other;
  const bool is_grey = other.format->across == 0;
  if (is_grey) header.range.clear();
  if (other.format == layout.format && other.type == layout.type) return header;
  header.colour_space = other.format->tag;
  if (other.type == base::ElementType::U16) {
    header.colour_space += is_grey ? "16" : "p16";
  } else if (header.colour_space == "420") {
    header.colour_space += "jpeg";
  }
  return header;
}

std::string Y4mHeader::line() const {
  return fmt::format("{}W{} H{}{} C{}{}\n", y4m_magic, layout.width, layout.height, timing, colour_space,
                     range);
}

int Y4mHeader::neutral() const { return 1 << (std::max(depth_of(colour_space, *layout.format), 8) - 1); }

}  // namespace vcop::io
