#include "suite/streamed_run.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/words.hpp"
#include "driver/arrays.hpp"
#include "driver/inputs.hpp"

namespace vcop::suite {
namespace {

constexpr std::string_view stream_length_error = "stream-length";

std::string in_item(std::int64_t item) { return fmt::format("in item {} of the stream", item); }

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

[[noreturn]] void reject_lengths(const StreamSource& shorter, const StreamSource& longer) {
  base::fail(stream_length_error, shorter.place(), "this stream ends after {}, but {} goes on",
             base::counted(shorter.passed(), "item"), longer.place().file);
}

}  // namespace

std::string WrongItem::summary() const {
  std::string first = fmt::format("item {}: {}", item, verdict.summary());
  if (wrong_items == 1) return first;
  return fmt::format("{}; {} {} too", first, base::counted(wrong_items - 1, "later item"),
                     wrong_items == 2 ? "differs" : "differ");
}

StreamedRun::StreamedRun(const RunSpec& spec) : spec_(spec), item_(spec.items.first) {
  DataSources streams = spec.inputs;
  std::erase_if(streams, [&spec](const auto& input) { return !spec.is_stream(input.second); });
  sources_ = open_sources(streams, spec.pixel_format, io::Purpose::Input);
}

void StreamedRun::add_first_item(StreamSource& source, driver::Inputs& inputs) {
  if (!source.move_to(item_)) {
    if (source.passed() == 0) base::fail(stream_length_error, source.place(), "the stream has no items");
    base::fail(stream_length_error, source.place(), "the stream has {}, so there is no item {}",
               base::counted(source.passed(), "item"), item_);
  }
  inputs.merge(source.item());
}

driver::Loaded StreamedRun::load() {
  first_inputs_ = spec_.read_inputs();
  for (StreamSource& source : sources_) {
    if (!source.needs_program()) add_first_item(source, first_inputs_);
  }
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
  for (StreamSource& source : sources_) {
    if (source.passed() == 0) {
      source.cut_for(*program_);
      driver::Inputs item;
      add_first_item(source, item);
      note(driver::warnings_of(item));
      inputs.merge(item);
    }
    const io::StreamTraits traits = source.reader().traits();
    if (!traits_.y4m) traits_.y4m = traits.y4m;
    if (!traits_.first_number) traits_.first_number = traits.first_number;
  }
  traits_.first_number = traits_.first_number.value_or(0) + item_;
  traits_.sample_rate = driver::sample_rate_of(inputs);
  driver::Run run(program_, std::move(inputs), spec_.settings);
  run.ask_for(std::move(results));
  stream_.emplace(run);
  return run;
}

bool StreamedRun::is_per_item(const std::string& buffer, const std::string& file) const {
  return !driver::is_state(*program_, buffer) || io::StreamName(file).is_stream(spec_.pixel_format);
}

std::optional<std::int64_t> StreamedRun::items_to_run() const {
  const std::optional<std::int64_t> count = sources_.front().reader().count();
  if (!count && !spec_.items.last) return std::nullopt;
  return std::min(count.value_or(INT64_MAX) - 1, spec_.items.last.value_or(INT64_MAX)) - spec_.items.first +
         1;
}

void StreamedRun::open_expectations() {
  DataSources streams = spec_.expectations;
  std::erase_if(streams, [this](const auto& entry) { return !is_per_item(entry.first, entry.second.path); });
  for (StreamSource& source : open_sources(streams, spec_.pixel_format, io::Purpose::Golden)) {
    source.cut_for(*program_);
    // What is expected of part of a stream may be the whole, or just that part.
    const bool is_part = items_to_run() && source.reader().count() == items_to_run();
    expectations_.push_back({std::move(source), is_part ? spec_.items.first : 0});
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
  std::vector<io::StreamTarget> targets;
  for (const auto& [buffer, file] : buffers_and_files) {
    io::StreamTarget target = target_for(buffer, file);
    // One plane of a clip would take the place of all its planes, and some items that of all its items.
    if (!target.name.plane && spec_.items.first == 0 && !spec_.items.last) {
      target.may_replace = spec_.may_replace(*program_, buffer, target.name.path);
    }
    const auto other = std::ranges::find_if(targets, [&](const io::StreamTarget& earlier) {
      return earlier.name.name == target.name.name && target.name.has_pictures(spec_.pixel_format);
    });
    if (other == targets.end()) {
      targets.push_back(std::move(target));
      outputs_.push_back({{buffer}, nullptr});
    } else if (std::ranges::none_of(other->planes,
                                    [&](io::Plane plane) { return overlap(plane, target.planes[0]); })) {
      other->planes.push_back(target.planes[0]);
      outputs_[other - targets.begin()].buffers.push_back(buffer);
    } else {
      throw base::Error("cannot-write", {target.name.path}, "two outputs name the same plane of this file",
                        {"give each its own file, or its own plane, as in out.y4m:u"});
    }
  }
  for (std::size_t n = 0; n < targets.size(); ++n) outputs_[n].writer = io::open_stream(targets[n], files);
}

void StreamedRun::execute(driver::Run& run, const ItemHooks& hooks) {
  const std::optional<std::int64_t> count = items_to_run();
  while (execute_item(run, hooks)) {
    if (hooks.progress && count) hooks.progress(profile::ratio(totals_.items, *count));
  }
}

bool StreamedRun::execute_item(driver::Run& run, const ItemHooks& hooks) {
  if (hooks.before) hooks.before(item_, run);
  run.execute(hooks.observers);
  account(run);
  if (run.faulted()) return false;
  compare(run);
  for (const Output& output : outputs_) {
    for_item(item_, [&] {
      std::vector<io::Array> arrays;
      arrays.reserve(output.buffers.size());
      for (const std::string& buffer : output.buffers) arrays.push_back(run.read(buffer));
      output.writer->write(std::move(arrays));
    });
  }
  if (hooks.after) hooks.after(item_, run);

  std::optional<driver::Inputs> next = read_next_item();
  if (!next) {
    finish();
    return false;
  }
  ++item_;
  note(driver::warnings_of(*next));
  run = for_item(item_, [&] { return stream_->after(run, std::move(*next)); });
  return true;
}

std::optional<driver::Inputs> StreamedRun::read_next_item() {
  if (item_ == spec_.items.last) return std::nullopt;
  const bool goes_on = sources_.front().move_to(item_ + 1);
  for (StreamSource& source : sources_) {
    if (source.move_to(item_ + 1) == goes_on) continue;
    reject_lengths(goes_on ? source : sources_.front(), goes_on ? sources_.front() : source);
  }
  if (!goes_on) return std::nullopt;
  driver::Inputs inputs;
  for (const StreamSource& source : sources_) {
    inputs.merge(for_item(item_ + 1, [&] { return source.item(); }));
  }
  return inputs;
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

driver::Inputs StreamedRun::expected() {
  driver::Inputs arrays;
  for (auto& [source, first_item] : expectations_) {
    if (!source.move_to(item_ - first_item)) reject_lengths(source, sources_.front());
    arrays.merge(source.item());
  }
  note(driver::warnings_of(arrays));
  return arrays;
}

void StreamedRun::compare(const driver::Run& run) {
  for (auto& entry : expected()) {
    const std::string& name = entry.first;
    driver::Verdict verdict =
        for_item(item_, [&] { return run.compare(name, std::move(entry.second), spec_.criterion(name)); });
    if (!verdict.matches()) {
      ++wrong_.try_emplace(name, WrongItem{item_, std::move(verdict)}).first->second.wrong_items;
    }
  }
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
    diagnostics_.emplace_back(diagnostic).notes.push_back({in_item(item_)});
  }
}

void StreamedRun::finish() {
  for (Expectation& expectation : expectations_) {
    if (item_ == spec_.items.last || !expectation.source.move_to(item_ + 1 - expectation.first_item)) {
      continue;
    }
    reject_lengths(sources_.front(), expectation.source);
  }
  for (const Output& output : outputs_) output.writer->finish();
}

OpenItem open_item(const RunSpec& spec, std::int64_t item) {
  StreamedRun stream(spec);
  OpenItem open{stream.load()};
  if (!open.loaded.program) return open;
  driver::Run run = stream.start(spec.compared());
  if (spec.is_streamed()) stream.open_expectations();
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
  open.expected = stream.expected();
  for (const auto& [name, source] : spec.expectations) {
    if (open.expected.contains(name)) continue;
    if (!spec.is_streamed() || stream.items_to_run() == item - spec.items.first + 1) {
      open.expected.emplace(name, source.read());
    }
  }
  return open;
}

}  // namespace vcop::suite
