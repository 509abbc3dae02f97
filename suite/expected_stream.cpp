#include "suite/expected_stream.hpp"

#include <utility>

#include <fmt/format.h>

#include "base/words.hpp"
#include "driver/inputs.hpp"

namespace vcop::suite {

std::string WrongItem::summary() const {
  std::string first = fmt::format("item {}: {}", item, verdict.summary());
  if (wrong_items == 1) return first;
  return fmt::format("{}; {} {} too", first, base::counted(wrong_items - 1, "later item"),
                     wrong_items == 2 ? "differs" : "differ");
}

ExpectedStream::ExpectedStream(StreamSource source, const RunSpec& spec, const InputStreams& inputs,
                               const isa::Program& program)
    : source_(std::move(source)), spec_(spec), input_(inputs.place()), most_items_(inputs.most_items()) {
  const driver::ResultId id = driver::find_result(program, source_.main_buffer());
  const auto cut = [&] {
    if (!id.is_probe) cut_for(program[id.buffer].type, driver::result_shape(program, id));
  };
  cut();
  if (spec.items.first == 0) return;
  const std::optional<std::int64_t> length = source_.reader().count();
  if (length && length == inputs.count()) {
    first_item_ = spec.items.first;
  } else if (!length || (!inputs.count() && length <= most_items_.value_or(INT64_MAX))) {
    part_ = Part{};
    if (!source_.is_pipe()) part_->again = source_.reopened();
    cut();
  }
}

void ExpectedStream::cut_for(base::ElementType type, const base::Shape& shape) {
  source_.cut_for(type, shape);
  if (part_ && part_->again) part_->again->cut_for(type, shape);
}

/// Data may set the number of a probe's tiles, so only a run tells its shape.
void ExpectedStream::cut_for_probe(const driver::Run& run) {
  const io::Array probe = run.read(source_.main_buffer());
  const driver::ResultId id = driver::find_result(run.program(), source_.main_buffer());
  cut_for(probe.type(), probe.size() > 0 ? probe.shape() : run.program()[id.buffer].saved_shape());
}

std::optional<PendingItem> ExpectedStream::take(std::int64_t item) {
  const std::int64_t index = item - first_item_;
  while (source_.passed() <= index && source_.move_to(source_.passed())) {
    if (source_.passed() > most_items_.value_or(INT64_MAX)) part_.reset();
    if (part_ && !part_->again) part_->backlog.push_back(source_.item());
  }
  return source_.has_ended() ? std::nullopt : std::optional(source_.item());
}

std::optional<PendingItem> ExpectedStream::take_as_part(std::int64_t item) {
  if (part_ && part_->again && part_->again->move_to(item - spec_.items.first)) return part_->again->item();
  if (!part_ || part_->backlog.empty()) return std::nullopt;
  PendingItem next = std::move(part_->backlog.front());
  part_->backlog.pop_front();
  return next;
}

driver::Inputs ExpectedStream::expected(std::int64_t item, const driver::Run& start) {
  if (source_.needs_buffer()) {
    driver::Run trial = start.copy();
    trial.execute();
    cut_for_probe(trial);
  }
  std::optional<PendingItem> found = take(item);
  if (!found) found = take_as_part(item);
  if (!found) reject_lengths(source_, input_);
  return std::move(*found).decode();
}

base::Diagnostics ExpectedStream::compare(std::int64_t item, const driver::Run& run) {
  if (source_.needs_buffer()) cut_for_probe(run);
  std::optional<PendingItem> own = take(item);
  std::optional<PendingItem> as_part = take_as_part(item);
  if (!own && !as_part) reject_lengths(source_, input_);
  base::Diagnostics warnings;
  if (as_part) warnings = judge(item, run, std::move(*as_part), part_->wrong);
  if (own) warnings = judge(item, run, std::move(*own), wrong_);
  return warnings;
}

base::Diagnostics ExpectedStream::judge(std::int64_t item, const driver::Run& run, PendingItem expected,
                                        WrongItems& wrong) const {
  driver::Inputs arrays = std::move(expected).decode();
  base::Diagnostics warnings = driver::warnings_of(arrays);
  for (auto& entry : arrays) {
    const std::string& name = entry.first;
    driver::Verdict verdict =
        for_item(item, [&] { return run.compare(name, std::move(entry.second), spec_.criterion(name)); });
    if (!verdict.matches())
      ++wrong.try_emplace(name, WrongItem{item, std::move(verdict)}).first->second.wrong_items;
  }
  return warnings;
}

void ExpectedStream::finish(std::int64_t last) {
  if (source_.has_ended()) {
    // It is too short for the whole, and has lasted as the part.
    if (source_.passed() > last + 1 - spec_.items.first) reject_lengths(source_, input_);
    wrong_ = std::move(part_->wrong);
  } else if (last != spec_.items.last && source_.move_to(last + 1 - first_item_)) {
    base::Error error(stream_length_error, input_,
                      fmt::format("this stream ends after {}, but {} goes on",
                                  base::counted(last + 1, "item"), source_.place().file));
    if (const std::optional<std::int64_t> number = source_.reader().traits().first_number) {
      error.notes.emplace_back(
          fmt::format("if the files from number {} on are left from a longer run, remove them",
                      *number + source_.passed() - 1));
    }
    throw base::Error(std::move(error));
  }
}

}  // namespace vcop::suite
