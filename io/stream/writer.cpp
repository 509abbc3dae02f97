#include "io/stream/writer.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/warning.hpp"
#include "base/words.hpp"
#include "io/elements.hpp"
#include "io/formats.hpp"
#include "io/npy.hpp"
#include "io/wav.hpp"

namespace vcop::io {
namespace {

class FileWriter : public StreamWriter {
 public:
  FileWriter(StreamTarget target, OutputSet& files)
      : target_(std::move(target)),
        file_(files.open_unshared(target_.name.output_path(), target_.may_replace)) {}

  PendingWrite prepare(std::int64_t /*index*/, std::vector<Array> item) override {
    return [this, arrays = std::move(item)]() mutable {
      append(std::move(arrays));
      file_.flush();
    };
  }

 protected:
  virtual void append(std::vector<Array> item) = 0;

  /// Nothing in a file says where an item ends, so it could not be read back if they differed.
  void require_one_shape(const Array& item) {
    if (item_shape_.empty()) item_shape_ = item.shape();
    if (item.shape() == item_shape_) return;
    throw base::Error(
        "cannot-write", {file_.path()},
        fmt::format("the items differ in shape, so one .{} file cannot hold them", target_.name.format),
        {"write numbered files, as in item%d.npy"});
  }

  void encode(const Array& array) { write_data(file_, array, target_.name.name, target_.traits.sample_rate); }

  StreamTarget target_;
  OutputFile& file_;
  base::Shape item_shape_;
};

/// Y4M, or a raw .yuv file. A plane that nothing gives is grey.
class PictureWriter : public FileWriter {
 public:
  using FileWriter::FileWriter;

  void append(std::vector<Array> item) override {
    if (layout_.format == nullptr) start(item);
    const std::string& path = target_.name.path;
    for (std::size_t n = 0; n < item.size(); ++n) {
      const Plane plane = target_.planes[n];
      const base::Shape shape = layout_.shape_of(plane, path);
      if (plane == Plane::Uv && item[n].shape() == base::Shape{shape[0], shape[1] * 2}) {
        item[n].reshape(shape);
      }
      Array samples = fit({std::move(item[n]), {path}}, layout_.type, shape, "the picture's plane");
      if (layout_.format->across == 0) {
        picture_ = std::move(samples);
      } else {
        layout_.insert(samples, plane, picture_.bytes());
      }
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
    visit_elements(picture_, [&]<class T>(std::span<T> samples) {
      std::ranges::fill(samples, static_cast<T>(header.neutral()));
    });
    if (is_y4m()) file_.write(header.line());
  }

  PictureLayout layout_;
  Array picture_;
};

/// Raw bytes and text, whose items simply follow one another.
class AppendingWriter : public FileWriter {
 public:
  using FileWriter::FileWriter;

  void append(std::vector<Array> item) override {
    require_one_shape(item.front());
    encode(item.front());
  }
};

class NpyWriter : public FileWriter {
 public:
  NpyWriter(StreamTarget target, OutputSet& files) : FileWriter(std::move(target), files) {
    if (!file_.is_direct()) return;
    base::fail("cannot-write", {file_.path()},
               "a .npy file starts with its length, so a stream cannot go into a pipe as one");
  }

  void append(std::vector<Array> item) override {
    require_one_shape(item.front());
    if (items_++ == 0) {
      type_ = item.front().type();
      // The header has room for any count, and is written again once that is known.
      file_.write(header(INT64_MAX));
    }
    file_.write(base::as_text(item.front().bytes()));
  }

  base::Diagnostics finish() override {
    file_.rewrite_start(header(items_, header(INT64_MAX).size()));
    return {};
  }

 private:
  std::string header(std::int64_t items, std::size_t least_size = 0) const {
    base::Shape shape = item_shape_;
    shape.insert(shape.begin(), items);
    return npy_header(type_, shape, least_size);
  }

  base::ElementType type_ = base::ElementType::U8;
  std::int64_t items_ = 0;
};

/// Blocks of sound are joined along their first axis.
class SoundWriter : public FileWriter {
 public:
  using FileWriter::FileWriter;

  void append(std::vector<Array> item) override {
    const Array& block = item.front();
    check_format(target_.name.name, block.shape());
    require_one_shape(block);
    if (header_.empty()) file_.write(wav_header(block, to_, std::nullopt));
    size_ += write_wav_samples(block, to_);
    header_ = wav_header(block, to_, file_.is_direct() ? std::nullopt : std::optional(size_));
  }

  base::Diagnostics finish() override {
    if (file_.is_direct()) return {};
    file_.write(std::string(size_ % 2, '\0'));
    file_.rewrite_start(header_);
    return {};
  }

 private:
  Destination to_{file_.path(), [this](std::string_view bytes) { file_.write(bytes); },
                  target_.traits.sample_rate};
  std::size_t size_ = 0;  ///< of the samples so far
  std::string header_;    ///< for them
};

class OneItemWriter : public FileWriter {
 public:
  using FileWriter::FileWriter;

  void append(std::vector<Array> item) override {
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
      : target_(std::move(target)),
        files_(files),
        first_(target_.traits.first_number.value_or(0)),
        end_(first_) {}

  PendingWrite prepare(std::int64_t index, std::vector<Array> item) override {
    const std::string name = target_.name.numbered->with(first_ + index);
    return [this, path = path_of(name), bytes = encode_data(item.front(), name, target_.traits.sample_rate)] {
      OutputFile& file = files_.open(path, target_.may_replace);
      file.write(bytes);
      file.complete();
      ++end_;
    };
  }

  base::Diagnostics finish() override {
    const NumberedName& name = *target_.name.numbered;
    std::vector<std::int64_t> others = name.find_numbers();
    std::erase_if(others, [this](std::int64_t number) { return number >= first_ && number < end_; });
    if (others.empty()) return {};
    const auto path = [&](std::int64_t number) { return path_of(name.with(number)); };
    const std::string message =
        others.size() == 1
            ? fmt::format("{} is not from this run, but will be read as part of the sequence",
                          path(others.front()))
            : fmt::format("{} and {} are not from this run, but will be read as part of the sequence",
                          path(others.front()), base::counted(std::ssize(others) - 1, "later file"));
    return {{std::string(base::name(base::Warning::LeftoverFiles)),
             base::Severity::Warning,
             {target_.name.path},
             message,
             {{"remove what an earlier run has left, or save under another name"}}}};
  }

 private:
  StreamTarget target_;
  OutputSet& files_;
  std::int64_t first_;
  std::int64_t end_;  ///< the number after the last that is written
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
