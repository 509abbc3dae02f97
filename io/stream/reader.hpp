// Reads a stream one item at a time. Failures throw base::Error.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "io/stream/name.hpp"
#include "io/stream/y4m.hpp"

namespace vcop::io {

/// What the outputs of a run take over from its inputs.
struct StreamTraits {
  std::optional<Y4mHeader> y4m{};
  const PixelFormat* pixel_format = nullptr;   ///< of pictures
  std::optional<std::int64_t> first_number{};  ///< of numbered files
  int sample_rate = 0;
};

/// Gives an item, once, and on any thread. It does the decoding that need not hold up the reading of the
/// next.
using PendingData = std::function<Data()>;

class StreamReader {
 public:
  StreamReader() = default;
  StreamReader(const StreamReader&) = delete;
  StreamReader& operator=(const StreamReader&) = delete;
  virtual ~StreamReader() = default;

  /// Whether the stream cannot tell where its items end, until cut_for() has given it a buffer.
  virtual bool needs_buffer() const { return false; }
  virtual void cut_for(base::ElementType /*type*/, const base::Shape& /*shape*/, Plane /*plane*/) {}

  /// Moves to the first item, or the next. Returns false at the end, and throws if an item is cut off.
  virtual bool advance() = 0;
  /// Only pictures heed `plane`.
  virtual PendingData item(Plane plane) const = 0;
  /// The number of items. A pipe has none.
  virtual std::optional<std::int64_t> count() const = 0;
  virtual StreamTraits traits() const { return {}; }
};

/// Y4M, numbered files, raw bytes, .npy and .wav are read as they are needed. Any other file is read whole.
std::unique_ptr<StreamReader> open_stream(const StreamName& name, const PixelFormat* pixel_format = nullptr);

/// An array along its first axis. A flat list and text are cut to the size of the buffer instead, and
/// an image is one item.
std::unique_ptr<StreamReader> open_stream(Data data);

}  // namespace vcop::io
