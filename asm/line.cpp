#include "asm/line.hpp"

#include <algorithm>

#include "asm/limits.hpp"
#include "asm/scanner.hpp"
#include "base/text.hpp"
#include "base/words.hpp"

namespace vcop::assembler {
namespace {

std::size_t longest_line(std::string_view text) {
  std::size_t longest = 0;
  std::size_t length = 0;
  for (const char c : text) {
    length = c == '\n' || c == '\r' ? 0 : length + 1;
    longest = std::max(longest, length);
  }
  return longest;
}

}  // namespace

const Substitutions::Item* Substitutions::find(std::string_view text) const {
  const Item* best = nullptr;
  for (const Substitutions* level = this; level != nullptr; level = level->outer.get()) {
    for (const Item& item : level->items) {
      if (text.starts_with(item.name) && (best == nullptr || item.name.size() > best->name.size())) {
        best = &item;
      }
    }
  }
  return best;
}

Line::Line(const StatementIndex& index, const StatementIndex::Entry& entry, int expansion,
           const Substitutions* substitutions)
    : index_(&index), begin_(entry.begin), expansion_(expansion), original_(index.code(entry)) {
  if (substitutions != nullptr) substitute(*substitutions);
}

void Line::substitute(const Substitutions& substitutions) {
  std::string_view unscanned = original_;
  Token token{};
  const auto is_in_string = [&](std::size_t at) {
    while (original_.size() - unscanned.size() <= at) token = take_token(unscanned);
    return token.kind == Token::Kind::String;
  };
  std::size_t copied = 0;
  for (std::size_t at = original_.find('\\'); at != std::string_view::npos;
       at = original_.find('\\', at + 1)) {
    if (original_.substr(at + 1).starts_with('\\') && is_in_string(at)) {
      ++at;  // an escaped backslash starts no parameter
      continue;
    }
    const Substitutions::Item* item = substitutions.find(original_.substr(at + 1));
    if (item == nullptr) continue;
    expanded_ += original_.substr(copied, at - copied);
    copied = at + 1 + item->name.size();
    splices_.push_back({at, copied, expanded_.size(), expanded_.size() + item->text.size()});
    expanded_ += item->text;
    if (expanded_.size() > max_source_bytes) break;
  }
  if (splices_.empty()) return;
  expanded_ += original_.substr(copied);
  if (expanded_.size() > max_line_bytes && longest_line(expanded_) > max_line_bytes) {
    base::fail(base::limit_error, span(base::trimmed(expanded_)), "the line expands to more than 64 KB");
  }
}

std::size_t Line::original_offset(std::size_t offset, bool is_end) const {
  const auto next = std::ranges::partition_point(splices_, [&](const Splice& splice) {
    return is_end ? splice.begin < offset : splice.begin <= offset;
  });
  if (next == splices_.begin()) return offset;
  const Splice& last = *(next - 1);
  if (offset >= last.end) return last.original_end + (offset - last.end);
  return is_end ? last.original_end : last.original_begin;
}

base::Span Line::span(std::string_view part) const {
  const std::size_t offset = part.data() - text().data();
  if (index_ == nullptr) {
    return {0, 1, static_cast<std::int32_t>(offset + 1), static_cast<std::int32_t>(part.size())};
  }
  const std::size_t begin = original_offset(offset, false);
  const std::size_t end = std::max(begin, original_offset(offset + part.size(), true));
  base::Span span = index_->span(begin_ + begin, begin_ + end);
  span.expansion = expansion_;
  return span;
}

void check_characters(const Line& line) {
  const std::string_view text = line.text();
  for (std::size_t i = 0; i < text.size();) {
    const char c = text[i];
    if (c == '"') {
      const std::size_t end = end_of_string(text, i);
      if (end == std::string_view::npos) {
        base::fail("syntax", line.span(text.substr(i, 1)), "this string is never closed");
      }
      i = end;
    } else if (c == '\\') {
      const std::string_view use = text.substr(i, 1 + base::first_word(text.substr(i + 1)).size());
      base::fail("unknown-name", line.span(use),
                 "{} is not a parameter of a macro, or the counter of a .rept, here", base::quote(use));
    } else if ((c >= ' ' && c <= '~') || base::is_blank(c)) {
      ++i;
    } else {
      const std::string_view stray = text.substr(i, base::next_character(text, i) - i);
      base::fail("bad-character", line.span(stray), "{}", base::describe_stray_character(stray));
    }
  }
}

}  // namespace vcop::assembler
