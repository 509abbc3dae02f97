#pragma once

// How the assembler gives up on a line, and how it collects what went wrong.

#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "base/diagnostic.hpp"
#include "base/source.hpp"

namespace vcop::assembler {

struct Remark {
  std::string message;
  isa::Span span{};
};

/// Thrown to abandon a statement.
struct Error {
  std::string_view name;
  isa::Span span;
  std::string message;
  std::vector<Remark> notes{};
};

/// The name of the errors that end the assembly at once.
inline constexpr std::string_view limit_error = "limit";

/// Thrown to abandon a statement for a cause that is already reported.
struct FollowOn {};

/// Thrown to abandon the assembly.
struct Stop {};

template <class... Args>
[[noreturn]] void fail(std::string_view name, isa::Span span, fmt::format_string<Args...> format,
                       Args&&... args) {
  throw Error{name, span, fmt::format(format, std::forward<Args>(args)...)};
}

/// The ends of the notes that lead from a line to the macro call or `.include` that produced it.
inline constexpr std::string_view called_here = "called here";
inline constexpr std::string_view included_here = "included here";

class Reporter {
 public:
  explicit Reporter(const isa::Source& source) : source_(source) {}

  /// Each throws Stop at a limit, or when there are too many errors to go on.
  void add(const Error& error);
  void add(isa::Diagnostic diagnostic);
  void warn(isa::Warning warning, isa::Span span, std::string message, const std::vector<Remark>& notes = {});

  /// Runs `action`, and reports the error that it throws, if any. Returns whether it succeeded.
  template <class Action>
  bool attempt(const Action& action) {
    try {
      action();
      return true;
    } catch (const Error& error) {
      add(error);
    } catch (const FollowOn&) {
      count_failure();
    }
    return false;
  }

  const isa::Source& source() const { return source_; }
  bool failed() const { return failures_ > 0; }
  /// In the order of the source.
  isa::Diagnostics take();

 private:
  isa::Diagnostic diagnose(const Error& error, isa::Severity severity) const;
  void count_failure();

  const isa::Source& source_;
  isa::Diagnostics diagnostics_;
  /// A line inside `.rept` is reported once, not once for each turn.
  std::set<std::string> seen_;
  int errors_ = 0;
  int failures_ = 0;  ///< errors, with those that were not worth reporting
};

}  // namespace vcop::assembler
