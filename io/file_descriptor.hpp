// Open files that close themselves.
#pragma once

#include <utility>

#include <fcntl.h>
#include <unistd.h>

namespace vcop::io {

/// Owns a file descriptor. It is false if the call that should have opened one failed.
class FileDescriptor {
 public:
  explicit FileDescriptor(int number = -1) : number_(number) {}
  FileDescriptor(FileDescriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~FileDescriptor() {
    if (number_ >= 0) ::close(number_);
  }

  explicit operator bool() const { return number_ >= 0; }
  int get() const { return number_; }
  /// A network file system may report a failed write only here.
  bool close() { return ::close(std::exchange(number_, -1)) == 0; }

 private:
  int number_;
};

/// Gives a pipe room for much of a picture, so that its ends take turns less often. It does nothing to a
/// file.
inline void widen_pipe(int descriptor) { ::fcntl(descriptor, F_SETPIPE_SZ, 1 << 20); }

}  // namespace vcop::io
