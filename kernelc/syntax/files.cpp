#include "kernelc/syntax/files.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/words.hpp"
#include "kernelc/syntax/limits.hpp"

namespace vcop::kernelc {

FileIndex Files::add(const base::SourceFile& file) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  const auto index = static_cast<FileIndex>(source_.files.size());
  bytes_ += file.text().size();
  if (bytes_ > max_source_bytes) {
    // The error needs only the file's name, so its text is not copied.
    source_.files.emplace_back(file.name(), "");
    base::fail(base::limit_error, base::Span{index, 1, 1}, "the source has {} bytes, and the limit is {} MB",
               bytes_, max_source_bytes >> 20);
  }
  if (file.text().starts_with(byte_order_mark)) {
    source_.files.emplace_back(file.name(), file.text().substr(byte_order_mark.size()));
  } else {
    source_.files.push_back(file);
  }
  by_path_[source_.files.back().name()] = index;
  return index;
}

std::optional<FileIndex> Files::include(std::string_view header, FileIndex from, base::Span directive) {
  const bool is_quoted = header.starts_with('"');
  const std::size_t close = header.find(is_quoted ? '"' : '>', 1);
  if (close == std::string_view::npos || close == 1) {
    base::fail("include", directive, "#include needs a file's name, in quotes or angle brackets");
  }
  std::string name(header.substr(1, close - 1));
  std::ranges::replace(name, '\\', '/');
  // The <vcop.h> that test benches use is C, and may well lie in an include folder.
  if (name == "vcop.h" || name == "vcop/vcop.h") return std::nullopt;

  std::vector<std::filesystem::path> folders(options_.include_folders.begin(),
                                             options_.include_folders.end());
  const std::filesystem::path beside = std::filesystem::path(source_.files[from].name()).parent_path();
  folders.insert(is_quoted ? folders.begin() : folders.end(), beside);
  std::vector<std::string> paths;
  for (const std::filesystem::path& folder : folders) {
    const std::optional<FileIndex> file = open(paths.emplace_back((folder / name).string()), directive);
    if (file) return only_once_.contains(*file) ? std::nullopt : file;
  }
  throw base::Error("include", directive, fmt::format("cannot find the file {}", base::quote(name)),
                    {{fmt::format("there is no {}", base::listed(paths, "or")),
                      base::Remedy{base::Remedy::Kind::AddIncludeFolder}}});
}

std::optional<FileIndex> Files::open(const std::string& path, base::Span directive) {
  const std::string key = std::filesystem::path(path).lexically_normal().string();
  if (const auto known = by_path_.find(key); known != by_path_.end()) return known->second;
  std::optional<std::string> text;
  try {
    if (options_.read_source) text = options_.read_source(path);
  } catch (const base::Error& error) {
    base::fail("include", directive, "{}", error.what());
  }
  if (!text) return by_path_[key] = std::nullopt;
  if (bytes_ + text->size() > max_source_bytes) {
    base::fail(base::limit_error, directive, "with this file the source has {} bytes, and the limit is {} MB",
               bytes_ + text->size(), max_source_bytes >> 20);
  }
  const FileIndex index = add(base::SourceFile(path, std::move(*text)));
  return by_path_[key] = index;
}

}  // namespace vcop::kernelc
