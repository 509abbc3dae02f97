#include "io/read_log.hpp"

#include <algorithm>

#include <sys/stat.h>

namespace vcop::io {
namespace {

thread_local ReadLog* this_log = nullptr;
thread_local Purpose this_purpose = Purpose::Source;

/// None for what an output cannot destroy: a device, a pipe, or no file at all.
std::optional<std::pair<std::uint64_t, std::uint64_t>> file_identity(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

}  // namespace

void note_read(const std::string& path) {
  const auto identity = this_log != nullptr ? file_identity(path) : std::nullopt;
  if (!identity) return;
  const std::scoped_lock lock(this_log->mutex_);
  this_log->reads_[*identity].emplace(path, this_purpose);
}

bool was_read(const std::string& path, std::optional<Purpose> except) {
  const auto identity = this_log != nullptr ? file_identity(path) : std::nullopt;
  if (!identity) return false;
  const std::scoped_lock lock(this_log->mutex_);
  // A file that has been replaced since it was read may have left its inode to another.
  return std::ranges::any_of(this_log->reads_[*identity], [&](const auto& read) {
    return read.second != except && file_identity(read.first) == identity;
  });
}

ReadLog::Scope::Scope(ReadLog* log)
    : outer_log_(std::exchange(this_log, log)), outer_purpose_(this_purpose) {}

ReadLog::Scope::Scope(Purpose purpose)
    : outer_log_(this_log), outer_purpose_(std::exchange(this_purpose, purpose)) {}

ReadLog::Scope::~Scope() {
  this_log = outer_log_;
  this_purpose = outer_purpose_;
}

ReadLog* ReadLog::current() { return this_log; }

}  // namespace vcop::io
