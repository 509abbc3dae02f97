#include "io/output.hpp"

#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <system_error>
#include <utility>
#include <vector>

#include <sys/stat.h>
#include <unistd.h>

#include "base/error.hpp"
#include "io/file_descriptor.hpp"

namespace vcop::io {
namespace {

namespace fs = std::filesystem;

/// The names of the temporary files, where a signal handler can take them. Slots are used again, and never
/// freed.
struct Slots {
  std::array<std::atomic<const std::string*>, 1024> names{};
  Slots* older = nullptr;
};
std::atomic<Slots*> newest_slots;

std::atomic<const std::string*>& register_temporary(const std::string* name) {
  for (Slots* slots = newest_slots;;) {
    for (std::size_t n = 0; slots != nullptr && n < slots->names.size(); ++n) {
      if (const std::string* none = nullptr; slots->names[n].compare_exchange_strong(none, name)) {
        return slots->names[n];
      }
    }
    slots = new Slots{.older = newest_slots};
    while (!newest_slots.compare_exchange_weak(slots->older, slots)) {
    }
  }
}

bool names_a_descriptor(const fs::path& path) {
  return (path.parent_path() == "/proc/self/fd" || path.parent_path() == "/dev/fd") && path.has_filename() &&
         path.filename() != "." && path.filename() != "..";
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

}  // namespace

std::optional<int> descriptor_named(const std::string& path) {
  const fs::path target = follow_links(path);
  const std::string name = target.filename();
  int number = 0;
  const bool is_number = std::from_chars(name.data(), name.data() + name.size(), number).ec == std::errc();
  return is_number && names_a_descriptor(target) ? std::optional(number) : std::nullopt;
}

OutputFile::OutputFile(std::string path, std::optional<Purpose> may_replace)
    : path_(std::move(path)), may_replace_(may_replace) {
  if (path_.empty() || path_.find('\0') != std::string::npos) fail(ENOENT);
  require_unread();
  const fs::path target = follow_links(path_);
  struct stat old{};
  const bool exists = ::stat(path_.c_str(), &old) == 0;
  if (exists ? ::access(path_.c_str(), W_OK) != 0 && !names_a_descriptor(target)
             : errno != ENOENT || names_a_descriptor(target)) {
    fail(errno);
  }

  if (exists && (!S_ISREG(old.st_mode) || names_a_descriptor(target))) {
    // Sharing the descriptor keeps its place in a file that the shell opened.
    file_.reset(names_a_descriptor(target) ? ::fdopen(::dup(std::stoi(target.filename())), "w")
                                           : std::fopen(path_.c_str(), "we"));
    if (!file_) fail(errno);
    widen_pipe(::fileno(file_.get()));
    return;
  }

  std::error_code error;
  const fs::path folder = fs::canonical(target.has_parent_path() ? target.parent_path() : ".", error);
  if (error) fail(error.value(), "its folder must exist");
  target_ = folder / target.filename();
  std::random_device random;
  temporary_.reset(new std::string(folder / fmt::format(".vcop-{:08x}{:08x}.tmp", random(), random())));
  temporary_.get_deleter().slot = &register_temporary(temporary_.get());
  file_.reset(std::fopen(temporary_->c_str(), "wxe"));
  if (const int cause = errno; !file_) fail(cause, "an output starts as a new file in the same folder");
  // A file system that has no permissions may refuse this, and loses nothing by it.
  if (exists) ::fchmod(::fileno(file_.get()), old.st_mode & 0777);
}

void OutputFile::Remove::operator()(const std::string* name) const {
  ::unlink(name->c_str());
  if (const std::string* expected = name; slot != nullptr) slot->compare_exchange_strong(expected, nullptr);
  delete name;
}

void OutputFile::write(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) != 1) fail(errno);
}

void OutputFile::rewrite_start(std::string_view bytes) {
  if (std::fseek(file_.get(), 0, SEEK_SET) != 0) fail(errno);
  write(bytes);
}

void OutputFile::flush() {
  if (is_direct() && std::fflush(file_.get()) != 0) fail(errno);
}

std::string OutputFile::identity() const {
  struct stat status{};
  if (!is_direct() || ::fstat(::fileno(file_.get()), &status) != 0) return target_;
  if (!S_ISCHR(status.st_mode)) return fmt::format("inode {} of {}", status.st_ino, status.st_dev);
  const std::optional<int> descriptor = descriptor_named(path_);
  return descriptor ? fmt::format("descriptor {}", *descriptor) : "";
}

void OutputFile::commit() {
  complete();
  rename();
}

void OutputFile::require_unread() const {
  if (was_read(path_, may_replace_)) {
    base::fail("usage", {}, "an output would replace {}, which the run reads", path_);
  }
}

void OutputFile::complete() {
  require_unread();
  if (!file_) return;
  if (std::fflush(file_.get()) != 0 || (temporary_ && ::fsync(::fileno(file_.get())) != 0)) fail(errno);
  if (std::fclose(file_.release()) != 0) fail(errno);
}

void OutputFile::rename() {
  if (temporary_ && std::rename(temporary_->c_str(), target_.c_str()) != 0) {
    const int cause = errno;
    fail(cause, cause == EBUSY || cause == EXDEV
                    ? "an output takes its place by a rename, which cannot replace a file that is mounted by "
                      "itself; mount its folder instead"
                    : "an output takes its place by a rename, which was refused");
  }
  temporary_.reset();
}

void OutputFile::fail(int error_number, const std::string& note) const {
  throw base::Error("cannot-write", {path_},
                    "cannot write the file: " + std::generic_category().message(error_number),
                    std::vector<base::Remark>(note.empty() ? 0 : 1, note));
}

OutputFile& OutputSet::open(const std::string& path, std::optional<Purpose> may_replace) {
  return add(OutputFile(path, may_replace), true);
}

OutputFile& OutputSet::open_unshared(const std::string& path, std::optional<Purpose> may_replace) {
  return add(OutputFile(path, may_replace), false);
}

OutputFile& OutputSet::add(OutputFile file, bool may_share) {
  may_share = may_share && file.is_direct();
  const auto [other, is_new] = targets_.emplace(file.identity(), may_share);
  if (!is_new && !other->first.empty() && !(may_share && other->second)) {
    throw base::Error(
        "cannot-write", {file.path()},
        file.is_direct() ? "two outputs go here, and would be mixed" : "two outputs name this file",
        {file.is_direct() ? "save one of them to a file" : "give each its own"});
  }
  return files_.emplace_back(std::move(file));
}

void OutputSet::require_unread() const {
  for (const OutputFile& file : files_) file.require_unread();
}

void OutputSet::commit() {
  std::deque<OutputFile> files = std::exchange(files_, {});
  targets_.clear();
  for (OutputFile& file : files) file.complete();
  for (OutputFile& file : files) file.rename();
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void remove_temporary_files() noexcept {
  for (Slots* slots = newest_slots; slots != nullptr; slots = slots->older) {
    for (auto& slot : slots->names) {
      if (const std::string* name = slot.exchange(nullptr)) ::unlink(name->c_str());
    }
  }
}

}  // namespace vcop::io
