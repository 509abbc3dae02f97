// The streams that a run reads, as its inputs or as what it expects. Failures throw base::Error.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/stream/reader.hpp"
#include "suite/run_spec.hpp"

namespace vcop::suite {

inline constexpr std::string_view stream_length_error = "stream-length";

/// The note that names an item.
std::string in_item(std::int64_t item);

/// Calls `work`, and names the item in the error that it throws.
template <class Work>
auto for_item(std::int64_t item, const Work& work) {
  try {
    return work();
  } catch (base::Error& error) {
    error.notes.emplace_back(in_item(item));
    throw;
  }
}

/// An item that has been read, and that any thread may decode.
struct PendingItem {
  io::Purpose purpose = io::Purpose::Input;
  std::map<std::string, io::PendingData> arrays{};  ///< by the buffer's name

  driver::Inputs decode() &&;
};

/// One file or pipe, and the buffers that take their items from it.
class StreamSource {
 public:
  StreamSource(const DataSource& source, const io::PixelFormat* pixel_format, io::Purpose purpose);
  /// The same stream from its start. It must not be a pipe.
  StreamSource reopened() const;

  void add_buffer(const std::string& name, io::Plane plane) { planes_.emplace(name, plane); }
  /// The one whose size is that of an item, if the stream does not tell.
  const std::string& main_buffer() const;
  /// Whether cut_for() must come before anything is read.
  bool needs_buffer() const { return reader_->needs_buffer(); }
  /// Takes the type and the shape of main_buffer().
  void cut_for(base::ElementType type, const base::Shape& shape);

  /// Moves on to an item, which is not before the present one. Returns false if the stream ends first.
  bool move_to(std::int64_t item);
  /// The present item.
  PendingItem item() const;

  /// The items that have been read, or skipped.
  std::int64_t passed() const { return passed_; }
  bool has_ended() const { return has_ended_; }
  bool is_pipe() const { return !source_->literal && io::StreamName(source_->path).is_pipe(); }
  const io::StreamReader& reader() const { return *reader_; }
  const base::Place& place() const { return place_; }

 private:
  const DataSource* source_;
  const io::PixelFormat* pixel_format_;
  io::Purpose purpose_;
  std::unique_ptr<io::StreamReader> reader_;
  base::Place place_;
  std::map<std::string, io::Plane> planes_;
  std::int64_t passed_ = 0;
  bool has_ended_ = false;
};

[[noreturn]] void reject_lengths(const StreamSource& shorter, const base::Place& longer);

/// Opens those of the spec's inputs or expectations that are named. Buffers that name the same file share one
/// source, since a pipe can be read only once.
std::vector<StreamSource> open_sources(const RunSpec& spec, const std::vector<std::string>& buffers,
                                       io::Purpose purpose);

/// The streams among a run's inputs, which advance together. With none, there is one item.
class InputStreams {
 public:
  explicit InputStreams(const RunSpec& spec);

  /// Of the streams that tell the shapes of their own items.
  driver::Inputs read_first_shaped();
  /// Of the others, which are cut to fit the program's buffers.
  driver::Inputs read_first_unshaped(const isa::Program& program);
  /// Returns nothing after the last item to run.
  std::optional<PendingItem> read_next();

  const std::vector<StreamSource>& sources() const { return sources_; }
  /// What outputs take over.
  io::StreamTraits traits() const;
  /// The number of items to run. A pipe does not tell it.
  std::optional<std::int64_t> count() const;
  /// The same, or else what --items allows.
  std::optional<std::int64_t> most_items() const;
  /// What an error about the length calls them.
  base::Place place() const { return sources_.empty() ? base::Place{"the run"} : sources_.front().place(); }

 private:
  driver::Inputs read_first(StreamSource& source) const;

  std::vector<StreamSource> sources_;
  ItemRange range_;
  std::int64_t item_;  ///< the latest that has been read
};

}  // namespace vcop::suite
