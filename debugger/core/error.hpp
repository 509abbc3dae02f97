// The two ways in which a command ends early.
#pragma once

#include <utility>

#include <fmt/format.h>

#include "base/error.hpp"

namespace vcop::debugger {

/// Thrown out of a long run or search when the user asks for it to end.
struct Interrupted {};

/// Refuses a command or an expression. The message gives the cause and, where there is one, the fix.
template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw base::Error("debugger", {}, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace vcop::debugger
