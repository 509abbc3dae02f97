#include "io/input.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/file_descriptor.hpp"
#include "io/read_log.hpp"

namespace vcop::io {
namespace {

[[noreturn]] void reject_read(const std::string& path, int error_number) {
  throw base::Error("cannot-read", {path},
                    "cannot read the file: " + std::generic_category().message(error_number));
}

[[noreturn]] void reject_file_size(const std::string& path, std::size_t limit) {
  const std::string shown = limit % (1 << 30) == 0   ? fmt::format("{} GB", limit >> 30)
                            : limit % (1 << 20) == 0 ? fmt::format("{} MB", limit >> 20)
                                                     : fmt::format("{} bytes", limit);
  throw base::Error("too-large", {path}, "the file passes the limit of " + shown);
}

}  // namespace

std::vector<std::uint8_t> read_bytes(const std::string& path, std::size_t max_bytes) {
  if (path.find('\0') != std::string::npos) reject_read(path, ENOENT);
  const FileDescriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (!file || ::fstat(file.get(), &status) != 0) reject_read(path, errno);
  note_read(path);
  // A device such as /dev/zero never ends, and is not worth a gigabyte to find that out.
  if (S_ISCHR(status.st_mode)) max_bytes = std::min(max_bytes, std::size_t{16} << 20);
  const std::size_t size = S_ISREG(status.st_mode) ? status.st_size : 0;
  if (size > max_bytes) reject_file_size(path, max_bytes);

  constexpr std::size_t growth = 1 << 16;
  std::vector<std::uint8_t> bytes(size + 1);  // the spare byte lets a read find the end
  std::size_t filled = 0;
  while (true) {
    if (filled == bytes.size()) bytes.resize(filled + growth);
    const ssize_t count = ::read(file.get(), &bytes[filled], bytes.size() - filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) reject_read(path, errno);
    if (count > 0) filled += count;
    if (filled > max_bytes) reject_file_size(path, max_bytes);
  }
  bytes.resize(filled);
  return bytes;
}

std::string read_text(const std::string& path, std::size_t max_bytes) {
  return base::decode_text(read_bytes(path, max_bytes), path);
}

}  // namespace vcop::io
