// What the files of this folder share.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "isa/program.hpp"

namespace vcop::isa {

/// Adds to a check's diagnostics. Unlike a front end's base::Reporter, it keeps them in order and never
/// throws.
struct Findings {
  /// More than anyone would read.
  static constexpr std::size_t plenty = 200;

  const base::Source& source;
  base::Diagnostics& found;

  /// Returns false, so that a check can end with `return error(...)`.
  bool error(std::string_view name, base::Span span, std::string message,
             std::vector<base::Note> notes = {}) const {
    if (!has_seen_enough()) {
      found.push_back(
          source.diagnose(name, base::Severity::Error, span, std::move(message), std::move(notes)));
    }
    return false;
  }

  void warn(base::Warning warning, base::Span span, std::string message,
            std::vector<base::Note> notes) const {
    if (found.size() < plenty) {
      found.push_back(source.diagnose(warning, span, std::move(message), std::move(notes)));
    }
  }

  bool has_seen_enough() const { return found.size() >= plenty && has_errors(found); }

  /// For what no source text can say, and so only a damaged file.
  bool malformed(base::Span span, std::string message) const {
    return error("bad-program", span, std::move(message));
  }
};

inline bool exists(const Program& program, BufferId id) {
  return static_cast<std::size_t>(id) < program.buffers.size();
}

/// What a late formula may read where it stands.
struct FormulaRules {
  const Program& program;
  const TileBlock* block;
  Dependencies allowed;

  bool accept(const Formula& formula) const;
  bool accept(const Assertion& assertion) const;
};

void check_cores(const Program& program, Findings findings);

/// The part of check_body() that depends on the kind of command, for a body that has passed the rest.
void check_kind(const Command& command, Findings findings);

}  // namespace vcop::isa
