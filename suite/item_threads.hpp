// Runs the items of a stream on several threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "driver/stream.hpp"
#include "suite/output_streams.hpp"
#include "suite/stream_sources.hpp"

namespace vcop::suite {

/// An item that has been executed, and is yet to be counted, compared and written.
struct ExecutedItem {
  std::int64_t number = 0;
  base::Diagnostics input_warnings{};
  std::shared_ptr<const driver::Run> start{};  ///< before it was executed, if that was asked for
  std::shared_ptr<driver::Run> run{};
  std::vector<io::PendingWrite> writes{};  ///< none if it faulted
};

/// Reading, decoding, emulating, encoding and writing overlap. Items are emulated side by side too, unless
/// the program has `state`.
struct ItemThreads {
  const driver::Stream& stream;
  std::shared_ptr<InputStreams> inputs;
  const OutputStreams& outputs;
  std::int64_t first_item = 0;  ///< of the whole run
  bool keeps_starts = false;
  std::size_t threads = 1;
  std::int64_t item_bytes = 1;  ///< a rough figure for the memory that one item takes

  /// `run` is that of item `number`, ready to start. `take` gets each item in order, on this thread, until it
  /// returns false. `run` is then the last that it got. Returns false, and has done nothing, if the memory or
  /// the threads are too few.
  bool execute(std::int64_t number, driver::Run& run,
               const std::function<bool(const ExecutedItem&)>& take) const;
};

}  // namespace vcop::suite
