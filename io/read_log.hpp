// The record of the files that a command has read, which no output may replace.
//
// Whatever opens a file to read it calls note_read(), and OutputFile asks was_read(). Both use the log that a
// ReadLog::Scope has given their thread. With none, as in the libraries, nothing is recorded or refused.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>

namespace vcop::io {

/// Why a file is read.
enum class Purpose : std::uint8_t {
  Source,  ///< a program, an included file, a table, a script or a test file
  Input,   ///< to fill a buffer
  Golden,  ///< to compare a buffer with
};

void note_read(const std::string& path);
/// Whether this file has been read, under any name, for any purpose but `except`.
bool was_read(const std::string& path, std::optional<Purpose> except = std::nullopt);

/// Threads may share one.
class ReadLog {
 public:
  /// Sets this thread's log, or the purpose of its reads, while it lives.
  class Scope {
   public:
    explicit Scope(ReadLog* log);
    explicit Scope(Purpose purpose);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    ReadLog* outer_log_;
    Purpose outer_purpose_;
  };

  /// This thread's, or null.
  static ReadLog* current();

 private:
  friend void note_read(const std::string& path);
  friend bool was_read(const std::string& path, std::optional<Purpose> except);

  std::mutex mutex_;
  /// By device and inode.
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::set<std::pair<std::string, Purpose>>> reads_;
};

}  // namespace vcop::io
