#include "io/stream/reader.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"
#include "io/formats.hpp"
#include "io/npy.hpp"
#include "io/read_log.hpp"
#include "io/stream/sequential_file.hpp"
#include "io/wav.hpp"

namespace vcop::io {
namespace {

PendingData already_decoded(Data data) {
  return [kept = std::move(data)]() mutable { return std::move(kept); };
}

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
      reject_cut_item(file_.path(), items_, bytes_.size(), size_, "bytes", std::move(notes));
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
    header_ = Y4mHeader::parse(line.substr(0, line.find('\n')), file_.path());
    if (!line.ends_with('\n'))
      reject_data({file_.path()}, "the Y4M header is damaged: its line does not end");
    set_item_size(header_.layout.bytes(file_.path()), marker.size());
  }

  bool advance() override {
    const std::string line = file_.read_line();
    if (line.empty()) return false;
    if (line == marker || (line.starts_with("FRAME ") && line.ends_with('\n'))) return read_item(false);
    if (marker.starts_with(line)) reject_cut_item(file_.path(), items_, 0, size_, "bytes");
    reject_data({file_.path()},
                fmt::format("the Y4M stream is damaged: item {} does not start with FRAME", items_));
  }

  PendingData item(Plane plane) const override {
    return already_decoded(header_.layout.extract(bytes_, plane, file_.path()));
  }
  StreamTraits traits() const override { return {header_, header_.layout.format}; }

 private:
  static constexpr std::string_view marker = "FRAME\n";

  Y4mHeader header_;
};

class RawReader : public FileReader {
 public:
  RawReader(const std::string& path, const PixelFormat* format) : FileReader(path), layout_{format} {}

  bool needs_buffer() const override { return size_ == 0; }

  void cut_for(base::ElementType type, const base::Shape& shape, Plane plane) override {
    if (layout_.format == nullptr) return set_item_size(decoded_size(type, shape, file_.path()));
    layout_ = PictureLayout::around(*layout_.format, plane, base::ElementType::U8, shape, file_.path());
    set_item_size(layout_.bytes(file_.path()));
  }

  bool advance() override { return read_item(true, {cut_by_buffer}); }

  PendingData item(Plane plane) const override {
    if (layout_.format != nullptr) return already_decoded(layout_.extract(bytes_, plane, file_.path()));
    return already_decoded(
        {{base::ElementType::U8, {std::ssize(bytes_)}, bytes_}, {file_.path()}, Data::Kind::Raw});
  }

  StreamTraits traits() const override { return {.pixel_format = layout_.format}; }

 private:
  PictureLayout layout_;
};

class NpyReader : public FileReader {
 public:
  explicit NpyReader(const std::string& path) : FileReader(path), layout_(read_header()) {
    if (layout_.fortran_order && layout_.shape.size() > 1) {
      reject_data({file_.path()}, "the array is in Fortran order, so its items do not follow one another",
                  {"save numpy.ascontiguousarray(array)"});
    }
    length_ = layout_.shape.front();
    layout_.shape.erase(layout_.shape.begin());
    size_ = decoded_size(layout_.type, layout_.shape, file_.path());
  }

  bool needs_buffer() const override { return layout_.shape.empty(); }

  void cut_for(base::ElementType /*type*/, const base::Shape& shape, Plane /*plane*/) override {
    const std::int64_t each = base::element_count(shape);
    if (length_ % each != 0) {
      reject_cut_item(file_.path(), length_ / each, length_ % each, each, "values", {cut_by_buffer});
    }
    length_ /= each;
    layout_.shape = shape;
    size_ = decoded_size(layout_.type, shape, file_.path());
  }

  bool advance() override {
    if (items_ < length_) return read_item(false);
    if (!file_.read_line().empty()) {
      reject_data({file_.path()}, "more bytes follow the array than its header claims");
    }
    return false;
  }

  PendingData item(Plane /*plane*/) const override {
    return already_decoded({layout_.decode(bytes_, file_.path()), {file_.path()}});
  }
  std::optional<std::int64_t> count() const override { return length_; }

