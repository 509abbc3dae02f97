// Editing one line of assembly.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "profile/advice/advice.hpp"

namespace vcop::profile {

/// A line of source, being edited. Its indentation and its comment stay as they are. Words are matched in
/// either letter case unless they are the user's own names.
class SourceLine {
 public:
  SourceLine(const base::Source& source, std::int32_t file, std::int32_t line);
  SourceLine(const base::Source& source, base::Span span) : SourceLine(source, span.file, span.line) {}

  /// Without indentation or comment.
  const std::string& code() const { return code_; }
  void set_code(std::string code) { code_ = std::move(code); }
  bool starts_with(std::string_view keyword) const;
  bool mentions(std::string_view name) const;

  void replace_word(std::string_view keyword, std::string_view with);
  /// Replaces a part of a word, such as a mnemonic's suffix. Returns whether it found one.
  bool replace_part(std::string_view part, std::string_view with);

  /// Fields lie between the commas that are outside all brackets, and end at a `=`. Empty if there is none.
  std::string_view field(std::size_t n) const;
  bool set_field(std::size_t n, std::string_view text);

  // For the declaration of a buffer or a frame.
  static constexpr std::size_t shape_field = 2;
  /// Empty if the line does not spell a shape.
  std::string_view last_dimension() const;
  /// Rewrites that dimension, which is there and comes to `columns`.
  void set_columns(std::int64_t columns, std::int64_t new_columns);
  /// Replaces an attribute's value, or adds the attribute. Returns false if the line does not spell a shape.
  bool set_attribute(std::string_view name, std::string_view value);

  std::int32_t number() const { return line_; }
  const std::string& indent() const { return indent_; }
  LineEdit edit() const { return {file_, line_, code_.empty() ? "" : indent_ + code_ + comment_}; }

 private:
  std::string_view shape() const;
  /// `part` lies in `code_`.
  void replace(std::string_view part, std::string_view with);

  std::int32_t file_;
  std::int32_t line_;
  std::string indent_;
  std::string code_;
  std::string comment_;
};

/// Splits "tw + 8" into "tw" and 8. A width that ends in no such term has a margin of 0.
std::pair<std::string_view, std::int64_t> split_margin(std::string_view width);

/// The nearest line above `span`, and below line `limit`, that starts with one of the keywords.
std::optional<SourceLine> line_above(const base::Source& source, base::Span span,
                                     std::initializer_list<std::string_view> keywords,
                                     std::int32_t limit = 0);

/// Gives a `.const` another value by editing its line, or an `.arg` through Change::arguments. Returns false
/// if there is no such name.
bool set_constant(const isa::Program& program, std::string_view name, std::int64_t value, Change& change);

}  // namespace vcop::profile
