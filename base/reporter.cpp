#include "base/reporter.hpp"

#include <algorithm>

namespace vcop::base {
namespace {

constexpr int max_failures = 10'000;

/// The line and column of the main file that a diagnostic comes from.
std::pair<int, int> main_position(const Diagnostic& diagnostic) {
  const bool expanded = !diagnostic.notes.empty() && diagnostic.notes.back().is_expansion;
  const Place& place = expanded ? diagnostic.notes.back().place : diagnostic.place;
  return {place.line, place.column};
}

std::string identity(const Diagnostic& diagnostic) {
  const auto text = [](const Place& place) {
    return fmt::format(" {}:{}:{}", place.file, place.line, place.column);
  };
  std::string key = diagnostic.name + text(diagnostic.place);
  for (const Note& note : diagnostic.notes) {
    if (note.is_expansion) key += text(note.place);
  }
  return diagnostic.place.line == 0 ? key + diagnostic.message : key;
}

}  // namespace

void Reporter::add(const Error& error) { add(error.diagnostic(source_)); }

void Reporter::warn(Warning warning, Span span, std::string message, const std::vector<Remark>& notes) {
  add(Error(name(warning), span, std::move(message), notes).diagnostic(source_, Severity::Warning));
}

void Reporter::add(Diagnostic diagnostic) {
  const bool is_error = diagnostic.severity != Severity::Warning;
  if (is_error) count_failure();
  if (!seen_.insert(identity(diagnostic)).second) return;
  const bool at_limit = diagnostic.name == limit_error;
  diagnostics_.push_back(std::move(diagnostic));
  if (at_limit) throw GiveUp{};
  if (is_error && ++errors_ == max_errors) {
    auto& notes = diagnostics_.back().notes;
    notes.insert(notes.begin(), {fmt::format("the {} stops after {} errors", tool_, max_errors)});
    throw GiveUp{};
  }
}

void Reporter::count_failure() {
  if (++failures_ > max_failures) throw GiveUp{};
}

Diagnostics Reporter::take() {
  std::ranges::stable_sort(diagnostics_, {}, main_position);
  return std::move(diagnostics_);
}

}  // namespace vcop::base
