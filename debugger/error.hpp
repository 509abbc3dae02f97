#pragma once

#include <stdexcept>
#include <utility>

#include <fmt/core.h>

namespace vcop::debugger {

/// A command or an expression that is wrong. what() gives the cause and, where there is one, the fix.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Thrown out of a long run or search when the user asks for it to end.
struct Interrupted {};

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace vcop::debugger
