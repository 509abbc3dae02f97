#include "kernelc/syntax/logical_lines.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/words.hpp"
#include "kernelc/syntax/limits.hpp"

namespace vcop::kernelc {
namespace {

constexpr char dos_end_of_file = '\x1A';

constexpr bool ends_line(char c) { return c == '\n' || c == '\r'; }
constexpr bool is_space(char c) { return (base::is_blank(c) && !ends_line(c)) || c == dos_end_of_file; }
constexpr bool is_plain(char c) { return c >= ' ' && c <= '~' && c != '\\' && c != '$'; }

/// Wave would read a trigraph from `??`, and a `#` from `%:`.
constexpr bool starts_alternative_token(char first, char second) {
  return (first == '?' && second == '?') || (first == '%' && second == ':');
}

/// Wave gives these names a meaning that cannot be switched off, so it must not see them.
void disguise_builtins(std::string& line) {
  for (const std::string_view name : {"_Pragma", "__STDC__", "__INCLUDE_LEVEL__"}) {
    for (std::size_t at = line.find(name); at != std::string::npos; at = line.find(name, at + 1)) {
      const std::size_t end = at + name.size();
      const bool is_whole =
          (at == 0 || !base::continues_name(line[at - 1])) && !base::continues_name(line[end]);
      if (is_whole) line[end - 1] = '$';
    }
  }
}

std::size_t name_length(std::string_view text) {
  return std::ranges::find_if_not(text, base::continues_name) - text.begin();
}

}  // namespace

/// Reads a file's characters, passing over each backslash that ends a line. Every line end reads as '\n', and
/// so does the end of the file.
class LogicalLines::Cursor {
 public:
  explicit Cursor(std::string_view text) : text_(text) { skip_splices(); }

  bool at_end() const { return at_ == text_.size(); }
  char get() const { return at_end() || ends_line(text_[at_]) ? '\n' : text_[at_]; }
  int line() const { return line_; }
  int column() const { return static_cast<int>(at_ - line_start_) + 1; }

  void advance() {
    step();
    skip_splices();
  }
  bool starts(char first, char second) const {
    if (get() != first) return false;
    Cursor next = *this;
    next.advance();
    return next.get() == second;
  }
  /// Whether the quote here has a partner on its line.
  bool opens_literal() const {
    Cursor scan = *this;
    for (scan.advance(); scan.get() != '\n' && scan.get() != get(); scan.advance()) {
      if (scan.get() == '\\') scan.advance();
      if (scan.get() == '\n') break;
    }
    return scan.get() == get();
  }

 private:
  void step() {
    if (at_end()) return;
    const char c = text_[at_++];
    if (!ends_line(c)) return;
    if (c == '\r' && !at_end() && text_[at_] == '\n') ++at_;
    ++line_;
    line_start_ = at_;
  }

