// The one exception that the libraries throw for bad input: a source, a file, a command or an option.
#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/diagnostic.hpp"
#include "base/source.hpp"

namespace vcop::base {

/// Where something went wrong: nowhere, at a place in some file, or at a span of a program's source.
struct Location {
  Place place;
  Span span;

  Location() = default;
  Location(Place in_file) : place(std::move(in_file)) {}
  Location(std::string file, int line = 0, int column = 0) : place{std::move(file), line, column} {}
  Location(Span in_source) : span(in_source) {}
};

/// A note whose span has not been looked up in the source yet.
struct Remark {
  std::string message;
  Span span;
  Remedy remedy;

  Remark(std::string text, Remedy advised) : message(std::move(text)), remedy(std::move(advised)) {}
  Remark(std::string text, Span at = {}) : message(std::move(text)), span(at) {}
  Remark(const char* text, Span at = {}) : message(text), span(at) {}
};

struct Error : std::exception {
  std::string name;  ///< the diagnostic's, such as "shape-mismatch"
  Location location;
  std::string message;  ///< the cause, without the place
  std::vector<Remark> notes;

  Error(std::string_view diagnostic_name, Location where, std::string cause, std::vector<Remark> remarks = {})
      : name(diagnostic_name),
        location(std::move(where)),
        message(std::move(cause)),
        notes(std::move(remarks)) {}

  const char* what() const noexcept override { return message.c_str(); }

  /// `source` is what the spans refer to.
  Diagnostic diagnostic(const Source& source = {}, Severity severity = Severity::Error) const;
};

/// The name of the errors that end an assembly or a compilation at once.
inline constexpr std::string_view limit_error = "limit";

template <class... Args>
[[noreturn]] void fail(std::string_view name, Location where, fmt::format_string<Args...> format,
                       Args&&... args) {
  throw Error(name, std::move(where), fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace vcop::base
