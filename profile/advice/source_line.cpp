#include "profile/advice/source_line.hpp"

#include <algorithm>
#include <charconv>
#include <memory>

#include <fmt/format.h>

#include "asm/scanner.hpp"
#include "base/words.hpp"

namespace vcop::profile {

std::pair<std::string_view, std::int64_t> split_margin(std::string_view width) {
  const std::size_t plus = width.rfind('+');
  const std::string_view term = base::trimmed(width.substr(plus + 1));
  std::int64_t margin = 0;
  const char* const begin = std::to_address(term.begin());
  const char* const end = begin + term.size();
  if (plus == std::string_view::npos || std::from_chars(begin, end, margin).ptr != end) {
    return {width, 0};
  }
  return {base::trimmed(width.substr(0, plus)), margin};
}

SourceLine::SourceLine(const base::Source& source, std::int32_t file, std::int32_t line)
    : file_(file), line_(line) {
  const std::string text = source.place({.file = file, .line = line}).text;
  code_ = base::trimmed(std::string_view(text).substr(0, assembler::find_comment(text)));
  indent_ = text.substr(0, text.find(code_));
  comment_ = text.substr(indent_.size() + code_.size());
}

bool SourceLine::starts_with(std::string_view keyword) const {
  return base::same_word(base::first_word(code_), keyword);
}

bool SourceLine::mentions(std::string_view name) const {
  for (std::string_view rest = code_; !rest.empty();) {
    if (assembler::take_token(rest).text == name) return true;
  }
  return false;
}

void SourceLine::replace_word(std::string_view keyword, std::string_view with) {
  std::string replaced;
  for (std::string_view rest = code_; !rest.empty();) {
    const std::string_view token = assembler::take_token(rest).text;
    replaced += base::same_word(token, keyword) ? with : token;
  }
  code_ = std::move(replaced);
}

bool SourceLine::replace_part(std::string_view part, std::string_view with) {
  const std::size_t at = base::upper(code_).find(base::upper(part));
  if (at != std::string::npos) code_.replace(at, part.size(), with);
  return at != std::string::npos;
}

std::string_view SourceLine::field(std::size_t n) const {
  const std::vector<std::string_view> fields = assembler::split_at_commas(code_);
  if (n >= fields.size()) return {};
  return fields[n].starts_with('[') ? fields[n] : base::trimmed(fields[n].substr(0, fields[n].find('=')));
}

bool SourceLine::set_field(std::size_t n, std::string_view text) {
  const std::string_view old = field(n);
  if (old.empty()) return false;
  replace(old, text);
  return true;
}

std::string_view SourceLine::shape() const {
  const std::string_view text = field(shape_field);
  int depth = 0;
  for (std::size_t n = 0; text.starts_with('[') && n < text.size(); ++n) {
    depth += (text[n] == '[' ? 1 : 0) - (text[n] == ']' ? 1 : 0);
    if (depth == 0) return text.substr(0, n + 1);
  }
  return {};
}

std::string_view SourceLine::last_dimension() const {
  const std::string_view text = shape();
  if (text.empty()) return {};
  const std::vector<std::string_view> dimensions =
      assembler::split_at_commas(text.substr(1, text.size() - 2));
  return dimensions.empty() ? std::string_view() : dimensions.back();
}

void SourceLine::set_columns(std::int64_t columns, std::int64_t new_columns) {
  const std::string_view width = last_dimension();
  const auto [stem, margin] = split_margin(width);
  const std::int64_t new_margin = margin + new_columns - columns;
  replace(width, std::ranges::all_of(width, base::is_digit) ? std::to_string(new_columns)
                 : new_margin == 0                          ? std::string(stem)
                                                            : fmt::format("{} + {}", stem, new_margin));
}

bool SourceLine::set_attribute(std::string_view name, std::string_view value) {
  if (shape().empty()) return false;
  const std::string attribute = fmt::format("{}: {}", name, value);
  for (std::size_t n = shape_field + 1; !field(n).empty(); ++n) {
    const std::size_t colon = field(n).find(':');
    if (colon != std::string_view::npos && base::same_word(base::trimmed(field(n).substr(0, colon)), name)) {
      return set_field(n, attribute);
    }
  }
  std::string_view last = shape();
  for (std::size_t n = shape_field + 1; !field(n).empty(); ++n) last = field(n);
  replace(last, fmt::format("{}, {}", last, attribute));
  return true;
}

void SourceLine::replace(std::string_view part, std::string_view with) {
  code_.replace(part.data() - code_.data(), part.size(), with);
}

std::optional<SourceLine> line_above(const base::Source& source, base::Span span,
                                     std::initializer_list<std::string_view> keywords, std::int32_t limit) {
  for (std::int32_t number = span.line - 1; number > limit; --number) {
    SourceLine line(source, span.file, number);
    if (std::ranges::any_of(keywords, [&](std::string_view keyword) { return line.starts_with(keyword); })) {
      return line;
    }
  }
  return std::nullopt;
}

bool set_constant(const isa::Program& program, std::string_view name, std::int64_t value, Change& change) {
  const auto constant = std::ranges::find(program.constants, name, &isa::Constant::name);
  if (constant == program.constants.end()) return false;
  if (constant->is_argument) {
    change.arguments[constant->name] = value;
    return true;
  }
  for (std::int32_t file = 0; file < std::ssize(program.source.files); ++file) {
    for (std::int32_t number = 1; number <= program.source.files[file].line_count(); ++number) {
      SourceLine line(program.source, file, number);
      const std::string head(line.field(0));
      if (!line.starts_with(".const") || head.substr(head.find_last_of(" \t") + 1) != name) continue;
      line.set_code(head + " = " + std::to_string(value));
      change.edits.push_back(line.edit());
      return true;
    }
  }
  return false;
}

}  // namespace vcop::profile
