#include "io/output.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <system_error>
#include <vector>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include "base/error.hpp"
#include "io/number.hpp"

namespace vcop::io {
namespace {

namespace fs = std::filesystem;

constexpr mode_t new_file_mode = 0666;  // less the umask
constexpr std::size_t write_buffer_size = 1 << 16;

/// Holds back Ctrl-C and its like for the moment in which a temporary file has a name.
class SignalsHeld {
 public:
  SignalsHeld() {
    sigset_t held;
    sigemptyset(&held);
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) sigaddset(&held, number);
    pthread_sigmask(SIG_BLOCK, &held, &before_);
  }
  SignalsHeld(const SignalsHeld&) = delete;
  SignalsHeld& operator=(const SignalsHeld&) = delete;
  ~SignalsHeld() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

bool names_a_descriptor(const fs::path& path) {
  return path.parent_path() == "/proc/self/fd" || path.parent_path() == "/dev/fd";
}

/// Unlike weakly_canonical, this follows a link to a file that does not exist yet.
fs::path follow_links(fs::path path) {
  constexpr int max_links = 40;
  std::error_code error;
  for (int links = 0; links < max_links && !names_a_descriptor(path) && fs::is_symlink(path, error);
       ++links) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

/// Calls `create` with unused names beside `target`, until it succeeds or fails for another reason.
/// Returns the name, or an empty one with errno set.
template <typename Create>
std::string create_beside(const fs::path& target, const Create& create) {
  for (int attempt = 0;; ++attempt) {
    std::string name = target.parent_path() / fmt::format(".vcop-{}-{}.tmp", ::getpid(), attempt);
    if (create(name.c_str())) return name;
    if (errno != EEXIST) return {};
  }
}

Descriptor create_new(const char* name) {
  return Descriptor(::open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, new_file_mode));
}

bool write_all(const Descriptor& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(file.get(), bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(count);
  }
  return true;
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  if (path_.empty() || path_.find('\0') != std::string::npos) fail(ENOENT);
  const fs::path target = follow_links(path_);
  struct stat status{};
  const bool exists = ::stat(path_.c_str(), &status) == 0;
  if (!exists && (errno != ENOENT || names_a_descriptor(target))) fail(errno);
  if (names_a_descriptor(target)) {
    // Sharing the descriptor keeps its place in a file that the shell opened.
    descriptor_ = Descriptor(::dup(static_cast<int>(parse_number(target.filename().string()).value)));
  } else if (exists && !S_ISREG(status.st_mode)) {
    descriptor_ = Descriptor(::open(path_.c_str(), O_WRONLY | O_CLOEXEC));
  } else {
    if (exists && ::access(path_.c_str(), W_OK) != 0) fail(errno);
    std::error_code error;
    const fs::path folder = fs::canonical(target.has_parent_path() ? target.parent_path() : ".", error);
    if (error) fail(error.value());
    target_ = folder / target.filename();
    open_unnamed();
  }
  if (!descriptor_) fail(errno);
}

void OutputFile::open_unnamed() {
  const fs::path folder = fs::path(target_).parent_path();
  descriptor_ = Descriptor(::open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, new_file_mode));
  if (descriptor_) return;
  // Not every file system has O_TMPFILE.
  const SignalsHeld held;
  const std::string name = create_beside(
      target_, [this](const char* candidate) { return bool{descriptor_ = create_new(candidate)}; });
  if (name.empty()) fail(errno);
  ::unlink(name.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (pending_.size() + bytes.size() > write_buffer_size) flush();
  if (bytes.size() <= write_buffer_size) {
    pending_ += bytes;
  } else if (!write_all(descriptor_, bytes)) {
    fail(errno);
  }
}

void OutputFile::flush() {
  if (!write_all(descriptor_, pending_)) fail(errno);
  pending_.clear();
}

void OutputFile::stage() {
  const std::string source = fmt::format("/proc/self/fd/{}", descriptor_.get());
  staged_ = create_beside(target_, [&source](const char* name) {
    return ::linkat(AT_FDCWD, source.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
  });
  if (staged_.empty()) copy_to_staged();
  // A file system that has no permissions may refuse this, and loses nothing by it.
  if (struct stat old{}; ::stat(target_.c_str(), &old) == 0) ::fchmod(descriptor_.get(), old.st_mode & 0777);
  if (!descriptor_.close()) fail(errno);
}

void OutputFile::copy_to_staged() {
  Descriptor copy;
  staged_ = create_beside(target_, [&copy](const char* name) { return bool{copy = create_new(name)}; });
  if (staged_.empty()) fail(errno);
  std::string piece(write_buffer_size, '\0');
  for (off_t at = 0; const ssize_t count = ::pread(descriptor_.get(), piece.data(), piece.size(), at);
       at += count) {
    if (count < 0 || !write_all(copy, {piece.data(), static_cast<std::size_t>(count)})) fail(errno);
  }
  descriptor_ = std::move(copy);
}

void OutputFile::commit() { commit_together(std::array{this}); }

void OutputFile::commit_together(std::span<OutputFile* const> files) {
  for (OutputFile* file : files) file->flush();
  const SignalsHeld held;
  try {
    for (OutputFile* file : files) {
      if (!file->target_.empty()) file->stage();
    }
    for (OutputFile* file : files) {
      if (!file->staged_.empty() && ::rename(file->staged_.c_str(), file->target_.c_str()) != 0) {
        file->fail(errno);
      }
      file->staged_.clear();
    }
  } catch (...) {
    for (const OutputFile* file : files) {
      if (!file->staged_.empty()) ::unlink(file->staged_.c_str());
    }
    throw;
  }
}

void OutputFile::fail(int error_number) const {
  std::vector<base::Remark> notes;
  if (error_number == ENOENT && !path_.empty()) notes.emplace_back("its folder must exist");
  throw base::Error("cannot-write", {path_},
                    "cannot write the file: " + std::generic_category().message(error_number), notes);
}

OutputFile& OutputSet::open(const std::string& path) {
  OutputFile file(path);
  for (const OutputFile& other : files_) {
    if (!file.target_.empty() && other.target_ == file.target_) {
      throw base::Error("cannot-write", {path}, "two outputs name this file", {"give each its own"});
    }
  }
  return files_.emplace_back(std::move(file));
}

void OutputSet::commit() {
  std::vector<OutputFile*> files;
  files.reserve(files_.size());
  for (OutputFile& file : files_) files.push_back(&file);
  OutputFile::commit_together(files);
  files_.clear();
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace vcop::io
