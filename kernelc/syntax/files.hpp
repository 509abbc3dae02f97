// The files of one compilation: finding them, reading each once, and adding them to the Source.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "base/source.hpp"
#include "kernelc/compile.hpp"

namespace vcop::kernelc {

/// An index into base::Source::files.
using FileIndex = std::int32_t;

class Files {
 public:
  Files(const Options& options, base::Source& source) : options_(options), source_(source) {}

  FileIndex add(const base::SourceFile& file);
  /// The file for an `#include` of `header`, which is in its quotes or angle brackets, in the file `from`.
  /// None if there is nothing to read: after `#pragma once`, or for our own empty <vcop.h>.
  std::optional<FileIndex> include(std::string_view header, FileIndex from, base::Span directive);
  void include_only_once(FileIndex file) { only_once_.insert(file); }

 private:
  std::optional<FileIndex> open(const std::string& path, base::Span directive);

  const Options& options_;
  base::Source& source_;
  std::size_t bytes_ = 0;
  std::map<std::string, std::optional<FileIndex>> by_path_;
  std::set<FileIndex> only_once_;
};

}  // namespace vcop::kernelc
