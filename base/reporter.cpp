#include "base/reporter.hpp"

#include <algorithm>

#include "asm/limits.hpp"

namespace vcop::assembler {
namespace {

constexpr int max_failures = 10'000;

bool is_call_note(const isa::Note& note) {
  return note.message.ends_with(called_here) || note.message.ends_with(included_here);
}

/// The line and column of the main file that a diagnostic comes from.
std::pair<int, int> main_position(const isa::Diagnostic& diagnostic) {
  const bool expanded = !diagnostic.notes.empty() && is_call_note(diagnostic.notes.back());
  const isa::Place& place = expanded ? diagnostic.notes.back().place : diagnostic.place;
  return {place.line, place.column};
}

std::string identity(const isa::Diagnostic& diagnostic) {
  const auto text = [](const isa::Place& place) {
    return fmt::format(" {}:{}:{}", place.file, place.line, place.column);
  };
  std::string key = diagnostic.name + text(diagnostic.place);
  for (const isa::Note& note : diagnostic.notes) {
    if (is_call_note(note)) key += text(note.place);
  }
  return diagnostic.place.line == 0 ? key + diagnostic.message : key;
}

}  // namespace

isa::Diagnostic Reporter::diagnose(const Error& error, isa::Severity severity) const {
  std::vector<isa::Note> notes;
  notes.reserve(error.notes.size());
  for (const Remark& remark : error.notes) {
    notes.push_back({remark.message, remark.span.line == 0 ? isa::Place{} : source_.place(remark.span)});
  }
  return source_.diagnose(error.name, severity, error.span, error.message, std::move(notes));
}

void Reporter::add(const Error& error) { add(diagnose(error, isa::Severity::Error)); }

void Reporter::warn(isa::Warning warning, isa::Span span, std::string message,
                    const std::vector<Remark>& notes) {
  add(diagnose({isa::name(warning), span, std::move(message), notes}, isa::Severity::Warning));
}

void Reporter::add(isa::Diagnostic diagnostic) {
  const bool is_error = diagnostic.severity != isa::Severity::Warning;
  if (is_error) count_failure();
  if (!seen_.insert(identity(diagnostic)).second) return;
  const bool at_limit = diagnostic.name == limit_error;
  diagnostics_.push_back(std::move(diagnostic));
  if (at_limit) throw Stop{};
  if (is_error && ++errors_ == max_errors) {
    auto& notes = diagnostics_.back().notes;
    notes.insert(notes.begin(), {fmt::format("the assembler stops after {} errors", max_errors)});
    throw Stop{};
  }
}

void Reporter::count_failure() {
  if (++failures_ > max_failures) throw Stop{};
}

isa::Diagnostics Reporter::take() {
  std::ranges::stable_sort(diagnostics_, {}, main_position);
  return std::move(diagnostics_);
}

}  // namespace vcop::assembler
