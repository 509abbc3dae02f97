// The buffers that stand behind a kernel's pointers: their shapes, and the slack around them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/reporter.hpp"
#include "driver/kernel/survey.hpp"
#include "driver/load.hpp"

namespace vcop::driver {

/// A parameter's name, or "planes_2" for an item of a list.
std::string buffer_name(const isa::Kernel& kernel, const SurveyedPointer& pointer);

/// A buffer for each of the survey's pointers, with no address yet. Errors, and accesses that reach
/// suspiciously far, go to the reporter.
std::vector<isa::Buffer> make_buffers(const isa::Kernel& kernel, const Survey& survey,
                                      const KernelRequest& request, const Inputs& inputs,
                                      const Inputs& expected, base::Reporter& reporter);

}  // namespace vcop::driver
