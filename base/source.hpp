// A program's source text, and the map from its parts back to that text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/warning.hpp"

namespace vcop::base {

/// A stretch of one line. It is nowhere if `line` is 0.
struct Span {
  std::int32_t file = 0;
  std::int32_t line = 0;
  std::int32_t column = 0;
  std::int32_t length = 0;
  std::int32_t expansion = -1;  ///< the macro call or include that produced the line, if any

  bool operator==(const Span&) const = default;
};

/// A call's own expansion, if it has one, comes earlier in Source::expansions.
struct Expansion {
  Span call;
  std::string note;     ///< "in the macro 'sort', called here"
  std::string macro{};  ///< the macro's name; empty for an include
  std::string text{};   ///< the call, after the substitutions of the macros around it

  bool operator==(const Expansion&) const = default;
};

class SourceFile {
 public:
  SourceFile(std::string name, std::string text);

  const std::string& name() const { return name_; }
  const std::string& text() const { return text_; }
  int line_count() const { return static_cast<int>(starts_.size()); }
  /// Without its LF, CRLF or CR. Empty for a number that is out of range.
  std::string_view line(int number) const;

  bool operator==(const SourceFile&) const = default;

 private:
  std::string name_;
  std::string text_;
  std::vector<std::uint32_t> starts_;
};

/// No span can make these functions fail: one that points nowhere gives a place with no line.
struct Source {
  std::vector<SourceFile> files;  ///< the main file first
  std::vector<Expansion> expansions;

  Place place(Span span) const;
  /// The first whole `word` inside the span, in either letter case; or else the span itself.
  Span narrow(Span span, std::string_view word) const;
  /// A diagnostic at `span`. After `notes` comes one for each macro call or include on the way there.
  Diagnostic diagnose(std::string_view name, Severity severity, Span span, std::string message,
                      std::vector<Note> notes = {}) const;
  Diagnostic diagnose(Warning warning, Span span, std::string message, std::vector<Note> notes) const {
    return diagnose(name(warning), Severity::Warning, span, std::move(message), std::move(notes));
  }

  bool operator==(const Source&) const = default;
};

/// The macro calls and includes that lead to a span, outermost first, and then the span itself.
std::vector<Span> call_stack(const Source& source, Span span);

}  // namespace vcop::base