  void skip_splices() {
    while (!at_end() && text_[at_] == '\\') {
      std::size_t after = at_ + 1;
      while (after < text_.size() && is_space(text_[after])) ++after;
      if (after < text_.size() && !ends_line(text_[after])) return;
      at_ = after;
      step();
    }
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t line_start_ = 0;
  int line_ = 1;
};

LogicalLines::LogicalLines(std::string_view file, base::Span origin) : origin_(origin) {
  Cursor cursor(file);
  // The preprocessor refuses a file with too many tokens, so the rest of one is not needed.
  while (token_count_ <= max_tokens) {
    read_line(cursor);
    cursor.advance();
    end_line(cursor.line());
    if (!cursor.at_end()) continue;
    if (open_conditionals_.empty()) break;
    const Directive& open = *open_conditionals_.back();
    base::fail("preprocessor", open.span, "this #{} has no #endif", open.name);
  }
}

base::Span LogicalLines::locate(int line, int column, int length) const {
  const auto place = [](const Anchor& anchor) { return std::pair(anchor.line, anchor.column); };
  const auto after = std::ranges::upper_bound(anchors_, std::pair(line, column), {}, place);
  if (after != anchors_.begin() && after[-1].line == line) {
    line = after[-1].file_line;
    column += after[-1].file_column - after[-1].column;
  }
  return {origin_.file, line, column, length, origin_.expansion};
}

const Directive* LogicalLines::directive(int line) const {
  const auto found = directives_.find(line);
  return found == directives_.end() ? nullptr : &found->second;
}

void LogicalLines::read_line(Cursor& cursor) {
  std::string lone_quotes;
  for (char c = cursor.get(); c != '\n' && token_count_ <= max_tokens; c = cursor.get()) {
    const bool is_quote = c == '"' || c == '\'';
    if (cursor.starts('/', '/')) {
      while (cursor.get() != '\n') cursor.advance();
    } else if (cursor.starts('/', '*')) {
      append(cursor, ' ');
      ++token_count_;
      skip_block_comment(cursor);
    } else if (is_quote && lone_quotes.find(c) == std::string::npos && cursor.opens_literal()) {
      read_literal(cursor);
    } else {
      if (is_quote && lone_quotes.find(c) == std::string::npos) lone_quotes += c;
      const bool is_sound =
          is_plain(c) && !is_quote && (line_.empty() || !starts_alternative_token(line_.back(), c));
      append(cursor, is_space(c) ? ' ' : is_sound ? c : stray_byte);
      cursor.advance();
    }
  }
}

/// The contents of strings and characters mean nothing to the compiler, so only plain ones are kept.
void LogicalLines::read_literal(Cursor& cursor) {
  const char quote = cursor.get();
  const auto take = [&](char clean) {
    append(cursor, clean);
    cursor.advance();
  };
  take(quote);
  while (cursor.get() != quote) {
    const char c = cursor.get();
    if (c == '\\') take('_');
    take(is_plain(c) && c != '?' ? c : '_');
  }
  take(quote);
}

void LogicalLines::skip_block_comment(Cursor& cursor) const {
  const base::Span start{origin_.file, cursor.line(), cursor.column(), 2, origin_.expansion};
  cursor.advance();
  for (cursor.advance(); !cursor.starts('*', '/'); cursor.advance()) {
    if (cursor.at_end()) base::fail("syntax", start, "this comment has no '*/'");
  }
  cursor.advance();
  cursor.advance();
}

void LogicalLines::append(const Cursor& from, char clean) {
  const int column = static_cast<int>(line_.size()) + 1;
  const bool is_anchored = !anchors_.empty() && anchors_.back().line == line_number_;
  const Anchor last = is_anchored ? anchors_.back() : Anchor{line_number_, 1, line_number_, 1};
  if (from.line() != last.file_line || from.column() - last.file_column != column - last.column) {
    anchors_.push_back({line_number_, column, from.line(), from.column()});
    ++token_count_;
  }
  const char before = line_.empty() ? '\n' : line_.back();
  const bool continues_token =
      clean == ' ' ? before == ' ' : base::continues_name(clean) && base::continues_name(before);
  if (!continues_token) ++token_count_;
  line_ += clean;
  written_ += clean == ' ' ? ' ' : from.get();
}

void LogicalLines::end_line(int next_line) {
  const std::size_t first = line_.find_first_not_of(' ');
  if (first != std::string::npos) {
    disguise_builtins(line_);
    if (line_[first] == '#') tidy_directive(first);
    text_ += line_;
  }
  const int line_ends = std::max(next_line - line_number_, 1);
  text_.append(line_ends, '\n');
  token_count_ += line_ends;
  line_number_ = next_line;
  line_.clear();
  written_.clear();
}

/// Records a directive, and leaves Wave only the part that it should act on.
void LogicalLines::tidy_directive(std::size_t hash) {
  const std::size_t start = line_.find_first_not_of(' ', hash + 1);
  if (start == std::string::npos) return line_.clear();
  const std::size_t end = start + name_length(std::string_view(line_).substr(start));
  Directive& directive = directives_[line_number_];
  directive = {line_.substr(start, end - start),
               std::string(base::trimmed(std::string_view(written_).substr(end))),
               locate(line_number_, static_cast<int>(hash) + 1,
                      static_cast<int>(line_.find_last_not_of(' ') + 1 - hash))};
  if (line_.size() > max_directive_bytes) {
    base::fail(base::limit_error, directive.span, "a directive may have at most {} characters",
               max_directive_bytes);
  }
  match_conditional(directive);

  const std::string& name = directive.name;
  const std::string& argument = directive.argument;
  if (name == "define") return;
  if (name == "if" || name == "elif") {
    line_ = fmt::format("#{} {}", name, condition_macro);
  } else if (name == "ifdef" || name == "ifndef" || name == "undef") {
    const std::size_t macro = std::min(line_.find_first_not_of(' ', end), line_.size());
    line_.resize(macro + name_length(std::string_view(line_).substr(macro)));
  } else if (name == "else" || name == "endif") {
    line_ = "#" + name;
  } else if (name == "include" && (argument.starts_with('"') || argument.starts_with('<'))) {
    line_ = "#include \"recorded\"";
  } else if (name != "include") {
    // The preprocessor's hook acts on all the others by their records.
    line_ = "#error";
  }
}

void LogicalLines::match_conditional(const Directive& directive) {
  const std::string& name = directive.name;
  if (name == "if" || name == "ifdef" || name == "ifndef") return open_conditionals_.push_back(&directive);
  if (name != "elif" && name != "else" && name != "endif") return;
  if (open_conditionals_.empty()) base::fail("preprocessor", directive.span, "this #{} has no #if", name);
  if (name == "endif") return open_conditionals_.pop_back();
  const Directive* const before = std::exchange(open_conditionals_.back(), &directive);
  if (before->name == "else") {
    throw base::Error("preprocessor", directive.span, fmt::format("this #{} follows an #else", name),
                      {{"the #else is here", before->span}});
  }
}

}  // namespace vcop::kernelc
