#include "io/stream/sequential_file.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>

#include "io/read_log.hpp"
#include "io/stream/name.hpp"

namespace vcop::io {

SequentialFile::SequentialFile(const std::string& name)
    : path_(name == standard_stream ? "<stdin>" : name), buffer_(16 << 10) {
  const bool is_standard = name == standard_stream;
  note_read(is_standard ? "/dev/stdin" : name);
  file_ = FileDescriptor(is_standard ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                     : ::open(name.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file_) fail();
  widen_pipe(file_.get());
}

std::size_t SequentialFile::read_some(std::span<std::uint8_t> target) {
  if (unread_.empty()) {
    const bool is_direct = target.size() >= buffer_.size();
    const std::span into = is_direct ? target : std::span(buffer_);
    ssize_t count = 0;
    while ((count = ::read(file_.get(), into.data(), into.size())) < 0) {
      if (errno != EINTR) fail();
    }
    if (is_direct) return count;
    unread_ = into.first(count);
  }
  const std::size_t count = std::min(target.size(), unread_.size());
  std::copy_n(unread_.begin(), count, target.begin());
  unread_ = unread_.subspan(count);
  return count;
}

void SequentialFile::read(FileBytes& bytes, std::size_t size) {
  constexpr std::size_t piece = 4 << 20;
  std::size_t filled = 0;
  while (filled < size) {
    if (filled >= bytes.size() || bytes.size() > size) bytes.resize(std::min(size, filled + piece));
    const std::size_t count = read_some(std::span(bytes).subspan(filled));
    if (count == 0) break;
    filled += count;
  }
  bytes.resize(filled);
}

std::string SequentialFile::read_line() {
  std::string line;
  for (std::uint8_t c = 0; c != '\n' && line.size() < 4096 && read_some({&c, 1}) > 0;) {
    line += static_cast<char>(c);
  }
  return line;
}

std::optional<std::int64_t> SequentialFile::bytes_left() const {
  struct stat status{};
  if (::fstat(file_.get(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return status.st_size - ::lseek(file_.get(), 0, SEEK_CUR) + std::ssize(unread_);
}

void SequentialFile::fail() const {
  base::fail("cannot-read", {path_}, "cannot read the file: {}", std::generic_category().message(errno));
}

}  // namespace vcop::io
