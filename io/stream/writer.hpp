// Writes a stream one item at a time, into files that an OutputSet commits. Failures throw base::Error.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "io/output.hpp"
#include "io/stream/reader.hpp"

namespace vcop::io {

class StreamWriter {
 public:
  StreamWriter() = default;
  StreamWriter(const StreamWriter&) = delete;
  StreamWriter& operator=(const StreamWriter&) = delete;
  virtual ~StreamWriter() = default;

  /// An item is one array, or for pictures, one for each of the planes that the writer was opened with.
  virtual void write(std::vector<Array> item) = 0;
  /// After the last item.
  virtual void finish() {}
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
