#include "base/source.hpp"

#include <algorithm>
#include <utility>

#include "base/words.hpp"

namespace vcop::base {

SourceFile::SourceFile(std::string name, std::string text) : name_(std::move(name)), text_(std::move(text)) {
  for (std::size_t at = 0; at < text_.size();) {
    starts_.push_back(static_cast<std::uint32_t>(at));
    while (at < text_.size() && text_[at] != '\r' && text_[at] != '\n') ++at;
    at += std::string_view(text_).substr(at).starts_with("\r\n") ? 2 : 1;
  }
}

std::string_view SourceFile::line(int number) const {
  if (number < 1 || number > line_count()) return {};
  const std::size_t start = starts_[number - 1];
  const std::size_t end = number < line_count() ? starts_[number] : text_.size();
  std::string_view text = std::string_view(text_).substr(start, end - start);
  while (text.ends_with('\n') || text.ends_with('\r')) text.remove_suffix(1);
  return text;
}

Place Source::place(Span span) const {
  if (span.file < 0 || std::cmp_greater_equal(span.file, files.size())) return {};
  const SourceFile& file = files[span.file];
  if (span.line < 1) return {.file = file.name()};
  const std::string_view text = file.line(span.line);
  const int end = static_cast<int>(text.size()) + 1;
  const int column = std::clamp(span.column, 0, end);
  return {file.name(), span.line, column, std::clamp(span.length, 0, end + 1 - column), std::string(text)};
}

Span Source::narrow(Span span, std::string_view word) const {
  const std::string text = place(span).text;
  if (word.empty() || span.column < 1 || span.length < 1) return span;
  const std::size_t first = span.column - 1;
  const std::size_t end = std::min(text.size(), first + span.length);
  for (std::size_t at = first; at + word.size() <= end; ++at) {
    const std::size_t after = at + word.size();
    if (at > 0 && continues_name(text[at - 1])) continue;
    if (after < text.size() && continues_name(text[after])) continue;
    if (same_word(text.substr(at, word.size()), word)) {
      span.column = static_cast<std::int32_t>(at + 1);
      span.length = static_cast<std::int32_t>(word.size());
      break;
    }
  }
  return span;
}

Diagnostic Source::diagnose(std::string_view name, Severity severity, Span span, std::string message,
                            std::vector<Note> notes) const {
  // A runaway recursion would bury the cause, so only the innermost calls and the outermost get a note.
  constexpr std::size_t innermost_calls = 6;
  const std::vector<Span> stack = call_stack(*this, span);
  for (std::size_t n = stack.size() - 1; n > 0; --n) {
    if (stack.size() - n > innermost_calls && n > 1) continue;
    notes.push_back({expansions[stack[n].expansion].note, place(stack[n - 1]), true});
  }
  return {std::string(name), severity, place(span), std::move(message), std::move(notes)};
}

std::vector<Span> call_stack(const Source& source, Span span) {
  std::vector<Span> stack{span};
  // A call comes before what it expands to, which bounds the walk even for damaged bytecode.
  for (auto limit = std::ssize(source.expansions); span.expansion >= 0 && span.expansion < limit;) {
    limit = span.expansion;
    span = stack.emplace_back(source.expansions[limit].call);
  }
  std::ranges::reverse(stack);
  return stack;
}

}  // namespace vcop::base
