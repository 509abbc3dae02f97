// Breakpoints and watchpoints, and their hits.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/table.hpp"
#include "debugger/core/breakpoint_location.hpp"
#include "debugger/core/expression.hpp"

namespace vcop::debugger {

/// A breakpoint or a watchpoint. As in gdb, they share one series of numbers.
struct Breakpoint {
  enum class Kind : std::uint8_t {
    Break,
    Change,  ///< watch
    Read,    ///< rwatch
    Access,  ///< awatch: a read, or a write even of the same value
  };

  struct KindInfo {
    Kind id;
    std::string_view command;
    std::string_view title;
  };
  static constexpr auto kinds = base::table<KindInfo>({
      {Kind::Break, "break", "Breakpoint"},
      {Kind::Change, "watch", "Watchpoint"},
      {Kind::Read, "rwatch", "Read watchpoint"},
      {Kind::Access, "awatch", "Access watchpoint"},
  });

  Kind kind = Kind::Break;
  int number = 0;
  bool enabled = true;
  bool temporary = false;
  int hits = 0;
  std::optional<Expression> condition{};

  BreakpointLocation location{};        ///< of a breakpoint
  std::optional<Expression> subject{};  ///< of a watchpoint
  std::optional<Lvalue> lvalue{};       ///< of the subject, as its indices stood when it was set

  std::string_view title() const { return temporary ? "Temporary breakpoint" : base::row(kinds, kind).title; }
  /// The command that sets one like it.
  std::string_view command() const { return temporary ? "tbreak" : base::row(kinds, kind).command; }
};

using Breakpoints = std::vector<Breakpoint>;

/// Why a breakpoint or a watchpoint stopped a run.
struct Hit {
  int number = 0;
  std::string subject{};  ///< the part of it that was touched: "dst[3, 5]"
  std::vector<std::int64_t> before{};
  std::vector<std::int64_t> after{};
  std::optional<int> lane{};
  /// Whether an instruction or a transfer did it, rather than the step of the loops that follows.
  bool by_instruction = false;
  std::string problem{};  ///< with the condition, which then counts as true
};

}  // namespace vcop::debugger
