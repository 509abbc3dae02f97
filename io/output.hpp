#pragma once

// Files that are written whole or not at all. Failures throw base::Error, named "cannot-write".

#include <deque>
#include <span>
#include <string>
#include <string_view>

#include "io/descriptor.hpp"

namespace vcop::io {

/// Until commit(), what is written goes to a file that has no name, so that neither an error nor a signal can
/// leave anything behind. A symbolic link is followed. A device or a pipe, such as /dev/stdout, is written
/// directly.
class OutputFile {
 public:
  /// Fails at once if the path cannot be written, so open outputs before a long run.
  explicit OutputFile(std::string path);

  const std::string& path() const { return path_; }
  void write(std::string_view bytes);
  void commit();

 private:
  friend class OutputSet;

  static void commit_together(std::span<OutputFile* const> files);
  void open_unnamed();
  void flush();
  /// Gives the contents a temporary name beside the target.
  void stage();
  void copy_to_staged();
  [[noreturn]] void fail(int error_number) const;

  std::string path_;
  std::string target_;  ///< the path with its links followed; empty for a device or a pipe
  std::string staged_;
  std::string pending_;
  Descriptor descriptor_;
};

/// The outputs of one run. None replaces an old file until all are complete.
class OutputSet {
 public:
  /// The reference lasts as long as the set. Two outputs may not be one file.
  OutputFile& open(const std::string& path);
  void commit();

 private:
  std::deque<OutputFile> files_;
};

void write_file(const std::string& path, std::string_view bytes);

}  // namespace vcop::io
