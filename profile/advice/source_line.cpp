#include "profile/advice/source_line.hpp"

#include <algorithm>

#include "asm/scanner.hpp"
#include "base/words.hpp"

namespace vcop::profile {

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
  code_.replace(old.data() - code_.data(), old.size(), text);
  return true;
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
