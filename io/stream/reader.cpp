#include "io/stream/reader.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <sys/stat.h>

#include "base/text.hpp"
#include "io/formats.hpp"
#include "io/npy.hpp"
#include "io/read_log.hpp"

namespace vcop::io {
namespace {

/// A file or standard input, read from its start to its end.
class SequentialFile {
 public:
  explicit SequentialFile(const std::string& name) : path(name == standard_stream ? "<stdin>" : name) {
    const bool is_standard = name == standard_stream;
    note_read(is_standard ? "/dev/stdin" : name);
    file_ = is_standard
                ? File(stdin, [](std::FILE*) { return 0; })
                : File(std::fopen(name.c_str(), "rbe"), [](std::FILE* file) { return std::fclose(file); });
    if (!file_) fail();
  }

  /// Reads `size` bytes, or all that are left. What a header only claims takes no memory.
  void read(FileBytes& bytes, std::size_t size) {
    constexpr std::size_t piece = 4 << 20;
    std::size_t filled = 0;
    do {
      bytes.resize(std::min(size, std::max(bytes.size(), filled + piece)));
      if (filled < bytes.size()) filled += std::fread(&bytes[filled], 1, bytes.size() - filled, file_.get());
    } while (filled == bytes.size() && filled < size);
    if (std::ferror(file_.get()) != 0) fail();
    bytes.resize(filled);
  }

  /// With its line feed, if that comes soon enough for a header.
  std::string read_line() {
    std::string line;
    for (int c = 0; c != '\n' && line.size() < 4096 && (c = std::getc(file_.get())) != EOF;) {
      line += static_cast<char>(c);
    }
    if (std::ferror(file_.get()) != 0) fail();
    return line;
  }

