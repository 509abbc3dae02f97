#include "asm/statement_index.hpp"

#include <algorithm>
#include <array>

#include "asm/limits.hpp"
#include "base/words.hpp"

namespace vcop::assembler {
namespace {

/// A file keeps more problems than can be reported.
constexpr std::size_t max_problems = 64;

struct BlockWords {
  std::string_view opener;
  std::string_view closer;
};
constexpr std::array<BlockWords, 3> block_words{{{".if", ".endif"}, {".rept", ".endr"}, {".macro", ".endm"}}};

struct OpenBlock {
  const BlockWords* words;
  std::uint32_t opener;
  std::uint32_t last_part;  ///< the opener, or its `.else`
};

const BlockWords* find_block(std::string_view word, std::string_view BlockWords::* which) {
  const auto* found =
      std::ranges::find_if(block_words, [&](const auto& b) { return base::same_word(b.*which, word); });
  return found == block_words.end() ? nullptr : found;
}

/// What one line holds outside its strings.
struct LineScan {
  std::size_t comment = 0;  ///< where the comment starts, or else the line's length
  std::size_t first_brace = std::string_view::npos;
  int braces = 0;  ///< opened, less closed
};

LineScan scan_line(std::string_view line) {
  LineScan scan{.comment = line.size()};
  for (std::string_view rest = line; !rest.empty();) {
    const std::size_t at = line.size() - rest.size();
    const Token token = take_token(rest);
    if (token.kind == Token::Kind::Comment) scan.comment = at;
    if (token.is('{')) scan.first_brace = std::min(scan.first_brace, at);
    scan.braces += static_cast<int>(token.is('{')) - static_cast<int>(token.is('}'));
  }
  return scan;
}

/// A list whose '}' is missing stops at such a line, and does not swallow the file.
bool cannot_continue_list(std::string_view line) {
  const std::string_view word = base::first_word(line);
  return word.starts_with('.') || base::same_word(word, "VLOOP");
}

}  // namespace

StatementIndex::StatementIndex(const base::SourceFile& file, int index) : file_(index), code_(file.text()) {
  split(file);
  match_blocks();
}

base::Span StatementIndex::span(std::size_t begin, std::size_t end) const {
  const auto next = std::ranges::upper_bound(starts_, begin);
  if (next != starts_.end() && end >= *next) {
    end = begin + base::trimmed(std::string_view(code_).substr(begin, *next - begin)).size();
  }
  return {file_, static_cast<std::int32_t>(next - starts_.begin()),
          static_cast<std::int32_t>(begin - *(next - 1) + 1), static_cast<std::int32_t>(end - begin)};
}

base::Span StatementIndex::span_of(std::string_view part) const {
  const std::size_t begin = part.data() - code_.data();
  return span(begin, begin + part.size());
}

void StatementIndex::reject(Entry& entry, std::string_view name, std::string_view part, std::string message) {
  entry.role = Role::Broken;
  if (problems_.size() < max_problems) problems_.push_back({name, span_of(part), std::move(message)});
}

void StatementIndex::split(const base::SourceFile& file) {
  int open_braces = 0;
  std::string_view brace;
  const auto abandon_list = [&] {
    if (open_braces > 0) reject(entries_.back(), "syntax", brace, "this '{' is never closed");
    open_braces = 0;
  };
  starts_.reserve(file.line_count());
  entries_.reserve(file.line_count());
  for (int number = 1; number <= file.line_count(); ++number) {
    const std::string_view line = file.line(number);
    const auto begin = static_cast<std::uint32_t>(line.data() - file.text().data());
    const auto end = static_cast<std::uint32_t>(begin + line.size());
    starts_.push_back(begin);
    if (line.size() > max_line_bytes) {
      base::fail(base::limit_error, base::Span{file_, number, 1},
                 "the line has {} bytes, and the limit is 64 KB", line.size());
    }
    const LineScan scan = scan_line(line);
    std::fill(code_.begin() + begin + scan.comment, code_.begin() + end, ' ');
    if (open_braces > 0 && cannot_continue_list(line)) abandon_list();
    if (open_braces > 0) {
      entries_.back().end = end;
      ++entries_.back().lines;
    } else {
      const bool blank = base::trimmed(line.substr(0, scan.comment)).empty();
      entries_.push_back({.begin = begin, .end = end, .role = blank ? Role::Blank : Role::Statement});
      if (scan.braces > 0) brace = std::string_view(code_).substr(begin + scan.first_brace, 1);
    }
    open_braces = std::max(0, open_braces + scan.braces);
  }
  abandon_list();
}

void StatementIndex::match_blocks() {
  std::vector<OpenBlock> open;
  const auto abandon_blocks = [&](std::size_t keep, std::uint32_t end) {
    for (; open.size() > keep; open.pop_back()) {
      Entry& opener = entries_[open.back().opener];
      const BlockWords& words = *open.back().words;
      reject(opener, "unmatched-block", base::first_word(code(opener)),
             fmt::format("this {} has no {}", words.opener, words.closer));
      opener.partner = end - 1 == open.back().opener ? 0 : end - 1;
    }
  };
  for (std::uint32_t i = 0; i < entries_.size(); ++i) {
    Entry& entry = entries_[i];
    const std::string_view text = base::trimmed(code(entry));
    if (entry.role != Role::Statement || !text.starts_with('.')) continue;
    const std::string_view word = base::first_word(text);
    if (const BlockWords* opened = find_block(word, &BlockWords::opener)) {
      if (std::ranges::count(open, opened, &OpenBlock::words) == max_nesting) {
        base::fail(base::limit_error, span_of(word), "{} is nested more than {} deep", opened->opener,
                   max_nesting);
      }
      entry.role = Role::Opener;
      open.push_back({opened, i, i});
      continue;
    }
    const bool is_else = base::same_word(word, ".else");
    const BlockWords* words = find_block(is_else ? ".endif" : word, &BlockWords::closer);
    if (words == nullptr) continue;
    const auto block = std::ranges::find(open.rbegin(), open.rend(), words, &OpenBlock::words);
    if (block == open.rend()) {
      reject(entry, "unmatched-block", word, fmt::format("this {} has no {}", word, words->opener));
      continue;
    }
    abandon_blocks(open.rend() - block, i);
    if (is_else && open.back().last_part != open.back().opener) {
      reject(entry, "unmatched-block", word, "this .if already has an .else");
      continue;
    }
    if (const std::string_view rest = base::trimmed(text.substr(word.size())); !rest.empty()) {
      reject(entry, "syntax", rest, fmt::format("nothing may follow {}", word));
    }
    entry.role = Role::Closer;
    entries_[open.back().last_part].partner = i;
    open.back().last_part = i;
    if (!is_else) open.pop_back();
  }
  abandon_blocks(0, static_cast<std::uint32_t>(entries_.size()));
}

}  // namespace vcop::assembler