 private:
  NpyLayout read_header() {
    file_.read(bytes_, NpyLayout::prefix_size);
    std::string header(base::as_text(bytes_));
    file_.read(bytes_, NpyLayout::header_size(header, file_.path()) - header.size());
    return NpyLayout::parse(header.append(base::as_text(bytes_)), file_.path());
  }

  NpyLayout layout_;
  std::int64_t length_ = 0;
};

class SoundReader : public StreamReader {
 public:
  explicit SoundReader(const std::string& path) : file_(path), decoder_(file_.descriptor(), file_.path()) {}

  bool needs_buffer() const override { return block_.size() == 0; }

  void cut_for(base::ElementType /*type*/, const base::Shape& shape, Plane /*plane*/) override {
    if (decoder_.channels() > 1 && decoder_.channels() != shape.back()) {
      base::fail("shape-mismatch", {file_.path()}, "the sound has {} channels, but its buffer's shape is {}",
                 decoder_.channels(), base::format_shape(shape));
    }
    block_ = {decoder_.type(), shape};
  }

  bool advance() override {
    const std::size_t found = decoder_.read(block_);
    if (found > 0 && found < block_.size()) {
      reject_cut_item(file_.path(), items_, found, block_.size(), "values", {cut_by_buffer});
    }
    ++items_;
    return found > 0;
  }

  PendingData item(Plane /*plane*/) const override {
    return already_decoded(
        {.array = block_, .origin = {file_.path()}, .sample_rate = decoder_.sample_rate()});
  }

  std::optional<std::int64_t> count() const override {
    const std::optional<std::int64_t> samples = decoder_.sample_count();
    if (!samples || needs_buffer()) return std::nullopt;
    return *samples / std::ssize(block_);
  }

 private:
  SequentialFile file_;
  WavDecoder decoder_;
  Array block_;
  std::int64_t items_ = 0;  ///< that have been read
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
  PendingData item(Plane /*plane*/) const override {
    return [name = name_.with(first_ + index_)] { return read_data(name); };
  }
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
    } else if (blank_.kind == Data::Kind::Shaped) {
      shape_.assign(shape.begin() + 1, shape.end());
    }
  }

  bool needs_buffer() const override { return shape_.empty(); }

  void cut_for(base::ElementType type, const base::Shape& shape, Plane /*plane*/) override {
    shape_ = shape;
    if (blank_.kind == Data::Kind::Words) {
      shape_ = {base::element_count(shape) * size_of(type)};
      whole_ = {base::ElementType::U8,
                {std::ssize(whole_.bytes())},
                {whole_.bytes().begin(), whole_.bytes().end()}};
    }
  }

  bool advance() override {
    const std::size_t left = whole_.size() - ++index_ * each();
    if (left > 0 && left < each()) {
      reject_cut_item(blank_.origin.file, index_, left, each(), "values", {cut_by_buffer});
    }
    return left > 0;
  }

  PendingData item(Plane /*plane*/) const override {
    const std::size_t size = each() * size_of(whole_.type());
    const std::span bytes = whole_.bytes().subspan(index_ * size, size);
    Data data = blank_;
    data.array = {whole_.type(), shape_, {bytes.begin(), bytes.end()}};
    return already_decoded(std::move(data));
  }

  std::optional<std::int64_t> count() const override {
    return whole_.size() / std::max<std::size_t>(each(), 1);
  }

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
  if (name.format == "wav") return std::make_unique<SoundReader>(name.path);
  if (layout_of(name.name) == FileLayout::Bytes) {
    return std::make_unique<RawReader>(name.path, name.has_pictures(pixel_format) ? pixel_format : nullptr);
  }
  return open_stream(read_data(name.path == standard_stream ? "/dev/stdin:" + name.format : name.name));
}

std::unique_ptr<StreamReader> open_stream(Data data) {
  return std::make_unique<ArrayReader>(std::move(data));
}

}  // namespace vcop::io
