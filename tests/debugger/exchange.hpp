// Scripts of commands, and what they should say.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "tests/debugger/rig.hpp"

namespace vcop::debugger::testing {

/// Commands are separated by semicolons. `expected` is what those after the `|` say, or all if there is none.
struct Exchange {
  std::string script;
  std::string expected;
};

/// Whether they were all sound.
inline bool play(Debugger& debugger, Rig& rig, std::string script) {
  std::ranges::replace(script, ';', '\n');
  const std::size_t bar = script.find(" | ");
  const bool prepared = bar == std::string::npos || debugger.execute_script(script.substr(0, bar), "s");
  rig.output.clear();
  return prepared && debugger.execute_script(script.substr(bar == std::string::npos ? 0 : bar + 3), "s");
}

inline void check(const std::string& source, const std::vector<Exchange>& exchanges) {
  for (const auto& [script, expected] : exchanges) {
    Rig rig(source);
    Debugger debugger(rig.host(), rig.load(), rig);
    EXPECT_TRUE(play(debugger, rig, script)) << script;
    EXPECT_EQ(rig.output, expected + "\n") << script;
  }
}

}  // namespace vcop::debugger::testing
