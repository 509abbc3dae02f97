// Writes a stream one item at a time, into files that an OutputSet commits. Failures throw base::Error.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "io/output.hpp"
#include "io/stream/reader.hpp"

namespace vcop::io {

/// Writes an item that has been prepared. It is called once, in the order of the items.
using PendingWrite = std::function<void()>;

class StreamWriter {
 public:
  StreamWriter() = default;
  StreamWriter(const StreamWriter&) = delete;
  StreamWriter& operator=(const StreamWriter&) = delete;
  virtual ~StreamWriter() = default;

  /// An item is one array, or for pictures, one for each of the planes that the writer was opened with.
  void write(std::vector<Array> item) { prepare(written_++, std::move(item))(); }
  /// In place of write(): does the encoding, which several threads may do at once. `index` counts from 0.
  virtual PendingWrite prepare(std::int64_t index, std::vector<Array> item) = 0;
  /// After the last item. It returns warnings.
  virtual base::Diagnostics finish() { return {}; }

 private:
  std::int64_t written_ = 0;
};

struct StreamTarget {
  StreamName name;
  std::vector<Plane> planes{Plane::Y};
  bool is_list = false;  ///< whether the items differ in length
  StreamTraits traits{};
  const PixelFormat* pixel_format = nullptr;
  std::optional<Purpose> may_replace{};
};

/// A file that cannot hold a stream takes one item, and refuses a second.
std::unique_ptr<StreamWriter> open_stream(const StreamTarget& target, OutputSet& files);

}  // namespace vcop::io