  /// Of a regular file.
  std::optional<std::int64_t> bytes_left() const {
    struct stat status{};
    if (::fstat(::fileno(file_.get()), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return status.st_size - ::ftello(file_.get());
  }

  const std::string path;

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  [[noreturn]] void fail() const {
    base::fail("cannot-read", {path}, "cannot read the file: {}", std::generic_category().message(errno));
  }

  File file_{nullptr, nullptr};
};

[[noreturn]] void reject_cut_item(const std::string& path, std::int64_t item, std::size_t found,
                                  std::size_t size, std::string_view unit,
                                  std::vector<base::Remark> notes = {}) {
  reject_data({path}, fmt::format("item {} is cut off: it has {} of its {} {}", item, found, size, unit),
              std::move(notes));
}

constexpr const char* cut_by_buffer = "an item has the size of its buffer, so check the program's dimensions";

/// Items of one size, one after another.
class FileReader : public StreamReader {
 public:
  explicit FileReader(const std::string& path) : file_(path) {}

  std::optional<std::int64_t> count() const override { return count_; }

 protected:
  void set_item_size(std::size_t size, std::size_t framing = 0) {
    size_ = size;
    if (const auto left = file_.bytes_left()) count_ = *left / static_cast<std::int64_t>(size + framing);
  }

  bool read_item(bool may_end, std::vector<base::Remark> notes = {}) {
    file_.read(bytes_, size_);
    if (bytes_.empty() && may_end) return false;
    if (bytes_.size() < size_) {
      reject_cut_item(file_.path, items_, bytes_.size(), size_, "bytes", std::move(notes));
    }
    ++items_;
    return true;
  }

  SequentialFile file_;
  FileBytes bytes_;
  std::size_t size_ = 0;
  std::int64_t items_ = 0;  ///< that have been read
  std::optional<std::int64_t> count_;
};

class Y4mReader : public FileReader {
 public:
  explicit Y4mReader(const std::string& path) : FileReader(path) {
    const std::string line = file_.read_line();
    header_ = Y4mHeader::parse(line.substr(0, line.find('\n')), file_.path);
    if (!line.ends_with('\n')) reject_data({file_.path}, "the Y4M header is damaged: its line does not end");
    set_item_size(header_.layout.bytes(file_.path), marker.size());
  }

  bool advance() override {
    const std::string line = file_.read_line();
    if (line.empty()) return false;
    if (line == marker || (line.starts_with("FRAME ") && line.ends_with('\n'))) return read_item(false);
    if (marker.starts_with(line)) reject_cut_item(file_.path, items_, 0, size_, "bytes");
    reject_data({file_.path},
                fmt::format("the Y4M stream is damaged: item {} does not start with FRAME", items_));
  }

  Data item(Plane plane) const override { return header_.layout.extract(bytes_, plane, file_.path); }
  StreamTraits traits() const override { return {.y4m = header_}; }

 private:
  static constexpr std::string_view marker = "FRAME\n";

  Y4mHeader header_;
};

class RawReader : public FileReader {
 public:
  RawReader(const std::string& path, const PixelFormat* format) : FileReader(path), layout_{format} {}

  bool needs_buffer() const override { return size_ == 0; }

  void cut_for(base::ElementType type, const base::Shape& shape, Plane plane) override {
    if (layout_.format == nullptr) return set_item_size(decoded_size(type, shape, file_.path));
    layout_ = PictureLayout::around(*layout_.format, plane, base::ElementType::U8, shape, file_.path);
    set_item_size(layout_.bytes(file_.path));
  }

  bool advance() override { return read_item(true, {cut_by_buffer}); }

  Data item(Plane plane) const override {
    if (layout_.format != nullptr) return layout_.extract(bytes_, plane, file_.path);
    return {{base::ElementType::U8, {std::ssize(bytes_)}, bytes_}, {file_.path}, Data::Kind::Raw};
  }

 private:
  PictureLayout layout_;
};

class NpyReader : public FileReader {
 public:
  explicit NpyReader(const std::string& path) : FileReader(path), layout_(read_header()) {
    if (layout_.fortran_order && layout_.shape.size() > 1) {
      reject_data({file_.path}, "the array is in Fortran order, so its items do not follow one another",
                  {"save numpy.ascontiguousarray(array)"});
    }
    length_ = layout_.shape.front();
    layout_.shape.erase(layout_.shape.begin());
    size_ = decoded_size(layout_.type, layout_.shape, file_.path);
  }

  bool needs_buffer() const override { return layout_.shape.empty(); }

  void cut_for(base::ElementType /*type*/, const base::Shape& shape, Plane /*plane*/) override {
    const std::int64_t each = base::element_count(shape);
    if (length_ % each != 0) {
      reject_cut_item(file_.path, length_ / each, length_ % each, each, "values", {cut_by_buffer});
    }
    length_ /= each;
    layout_.shape = shape;
    size_ = decoded_size(layout_.type, shape, file_.path);
  }

  bool advance() override {
    if (items_ < length_) return read_item(false);
    if (!file_.read_line().empty()) {
      reject_data({file_.path}, "more bytes follow the array than its header claims");
    }
    return false;
  }

  Data item(Plane /*plane*/) const override { return {layout_.decode(bytes_, file_.path), {file_.path}}; }
  std::optional<std::int64_t> count() const override { return length_; }

 private:
  NpyLayout read_header() {
    file_.read(bytes_, NpyLayout::prefix_size);
    std::string header(base::as_text(bytes_));
    file_.read(bytes_, NpyLayout::header_size(header, file_.path) - header.size());
    return NpyLayout::parse(header.append(base::as_text(bytes_)), file_.path);
  }

  NpyLayout layout_;
  std::int64_t length_ = 0;
};

class NumberedReader : public StreamReader {
 public:
  explicit NumberedReader(const StreamName& name) : name_(*name.numbered) {
    const std::vector<std::int64_t> numbers = name_.find_numbers();
    if (numbers.empty()) base::fail("cannot-read", {name.path}, "no file has such a name, with any number");
    const auto gap = std::ranges::adjacent_find(numbers, [](auto one, auto next) { return one + 1 != next; });
    if (gap != numbers.end()) {
      base::fail("cannot-read", {path_of(name_.with(*gap + 1))}, "this file is missing, though {} follows it",
                 path_of(name_.with(gap[1])));
    }
    for (const std::int64_t number : numbers) note_read(path_of(name_.with(number)));
    first_ = numbers.front();
    count_ = std::ssize(numbers);
  }

  bool advance() override { return ++index_ < count_; }
  Data item(Plane /*plane*/) const override { return read_data(name_.with(first_ + index_)); }
  std::optional<std::int64_t> count() const override { return count_; }
  StreamTraits traits() const override { return {.first_number = first_}; }

 private:
  NumberedName name_;
  std::int64_t first_ = 0;
  std::int64_t count_ = 0;
  std::int64_t index_ = -1;
};

class ArrayReader : public StreamReader {
 public:
  explicit ArrayReader(Data data) : whole_(std::exchange(data.array, {})), blank_(std::move(data)) {
    const base::Shape& shape = whole_.shape();
    if (blank_.kind == Data::Kind::Image) {
      shape_ = shape;
    } else if (blank_.kind == Data::Kind::Shaped && blank_.sample_rate == 0) {
      shape_.assign(shape.begin() + 1, shape.end());
    }
  }

  bool needs_buffer() const override { return shape_.empty(); }

  void cut_for(base::ElementType type, const base::Shape& shape, Plane /*plane*/) override {
    shape_ = shape;
    const base::Shape& found = whole_.shape();
    if (blank_.kind == Data::Kind::Words) {
      shape_ = {base::element_count(shape) * size_of(type)};
      whole_ = {base::ElementType::U8,
                {std::ssize(whole_.bytes())},
                {whole_.bytes().begin(), whole_.bytes().end()}};
    } else if (blank_.sample_rate != 0 && found.size() == 2 && found[1] != shape.back()) {
      base::fail("shape-mismatch", blank_.origin, "the sound has {} channels, but its buffer's shape is {}",
                 found[1], base::format_shape(shape));
    }
  }

  bool advance() override {
    const std::size_t left = whole_.size() - ++index_ * each();
    if (left > 0 && left < each()) {
      reject_cut_item(blank_.origin.file, index_, left, each(), "values", {cut_by_buffer});
    }
    return left > 0;
  }

  Data item(Plane /*plane*/) const override {
    const std::size_t size = each() * size_of(whole_.type());
    const std::span bytes = whole_.bytes().subspan(index_ * size, size);
    Data data = blank_;
    data.array = {whole_.type(), shape_, {bytes.begin(), bytes.end()}};
    return data;
  }

  std::optional<std::int64_t> count() const override {
    return whole_.size() / std::max<std::size_t>(each(), 1);
  }
  StreamTraits traits() const override { return {.sample_rate = blank_.sample_rate}; }

 private:
  std::size_t each() const { return base::element_count(shape_); }

  Array whole_;
  Data blank_;  ///< all but the array
  base::Shape shape_;
  std::int64_t index_ = -1;
};

}  // namespace

std::unique_ptr<StreamReader> open_stream(const StreamName& name, const PixelFormat* pixel_format) {
  name.check(pixel_format);
  if (name.numbered) return std::make_unique<NumberedReader>(name);
  if (name.format == "y4m") return std::make_unique<Y4mReader>(name.path);
  if (name.format == "npy") return std::make_unique<NpyReader>(name.path);
  if (layout_of(name.name) == FileLayout::Bytes) {
    return std::make_unique<RawReader>(name.path, name.has_pictures(pixel_format) ? pixel_format : nullptr);
  }
  return open_stream(read_data(name.path == standard_stream ? "/dev/stdin:" + name.format : name.name));
}

std::unique_ptr<StreamReader> open_stream(Data data) {
  return std::make_unique<ArrayReader>(std::move(data));
}

}  // namespace vcop::io
