// Collects what goes wrong in a source, so that a front end can go on after an error.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/source.hpp"
#include "base/warning.hpp"

namespace vcop::base {

/// Thrown to abandon a statement for a cause that is already reported.
struct FollowOn {};

/// Thrown to abandon the whole source.
struct GiveUp {};

inline constexpr int max_errors = 50;

class Reporter {
 public:
  /// `tool` is "assembler" or "compiler".
  Reporter(const Source& source, std::string_view tool) : source_(source), tool_(tool) {}

  /// Each throws GiveUp at a limit, or when there are too many errors to go on.
  void add(const Error& error);
  void add(Diagnostic diagnostic);
  void warn(Warning warning, Span span, std::string message, const std::vector<Remark>& notes = {});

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

  /// Runs a whole front end, to its end or until it gives up, and takes the diagnostics.
  template <class Action>
  Diagnostics collect(const Action& action) try {
    attempt(action);
    return take();
  } catch (const GiveUp&) {
    return take();
  }

  const Source& source() const { return source_; }
  bool failed() const { return failures_ > 0; }
  /// Takes the diagnostics, in the order of the source.
  Diagnostics take();

 private:
  void count_failure();

  const Source& source_;
  std::string_view tool_;
  Diagnostics diagnostics_;
  /// A line inside `.rept` is reported once, not once for each turn.
  std::set<std::string> seen_;
  int errors_ = 0;
  int failures_ = 0;  ///< errors, with those that were not worth reporting
};

}  // namespace vcop::base
