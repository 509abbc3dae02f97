#include "suite/streamed_run.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/threads.hpp"
#include "driver/inputs.hpp"

namespace vcop::suite {

StreamedRun::StreamedRun(const RunSpec& spec)
    : spec_(spec), inputs_(std::make_shared<InputStreams>(spec)), item_(spec.items.first) {}

driver::Loaded StreamedRun::load() {
  first_inputs_ = spec_.read_inputs();
  first_inputs_.merge(inputs_->read_first_shaped());
  driver::Loaded loaded = spec_.load(first_inputs_);
  program_ = loaded.program;
  // Later items need not repeat what the first has said.
  note(loaded.diagnostics);
  diagnostics_.clear();
  return loaded;
}

driver::Run StreamedRun::start(std::vector<std::string> results) {
  driver::Inputs inputs = std::move(first_inputs_);
  for (const auto& [name, source] : spec_.inputs) {
    if (!spec_.is_stream(source) || !driver::is_state(*program_, name)) continue;
    base::fail("usage", {source.path},
               "'{}' is state, so it takes one array before the first item, and no stream", name);
  }
  driver::Inputs cut = inputs_->read_first_unshaped(*program_);
  note(driver::warnings_of(cut));
  inputs.merge(cut);
  most_items_ = inputs_->most_items();
  traits_ = inputs_->traits();
  traits_.sample_rate = driver::sample_rate_of(inputs);
  driver::Run run(program_, std::move(inputs), spec_.settings);
  for (const isa::Buffer& buffer : program_->buffers) item_bytes_ += buffer.bytes();
  for (const std::string& name : results) {
    const driver::ResultId id = driver::find_result(*program_, name);
    item_bytes_ +=
        base::element_count(driver::result_shape(*program_, id)) * size_of((*program_)[id.buffer].type);
  }
  run.ask_for(std::move(results));
  stream_.emplace(run);
  return run;
}

bool StreamedRun::is_per_item(const std::string& buffer, const std::string& file) const {
  const io::StreamName name(file);
  if (inputs_->sources().empty()) return name.names_pictures(spec_.pixel_format);
  return !driver::is_state(*program_, buffer) || name.is_stream(spec_.pixel_format);
}

void StreamedRun::open_expectations() {
  std::vector<std::string> results;
  for (const auto& [name, source] : spec_.expectations) {
    if (is_per_item(name, source.path)) results.push_back(name);
  }
  for (StreamSource& source : open_sources(spec_, results, io::Purpose::Golden)) {
    expectations_.emplace_back(std::move(source), spec_, *inputs_, *program_);
  }
}

io::StreamTarget StreamedRun::target_for(const std::string& buffer, const std::string& file) const {
  const io::StreamName name(file);
  const std::optional<isa::BufferId> id = program_->find_buffer(buffer);
  return {
      name, {name.plane.value_or(io::Plane::Y)}, id && (*program_)[*id].length, traits_, spec_.pixel_format};
}

void StreamedRun::open_outputs(const std::vector<std::pair<std::string, std::string>>& buffers_and_files,
                               io::OutputSet& files) {
  for (const auto& [buffer, file] : buffers_and_files) outputs_.add(buffer, target_for(buffer, file));
  outputs_.open(spec_, *program_, *inputs_, files);
}

void StreamedRun::execute(driver::Run& run, const ItemHooks& hooks) {
  using namespace std::chrono_literals;
  const auto start = std::chrono::steady_clock::now();
  // Unless they are asked for, threads are for items that take longer than handing one over does.
  const auto are_items_heavy = [&] {
    return item_bytes_ > 256 << 10 || std::chrono::steady_clock::now() - start > 5ms + totals_.items * 100us;
  };
  const std::size_t threads = spec_.settings.threads != 0 ? spec_.settings.threads : base::usable_threads();
  bool may_use_threads = threads > 1 && hooks.observers.empty() && most_items_ != 1;
  do {
    if (!may_use_threads || (spec_.settings.threads == 0 && !are_items_heavy())) continue;
    if (execute_on_threads(run, hooks, threads)) return;
    may_use_threads = false;
  } while (execute_item(run, hooks));
}

bool StreamedRun::execute_on_threads(driver::Run& run, const ItemHooks& hooks, std::size_t threads) {
  const ItemThreads items{.stream = *stream_,
                          .inputs = inputs_,
                          .outputs = outputs_,
                          .first_item = spec_.items.first,
                          .keeps_starts = hooks.before != nullptr,
                          .threads = std::min<std::size_t>(threads, most_items_.value_or(INT64_MAX)),
                          .item_bytes = item_bytes_ + (1 << 20)};
  const auto take = [&](const ExecutedItem& item) {
    item_ = item.number;
    note(item.input_warnings);
    if (hooks.before) hooks.before(item_, *item.start);
    return complete(*item.run, item.writes, hooks);
  };
  if (!items.execute(item_, run, take)) return false;
  if (!run.faulted()) finish();
  return true;
}

bool StreamedRun::execute_item(driver::Run& run, const ItemHooks& hooks) {
  if (hooks.before) hooks.before(item_, run);
  run.execute(hooks.observers, inputs_->sources().empty() ? hooks.progress : nullptr);
  const auto prepare = [&] { return outputs_.prepare(item_ - spec_.items.first, run); };
  if (!complete(run, run.faulted() ? std::vector<io::PendingWrite>() : for_item(item_, prepare), hooks))
    return false;

  std::optional<PendingItem> next = inputs_->read_next();
  if (!next) {
    finish();
    return false;
  }
  run = for_item(++item_, [&] {
    driver::Inputs inputs = std::move(*next).decode();
    note(driver::warnings_of(inputs));
    return stream_->after(run, std::move(inputs));
  });
  return true;
}

bool StreamedRun::complete(const driver::Run& run, const std::vector<io::PendingWrite>& writes,
                           const ItemHooks& hooks) {
  account(run);
  if (run.faulted()) return false;
  for (ExpectedStream& expectation : expectations_) note(expectation.compare(item_, run));
  for (const io::PendingWrite& write : writes) for_item(item_, write);
  if (hooks.after) hooks.after(item_, run);
  if (hooks.progress && most_items_) hooks.progress(profile::ratio(totals_.items, *most_items_));
  return true;
}

void StreamedRun::account(const driver::Run& run) {
  const profile::Profile measured(run.sequencer());
  const std::int64_t cycles = measured.totals.cycles;
  const bool is_first = totals_.items++ == 0;
  if (is_first) {
    totals_.profile = measured;
  } else {
    totals_.profile += measured;
  }
  if (is_first || cycles < totals_.least_cycles) totals_.least_cycles = cycles;
  if (is_first || cycles > totals_.most_cycles) {
    totals_.most_cycles = cycles;
    totals_.slowest_item = item_;
  }
  totals_.host_seconds += run.host_seconds();
  note(run.diagnostics());
}

driver::Inputs StreamedRun::expected(const driver::Run& run) {
  driver::Inputs arrays;
  for (ExpectedStream& expectation : expectations_) arrays.merge(expectation.expected(item_, run));
  return arrays;
}

const WrongItem* StreamedRun::wrong_item(const std::string& result) const {
  for (const ExpectedStream& expectation : expectations_) {
    if (expectation.wrong().contains(result)) return &expectation.wrong().at(result);
  }
  return nullptr;
}

void StreamedRun::note(const base::Diagnostics& diagnostics) {
  // A warning about each of many numbered files would grow with the stream.
  constexpr std::size_t most_warnings = 1000;
  for (const base::Diagnostic& diagnostic : diagnostics) {
    const base::Place& at = diagnostic.place;
    if (spec_.warnings.silences(diagnostic)) continue;
    if (diagnostic.severity == base::Severity::Warning &&
        (noted_.size() == most_warnings ||
         !noted_.emplace(diagnostic.name, at.file, at.line, at.column).second)) {
      continue;
    }
    diagnostics_.push_back(diagnostic);
    if (!inputs_->sources().empty()) diagnostics_.back().notes.push_back({in_item(item_)});
  }
}

void StreamedRun::finish() {
  for (ExpectedStream& expectation : expectations_) expectation.finish(item_);
  for (base::Diagnostic& warning : outputs_.finish()) {
    if (!spec_.warnings.silences(warning)) diagnostics_.push_back(std::move(warning));
  }
}

OpenItem open_item(const RunSpec& spec, std::int64_t item) {
  StreamedRun stream(spec);
  OpenItem open{stream.load()};
  if (!open.loaded.program) return open;
  driver::Run run = stream.start(spec.compared());
  stream.open_expectations();
  while (spec.is_streamed() && stream.item() < item && stream.execute_item(run)) {
  }
  if (run.faulted()) {
    base::fail(run.diagnostics().back().name, run.diagnostics().back().place, "item {} faults first: {}",
               stream.item(), run.diagnostics().back().message);
  }
  if (stream.item() != item) {
    base::fail(stream_length_error, {}, "there is no item {}: the {} is item {}", item,
               item < stream.item() ? "first" : "last", stream.item());
  }
  open.start = std::make_shared<const emu::Sequencer>(run.sequencer());
  open.expected = stream.expected(run);
  for (const auto& [name, source] : spec.expectations) {
    if (!open.expected.contains(name) && stream.is_last_item()) open.expected.emplace(name, source.read());
  }
  return open;
}

}  // namespace vcop::suite
