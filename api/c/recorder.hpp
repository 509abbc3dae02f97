// Saves a call of a kernel as a test case, which `vcop debug` opens.
#pragma once

#include <string>

#include "api/c/run_plan.hpp"
#include "emu/machine.hpp"

namespace vcop::runtime {

/// Writes STEM.test.toml, with bytecode and data files beside it, and returns that path. `before` is the
/// machine as the plan's first run found it. The case expects what its own replay gives. Throws base::Error.
std::string record_call(const RunPlan& plan, const emu::Machine& before, const emu::Settings& settings,
                        const std::string& stem);

}  // namespace vcop::runtime
