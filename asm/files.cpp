#include "asm/files.hpp"

#include <filesystem>
#include <stdexcept>

#include "asm/limits.hpp"
#include "base/words.hpp"

namespace vcop::assembler {
namespace {

[[noreturn]] void fail_to_find(std::string_view name, const std::vector<std::string>& paths,
                               base::Span span) {
  throw base::Error{"include",
                    span,
                    fmt::format("cannot find the file {}", base::quote(name)),
                    {{fmt::format("there is no {}", base::listed(paths, "or")),
                      base::Remedy{base::Remedy::Kind::AddIncludeFolder}}}};
}

}  // namespace

const StatementIndex& Files::add(const base::SourceFile& file) {
  const int number = static_cast<int>(source_.files.size());
  bytes_ += file.text().size();
  if (bytes_ > max_source_bytes || file.line_count() > max_lines) {
    // The error needs only the file's name, so its text is not copied.
    source_.files.emplace_back(file.name(), "");
    if (bytes_ <= max_source_bytes) {
      base::fail(base::limit_error, base::Span{number, max_lines + 1, 1},
                 "the file has more than a million lines");
    }
    base::fail(base::limit_error, base::Span{number, 1, 1}, "the source has {} bytes, and the limit is 16 MB",
               bytes_);
  }
  source_.files.push_back(file);
  const StatementIndex& index = indexes_.emplace_back(source_.files.back(), number);
  by_path_[file.name()] = &index;
  return index;
}

std::string Files::beside(base::Span span, std::string_view name) const {
  const std::string_view path = source_.files[span.file].name();
  return std::filesystem::path(path.substr(0, path.rfind('/') + 1)) / name;
}

std::vector<std::string> Files::candidates(std::string_view name, base::Span span) const {
  std::vector<std::string> paths{beside(span, name)};
  if (!name.starts_with('/')) {
    for (const std::string& folder : options_.include_folders) {
      paths.push_back(std::filesystem::path(folder) / name);
    }
  }
  return paths;
}

const StatementIndex& Files::include(std::string_view name, base::Span span) {
  const std::vector<std::string> paths = candidates(name, span);
  for (const std::string& path : paths) {
    if (const StatementIndex* index = open(path, span)) return *index;
  }
  fail_to_find(name, paths, span);
}

base::SourceFile Files::read(std::string_view name, base::Span span) {
  const std::vector<std::string> paths = candidates(name, span);
  if (source_.files.size() >= max_files) {
    base::fail(base::limit_error, span, "the source has more than {} files", max_files);
  }
  for (const std::string& path : paths) {
    if (std::optional<std::string> text = text_of(path, span)) return {path, std::move(*text)};
  }
  fail_to_find(name, paths, span);
}

std::optional<std::string> Files::text_of(const std::string& path, base::Span span) const try {
  return options_.read_source ? options_.read_source(path) : std::nullopt;
} catch (const base::Error& error) {
  base::fail("include", span, "{}", error.what());
}

const StatementIndex* Files::open(const std::string& path, base::Span span) {
  if (const auto known = by_path_.find(path); known != by_path_.end()) return known->second;
  if (indexes_.size() == max_files) {
    base::fail(base::limit_error, span, "the source has more than {} files", max_files);
  }
  std::optional<std::string> text = text_of(path, span);
  if (!text) return by_path_[path] = nullptr;
  if (bytes_ + text->size() > max_source_bytes) {
    base::fail(base::limit_error, span, "with this file the source has {} bytes, and the limit is 16 MB",
               bytes_ + text->size());
  }
  return &add(base::SourceFile(path, std::move(*text)));
}

}  // namespace vcop::assembler
