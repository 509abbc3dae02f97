// Compiles Kernel-C text, and evaluates a kernel's formulas as a call would.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "kernelc/compile.hpp"

namespace vcop::front_tests {

struct Compiled : kernelc::Compilation {
  base::Diagnostics diagnostics;

  /// Each diagnostic as "line:column: name: message".
  std::vector<std::string> lines() const;
};

/// `headers` are the other files, by their paths.
Compiled compile_file(const std::string& text, const std::map<std::string, std::string>& headers = {},
                      kernelc::Options options = {});

/// A kernel with the pointers a, b (int16), w (int32) and u (uint8), the `int n`, and the vectors x, y and z.
/// The body is its line 2.
std::string kernel_with(const std::string& body);
/// A loop of n trips over i around the statements, with the generator g.
std::string in_loop(const std::string& statements);

/// A call's arguments, by name. Element k of a list is its argument plus k, or plus 100 j + k in a list of
/// lists. Pointers that are not given lie 0x1000 apart, and memory holds the low byte of each address.
using Arguments = std::map<std::string, std::int64_t>;

struct Call {
  isa::Parameters parameters;
  std::vector<std::string> failed_assertions;  ///< as "name: message"
};

Call call(const isa::Kernel& kernel, const Arguments& arguments, std::size_t command = 0,
          std::int64_t repeat = 0);

}  // namespace vcop::front_tests
