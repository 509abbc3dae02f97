#include "io/stream/name.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>

#include <fmt/format.h>
#include <unistd.h>

#include "io/output.hpp"

namespace vcop::io {

std::optional<NumberedName> NumberedName::parse(const std::string& name) {
  const std::size_t percent = name.rfind('%');
  if (percent == std::string::npos || name.find('/', percent) != std::string::npos) return std::nullopt;
  const std::size_t end = name.find_first_not_of("0123456789", percent + 1);
  // "%20d" is more likely a space in an address than a width.
  const bool has_width = end == percent + 3 && name[percent + 1] == '0';
  if (end == std::string::npos || name[end] != 'd' || (end != percent + 1 && !has_width)) return std::nullopt;
  return NumberedName{name.substr(0, percent), has_width ? name[percent + 2] - '0' : 0, name.substr(end + 1)};
}

std::string NumberedName::with(std::int64_t number) const {
  return fmt::format("{}{:0{}}{}", before, number, std::max(digits, 1), after);
}

std::vector<std::int64_t> NumberedName::find_numbers() const {
  const std::string folder = before.substr(0, before.rfind('/') + 1);
  std::vector<std::int64_t> numbers;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, absent)) {
    const std::string path = folder + entry.path().filename().string();
    if (!path.starts_with(before)) continue;
    // What follows the number may start with a digit too.
    const std::size_t end = path.size() - std::min(path_of(after).size(), path.size() - before.size());
    std::int64_t number = -1;
    std::from_chars(path.data() + before.size(), path.data() + end, number);
    if (number >= 0 && path_of(with(number)) == path) numbers.push_back(number);
  }
  std::ranges::sort(numbers);
  return numbers;
}

StreamName::StreamName(const std::string& text) : name(text) {
  if (const std::size_t colon = text.rfind(':'); colon != std::string::npos) {
    plane = find_plane(std::string_view(text).substr(colon + 1));
    if (plane) name.resize(colon);
  }
  path = path_of(name);
  format = name == standard_stream ? "y4m" : format_name(name);
  std::error_code absent;
  if (!std::filesystem::exists(path, absent)) numbered = NumberedName::parse(name);
}

bool StreamName::is_pipe() const {
  std::error_code absent;
  return is_standard_input() || std::filesystem::is_other(path, absent);
}

bool StreamName::is_standard_input() const {
  return path == standard_stream || descriptor_named(path) == STDIN_FILENO;
}

void StreamName::check(const PixelFormat* pixel_format) const {
  if (numbered && has_pictures(pixel_format)) {
    base::fail("unknown-format", {path},
               "numbered files hold one array each, so they cannot be YUV pictures");
  }
  if (!plane || has_pictures(pixel_format)) return;
  base::fail("unknown-format", {path}, "only Y4M, and a .yuv file whose pixel format is named, have planes");
}

std::vector<std::string> StreamName::files() const {
  if (!numbered) return {path};
  std::vector<std::string> paths;
  for (const std::int64_t number : numbered->find_numbers()) paths.push_back(path_of(numbered->with(number)));
  return paths;
}

}  // namespace vcop::io
