#include "io/stream/writer.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"
#include "io/formats.hpp"
#include "io/npy.hpp"

namespace vcop::io {
namespace {

class FileWriter : public StreamWriter {
 public:
  FileWriter(StreamTarget target, OutputSet& files)
      : target_(std::move(target)), file_(files.open(target_.name.output_path(), target_.may_replace)) {}

 protected:
  void encode(const Array& array) { write_data(file_, array, target_.name.name, target_.traits.sample_rate); }

  StreamTarget target_;
  OutputFile& file_;
};

/// Y4M, or a raw .yuv file. A plane that nothing gives is grey.
class PictureWriter : public FileWriter {
 public:
  using FileWriter::FileWriter;

  void write(std::vector<Array> item) override {
    if (picture_.size() == 0) start(item);
    const std::string& path = target_.name.path;
    for (std::size_t n = 0; n < item.size(); ++n) {
      const Plane plane = target_.planes[n];
      const base::Shape shape = layout_.shape_of(plane, path);
      if (plane == Plane::Uv && item[n].shape() == base::Shape{shape[0], shape[1] * 2}) {
        item[n].reshape(shape);
      }
      layout_.insert(fit({std::move(item[n]), {path}}, layout_.type, shape, "the picture's plane"), plane,
                     picture_.bytes());
    }
    if (is_y4m()) file_.write("FRAME\n");
    file_.write(base::as_text(picture_.bytes()));
  }

 private:
  bool is_y4m() const { return target_.name.format == "y4m"; }

  /// Y4M is grey if it has only luma. Chroma is 4:2:0, unless the sizes of the planes say otherwise.
  PictureLayout choose_layout(const std::vector<Array>& item) const {
    const std::vector<Plane>& planes = target_.planes;
    const std::size_t main = std::ranges::min_element(planes) - planes.begin();
    const std::size_t last = std::ranges::max_element(planes) - planes.begin();
    const std::string& path = target_.name.path;
    const auto around = [&](const PixelFormat& format) {
      return PictureLayout::around(format, planes[main], is_y4m() ? item[main].type() : base::ElementType::U8,
                                   item[main].shape(), path);
    };
    if (!is_y4m()) return around(*target_.pixel_format);
    if (planes[last] == Plane::Y) return around(*find_pixel_format("gray"));
    for (const PixelFormat& format : pixel_formats()) {
      if (format.tag.empty() || format.across == 0) continue;
      const PictureLayout layout = around(format);
      if (std::cmp_equal(base::element_count(layout.shape_of(planes[last], path)), item[last].size())) {
        return layout;
      }
    }
    return around(*find_pixel_format("yuv420p"));
  }

  void start(const std::vector<Array>& item) {
    layout_ = choose_layout(item);
    const Y4mHeader header = target_.traits.y4m.value_or(Y4mHeader{}).with(layout_);
    picture_ = Array(layout_.type,
                     {static_cast<std::int64_t>(layout_.bytes(target_.name.path)) / size_of(layout_.type)});
    const int neutral = header.neutral();
    for (std::size_t index = 0, size = picture_.size(); index < size; ++index) picture_.set(index, neutral);
    if (is_y4m()) file_.write(header.line());
  }

  PictureLayout layout_;
  Array picture_;
};

/// Raw bytes and text, whose items simply follow one another.
class AppendingWriter : public FileWriter {
 public:
  using FileWriter::FileWriter;

  void write(std::vector<Array> item) override { encode(item.front()); }
};

class NpyWriter : public FileWriter {
 public:
  NpyWriter(StreamTarget target, OutputSet& files) : FileWriter(std::move(target), files) {
    if (!file_.is_direct()) return;
    base::fail("cannot-write", {file_.path()},
               "a .npy file starts with its length, so a stream cannot go into a pipe as one");
  }

  void write(std::vector<Array> item) override {
    if (shape_.empty()) {
      type_ = item.front().type();
      shape_ = item.front().shape();
      // The header has room for any count, and is written again once that is known.
      shape_.insert(shape_.begin(), INT64_MAX);
      header_size_ = npy_header(type_, shape_).size();
      file_.write(std::string(header_size_, ' '));
      shape_.front() = 0;
    }
    if (item.front().shape() != base::Shape(shape_.begin() + 1, shape_.end())) {
      throw base::Error("cannot-write", {file_.path()},
                        "the items differ in shape, so one .npy file cannot hold them",
                        {"write numbered files, as in item%d.npy"});
    }
    ++shape_.front();
    file_.write(base::as_text(item.front().bytes()));
  }

  void finish() override { file_.rewrite_start(npy_header(type_, shape_, header_size_)); }

 private:
  base::ElementType type_ = base::ElementType::U8;
  base::Shape shape_;
  std::size_t header_size_ = 0;
};

/// Blocks of sound are joined along their first axis.
class SoundWriter : public FileWriter {
 public:
  using FileWriter::FileWriter;

  void write(std::vector<Array> item) override {
    const Array& block = item.front();
    check_format(target_.name.name, block.shape());
    const std::int64_t length = (shape_.empty() ? 0 : shape_.front()) + block.shape().front();
    type_ = block.type();
    shape_ = block.shape();
    shape_.front() = length;
    decoded_size(type_, shape_, target_.name.path);
    bytes_.insert(bytes_.end(), block.bytes().begin(), block.bytes().end());
  }

  void finish() override { encode({type_, shape_, std::move(bytes_)}); }

 private:
  base::ElementType type_ = base::ElementType::U8;
  base::Shape shape_;
  FileBytes bytes_;
};

class OneItemWriter : public FileWriter {
 public:
  using FileWriter::FileWriter;

  void write(std::vector<Array> item) override {
    if (std::exchange(is_written_, true)) {
      throw base::Error("unknown-format", {target_.name.path},
                        fmt::format("this file holds one {}, and the stream has more items",
                                    target_.is_list ? "list" : "array"),
                        {fmt::format("number the files, as in f%03d.{}", target_.name.format)});
    }
    encode(item.front());
  }

 private:
  bool is_written_ = false;
};

class NumberedWriter : public StreamWriter {
 public:
  NumberedWriter(StreamTarget target, OutputSet& files)
      : target_(std::move(target)), files_(files), number_(target_.traits.first_number.value_or(0)) {}

  void write(std::vector<Array> item) override {
    const std::string name = target_.name.numbered->with(number_++);
    OutputFile& file = files_.open(path_of(name), target_.may_replace);
    write_data(file, item.front(), name, target_.traits.sample_rate);
    file.complete();
  }

 private:
  StreamTarget target_;
  OutputSet& files_;
  std::int64_t number_;
};

}  // namespace

std::unique_ptr<StreamWriter> open_stream(const StreamTarget& target, OutputSet& files) {
  const StreamName& name = target.name;
  name.check(target.pixel_format);
  if (name.numbered) return std::make_unique<NumberedWriter>(target, files);
  if (name.has_pictures(target.pixel_format)) {
    if (target.is_list) {
      base::fail("shape-mismatch", {name.path},
                 "a list is no picture; save it as numbered files, such as f%03d.csv");
    }
    return std::make_unique<PictureWriter>(target, files);
  }
  const FileLayout layout = layout_of(name.name);
  if (target.is_list) return std::make_unique<OneItemWriter>(target, files);
  if (layout != FileLayout::Whole) return std::make_unique<AppendingWriter>(target, files);
  if (name.format == "npy") return std::make_unique<NpyWriter>(target, files);
  if (name.format == "wav") return std::make_unique<SoundWriter>(target, files);
  return std::make_unique<OneItemWriter>(target, files);
}

}  // namespace vcop::io
