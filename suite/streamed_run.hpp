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

#include "driver/stream.hpp"
#include "io/stream/writer.hpp"
#include "profile/profile.hpp"
#include "suite/stream_sources.hpp"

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

/// The first item of a buffer that is not as expected.
struct WrongItem {
  std::int64_t item = 0;
  driver::Verdict verdict;
  std::int64_t wrong_items = 0;  ///< in all

  /// "item 3: 5 of 64 elements differ, by at most 9; 2 later items differ too"
  std::string summary() const;
};

struct ItemHooks {
  emu::Observers observers{};
  /// With the share of the stream that is done, if its length is known.
  std::function<void(double)> progress{};
  std::function<void(std::int64_t item, const driver::Run&)> before{};
  /// Not for an item that faults.
  std::function<void(std::int64_t item, const driver::Run&)> after{};
};

/// Items are numbered from 0 at the start of the streams. Bad data throws base::Error.
class StreamedRun {
 public:
  /// Opens the streams among the inputs of `spec`, which must outlive it.
  explicit StreamedRun(const RunSpec& spec);

  /// RunSpec::load(), with the first item of each stream that has a shape of its own.
  driver::Loaded load();
  /// The run of the first item, ready to start. `results` are for driver::Run::ask_for().
  driver::Run start(std::vector<std::string> results);

  /// Whether a buffer is saved or compared for each item. `state` is so only in a file that must be a stream.
  bool is_per_item(const std::string& buffer, const std::string& file) const;
  /// Those of the spec's expectations for which is_per_item().
  void open_expectations();
  /// Buffers that name planes of one file make its pictures together.
  void open_outputs(const std::vector<std::pair<std::string, std::string>>& buffers_and_files,
                    io::OutputSet& files);
  io::StreamTarget target_for(const std::string& buffer, const std::string& file) const;

  /// Leaves in `run` the last item, or the one that faulted.
  void execute(driver::Run& run, const ItemHooks& hooks = {});
  /// Executes `run`, and makes it the next item's, ready to start. Returns false if there is none, or it
  /// faults.
  bool execute_item(driver::Run& run, const ItemHooks& hooks = {});

  /// What the present item is expected to give.
  driver::Inputs expected();
  /// Unknown for a pipe.
  std::optional<std::int64_t> items_to_run() const;
  int sample_rate() const { return traits_.sample_rate; }
  std::int64_t item() const { return item_; }
  const StreamTotals& totals() const { return totals_; }
  /// Each once, with a note of the first item that raised it.
  const base::Diagnostics& diagnostics() const { return diagnostics_; }
  const std::map<std::string, WrongItem>& wrong_buffers() const { return wrong_; }

 private:
  struct Output {
    std::vector<std::string> buffers;
    std::unique_ptr<io::StreamWriter> writer;
  };
  struct Expectation {
    StreamSource source;
    std::int64_t first_item = 0;  ///< the one that the source starts with
  };

  void add_first_item(StreamSource& source, driver::Inputs& inputs);
  std::optional<driver::Inputs> read_next_item();
  void account(const driver::Run& run);
  void compare(const driver::Run& run);
  void note(const base::Diagnostics& diagnostics);
  void finish();

  const RunSpec& spec_;
  std::vector<StreamSource> sources_;
  std::vector<Expectation> expectations_;
  std::vector<Output> outputs_;
  driver::Inputs first_inputs_;
  std::shared_ptr<const isa::Program> program_;
  std::optional<driver::Stream> stream_;
  io::StreamTraits traits_;
  std::int64_t item_;
  StreamTotals totals_;
  base::Diagnostics diagnostics_;
  std::set<std::tuple<std::string, std::string, int, int>> noted_;
  std::map<std::string, WrongItem> wrong_;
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
