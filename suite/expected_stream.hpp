// Compares each item of a run with a stream. Failures throw base::Error.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>

#include "driver/run.hpp"
#include "suite/stream_sources.hpp"

namespace vcop::suite {

/// The first item of a buffer that is not as expected.
struct WrongItem {
  std::int64_t item = 0;
  driver::Verdict verdict;
  std::int64_t wrong_items = 0;  ///< in all

  /// "item 3: 5 of 64 elements differ, by at most 9; 2 later items differ too"
  std::string summary() const;
};

/// By the result's name.
using WrongItems = std::map<std::string, WrongItem>;

/// What is expected of part of a stream may hold the whole, or just that part, and only the lengths tell
/// which. Where a pipe hides one of them, each item is compared in both ways until the expected stream ends.
class ExpectedStream {
 public:
  /// `spec` must outlive it.
  ExpectedStream(StreamSource source, const RunSpec& spec, const InputStreams& inputs,
                 const isa::Program& program);

  /// What an item is expected to give, in place of compare(). `start` is its run, which has not been
  /// executed.
  driver::Inputs expected(std::int64_t item, const driver::Run& start);
  /// Returns the warnings of the file's reader.
  base::Diagnostics compare(std::int64_t item, const driver::Run& run);
  /// After the last item.
  void finish(std::int64_t last);

  const WrongItems& wrong() const { return wrong_; }

 private:
  /// The reading of the stream as just the part, while it may yet be the whole.
  struct Part {
    std::optional<StreamSource> again{};  ///< a second reader of a file
    std::deque<PendingItem>
        backlog{};  ///< or else what a pipe has given, and this reading has not yet reached
    WrongItems wrong{};
  };

  void cut_for(base::ElementType type, const base::Shape& shape);
  void cut_for_probe(const driver::Run& run);
  std::optional<PendingItem> take(std::int64_t item);
  std::optional<PendingItem> take_as_part(std::int64_t item);
  base::Diagnostics judge(std::int64_t item, const driver::Run& run, PendingItem expected,
                          WrongItems& wrong) const;

  StreamSource source_;
  const RunSpec& spec_;
  base::Place input_;
  std::optional<std::int64_t> most_items_;
  std::int64_t first_item_ = 0;  ///< the one that the source starts with
  WrongItems wrong_;
  std::optional<Part> part_;
};

}  // namespace vcop::suite
