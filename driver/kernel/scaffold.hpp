// Writes the assembly that calls a kernel as a direct run would, for a user to grow.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "driver/load.hpp"

namespace vcop::driver {

struct Scaffold {
  std::string text;  ///< empty if there is an error
  /// For each pointer, or item of a list of them, the name of its buffer. Assembly reserves some names that C
  /// does not.
  std::map<std::string, std::string> buffer_names{};
  std::vector<std::string> guessed{};  ///< the arguments and pointers whose values or shapes are made up
  base::Diagnostics diagnostics{};
};

/// The request is for a Kernel-C file, beside which the text belongs. Whatever it leaves open is guessed.
Scaffold write_scaffold(Request request, const Inputs& inputs);

}  // namespace vcop::driver
