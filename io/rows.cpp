#include "io/rows.hpp"

#include <algorithm>
#include <array>

namespace vcop::io {

bool Rows::next() {
  cells_.clear();
  while (cells_.empty() && at_ < text_.size()) {
    ++line_;
    split_line();
    while (!at_line_end()) ++at_;
    at_ += text_.substr(at_).starts_with("\r\n") ? 2 : 1;
    while (!cells_.empty() && cells_.back().text.empty()) cells_.pop_back();
  }
  return !cells_.empty();
}

void Rows::split_line() {
  const std::size_t start = at_;
  char separator = 0;
  for (skip_blanks(); !at_line_end() && !at_comment(); skip_blanks()) {
    const int column = static_cast<int>(at_ - start) + 1;
    cells_.push_back({take_cell(), column, separator});
    skip_blanks();
    separator = !at_line_end() && (text_[at_] == ',' || text_[at_] == ';') ? text_[at_++] : ' ';
  }
  width_ = cells_.size() + (separator == ',' || separator == ';' ? 1 : 0);
}

std::string_view Rows::take_cell() {
  const std::size_t start = at_;
  const bool quoted = text_[at_] == '"';
  if (quoted) {
    do ++at_;
    while (!at_line_end() && text_[at_] != '"');
  }
  while (!at_line_end() && text_[at_] != ',' && text_[at_] != ';' && !at_blank() && !at_comment()) ++at_;
  std::string_view cell = text_.substr(start, at_ - start);
  if (!quoted || cell.size() < 2 || !cell.ends_with('"')) return cell;
  cell = cell.substr(1, cell.size() - 2);
  cell.remove_prefix(std::min(cell.find_first_not_of(" \t"), cell.size()));
  return cell.substr(0, cell.find_last_not_of(" \t") + 1);
}

void Rows::skip_blanks() {
  while (at_blank()) ++at_;
}

bool Rows::at_blank() const { return at_ < text_.size() && (text_[at_] == ' ' || text_[at_] == '\t'); }

bool Rows::at_line_end() const { return at_ >= text_.size() || text_[at_] == '\n' || text_[at_] == '\r'; }

bool Rows::at_comment() const {
  // A spreadsheet writes these in place of a value, which must not vanish as a comment would.
  static constexpr std::array<std::string_view, 7> failed_formulas{"#N/A",   "#DIV/0!", "#VALUE!", "#REF!",
                                                                   "#NAME?", "#NUM!",   "#NULL!"};
  if (text_[at_] != '#' && text_[at_] != '/') return false;
  const std::string_view rest = text_.substr(at_);
  if (rest[0] == '/') return rest.starts_with("//");
  return std::ranges::none_of(failed_formulas,
                              [rest](std::string_view text) { return rest.starts_with(text); });
}

}  // namespace vcop::io
