// Files that are written whole or not at all. Failures throw base::Error.
#pragma once

#include <atomic>
#include <cstdio>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/read_log.hpp"

namespace vcop::io {

/// The number of the open file that a path such as /dev/stdout stands for.
std::optional<int> descriptor_named(const std::string& path);

/// What is written goes to a temporary file beside the target, which commit() flushes to disk and renames. A
/// symbolic link is followed. A device or a pipe, such as /dev/stdout, is written directly.
class OutputFile {
 public:
  /// Fails at once if the path cannot be written, so open outputs before a long run. It never replaces a file
  /// in the ReadLog, unless that was read only for the purpose `may_replace`.
  explicit OutputFile(std::string path, std::optional<Purpose> may_replace = std::nullopt);

  const std::string& path() const { return path_; }
  void write(std::string_view bytes);
  /// Whether it is a device or a pipe.
  bool is_direct() const { return target_.empty(); }
  /// Writes over the first bytes, as the last write to a file that is not direct.
  void rewrite_start(std::string_view bytes);
  /// Hands on what has been written to a device or a pipe, whose reader may be waiting for it.
  void flush();
  /// Closes the file, which is all of commit() that can run out of room.
  void complete();
  void commit();

 private:
  friend class OutputSet;

  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };
  struct Remove {
    std::atomic<const std::string*>* slot;
    void operator()(const std::string* name) const;
  };

  /// The same for any name of a file or a pipe. It is empty for a device such as /dev/null, which mixes
  /// nothing.
  std::string identity() const;
  void require_unread() const;
  void rename();
  [[noreturn]] void fail(int error_number, const std::string& note = {}) const;

  std::string path_;
  std::optional<Purpose> may_replace_;
  std::string target_;  ///< the path with its links followed; empty for a device or a pipe
  std::unique_ptr<const std::string, Remove> temporary_;
  std::unique_ptr<std::FILE, Close> file_;
};

/// The outputs of one run. None replaces an old file until all are complete.
class OutputSet {
 public:
  /// The reference lasts until commit(). Two outputs may not be one file. They may go into one pipe, where
  /// each must be flushed before the next is written.
  OutputFile& open(const std::string& path, std::optional<Purpose> may_replace = std::nullopt);
  /// For an output that needs a pipe to itself, as a stream does.
  OutputFile& open_unshared(const std::string& path, std::optional<Purpose> may_replace = std::nullopt);
  /// Fails now, as commit() would, if an output has been read since it was opened.
  void require_unread() const;
  void commit();

 private:
  OutputFile& add(OutputFile file, bool may_share);

  std::deque<OutputFile> files_;
  std::map<std::string, bool>
      targets_;  ///< by OutputFile::identity(): whether another output may go there too
};

void write_file(const std::string& path, std::string_view bytes);

/// For the handler of a signal that ends the process.
void remove_temporary_files() noexcept;

}  // namespace vcop::io
