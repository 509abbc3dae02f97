// Runs a program once for each item of its streams, and compares and saves each item as it goes.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "profile/profile.hpp"
#include "suite/expected_stream.hpp"
#include "suite/item_threads.hpp"

namespace vcop::suite {

/// The sums over the items that have run.
struct StreamTotals {
  std::int64_t items = 0;
  profile::Profile profile;
  std::int64_t least_cycles = 0;
  std::int64_t most_cycles = 0;
  std::int64_t slowest_item = 0;
  double host_seconds = 0;

  double mean_cycles() const { return profile::ratio(profile.totals.cycles, items); }
};

/// All are called on the caller's thread, in the order of the items.
struct ItemHooks {
  emu::Observers observers{};
  /// With the share of the stream that is done, if its length is known.
  std::function<void(double)> progress{};
  std::function<void(std::int64_t item, const driver::Run&)> before{};
  /// Not for an item that faults.
  std::function<void(std::int64_t item, const driver::Run&)> after{};
};

/// Items are numbered from 0 at the start of the streams. A run with no stream among its inputs has one
/// item, whose pictures it saves and compares. Bad data throws base::Error.
class StreamedRun {
 public:
  /// Opens the streams among the inputs of `spec`, which must outlive it.
  explicit StreamedRun(const RunSpec& spec);

  /// RunSpec::load(), with the first item of each stream that has a shape of its own.
  driver::Loaded load();
  /// The run of the first item, ready to start. `results` are for driver::Run::ask_for().
  driver::Run start(std::vector<std::string> results);

  /// Whether a buffer is saved or compared for each item. `state` is so only in a file that must be a stream,
  /// and with no stream among the inputs, only pictures are.
  bool is_per_item(const std::string& buffer, const std::string& file) const;
  /// Those of the spec's expectations for which is_per_item().
  void open_expectations();
  /// Buffers that name planes of one file make its pictures together.
  void open_outputs(const std::vector<std::pair<std::string, std::string>>& buffers_and_files,
                    io::OutputSet& files);
  io::StreamTarget target_for(const std::string& buffer, const std::string& file) const;

  /// Leaves in `run` the last item, or the one that faulted. Nothing that it gives depends on how many
  /// threads it uses.
  void execute(driver::Run& run, const ItemHooks& hooks = {});
  /// Executes `run`, and makes it the next item's, ready to start. Returns false if there is none, or it
  /// faults.
  bool execute_item(driver::Run& run, const ItemHooks& hooks = {});

  /// What the present item is expected to give. `run` is ready to start it.
  driver::Inputs expected(const driver::Run& run);
  bool is_last_item() const { return inputs_->count() == item_ - spec_.items.first + 1; }
  int sample_rate() const { return traits_.sample_rate; }
  std::int64_t item() const { return item_; }
  const StreamTotals& totals() const { return totals_; }
  /// Each once, with a note of the first item that raised it.
  const base::Diagnostics& diagnostics() const { return diagnostics_; }
  /// Null if every item of this result has matched so far.
  const WrongItem* wrong_item(const std::string& result) const;

 private:
  /// Returns false if it has done nothing.
  bool execute_on_threads(driver::Run& run, const ItemHooks& hooks, std::size_t threads);
  /// Counts, compares and writes the present item. Returns false if it has faulted.
  bool complete(const driver::Run& run, const std::vector<io::PendingWrite>& writes, const ItemHooks& hooks);
  void account(const driver::Run& run);
  void note(const base::Diagnostics& diagnostics);
  void finish();

  const RunSpec& spec_;
  std::shared_ptr<InputStreams> inputs_;
  std::vector<ExpectedStream> expectations_;
  OutputStreams outputs_;
  std::optional<std::int64_t> most_items_;
  std::int64_t item_bytes_ = 0;  ///< of the buffers and the probes
  driver::Inputs first_inputs_;
  std::shared_ptr<const isa::Program> program_;
  std::optional<driver::Stream> stream_;
  io::StreamTraits traits_;
  std::int64_t item_;
  StreamTotals totals_;
  base::Diagnostics diagnostics_;
  std::set<std::tuple<std::string, std::string, int, int>> noted_;
};

/// An item of a stream, for a debugger. Any other run is its own item 0.
struct OpenItem {
  driver::Loaded loaded;
  std::shared_ptr<const emu::Sequencer> start{};  ///< null if the program did not load
  driver::Inputs expected{};                      ///< of `state`, only if this item is the last
};

/// Runs the items before it, for their state. Throws if the streams end first, or one of those items faults.
OpenItem open_item(const RunSpec& spec, std::int64_t item);

}  // namespace vcop::suite
