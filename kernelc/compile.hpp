// Kernel-C text to isa::Kernels. This is the only header of the folder that others include.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/reporter.hpp"
#include "base/source.hpp"
#include "isa/kernel.hpp"

namespace vcop::kernelc {

/// The compiler opens no file itself.
struct Options {
  /// Each name is defined as its text before the first line.
  std::map<std::string, std::string> macros{};
  std::vector<std::string> include_folders{};
  /// The text of a file for `#include`, or none if there is no such file. Throws base::Error with the cause
  /// if the file cannot be read. It may be empty.
  std::function<std::optional<std::string>(const std::string& path)> read_source{};
  /// Whether operations may leave the order of the source.
  bool schedule = true;
};

struct Compilation {
  std::vector<isa::Kernel> kernels;  ///< in the order of the source; none if there was an error
  /// The names in Options::macros that the preprocessor expanded or tested.
  std::set<std::string> used_macros;
};

/// Appends `file`, the files that it includes and its macro expansions to `source`, which must be the
/// reporter's. Errors and warnings go to the reporter; no base::Error or base::GiveUp escapes.
Compilation compile(const base::SourceFile& file, const Options& options, base::Source& source,
                    base::Reporter& reporter);

/// The kernels' names and parameters, without commands or spans, for a caller that must tell arguments from
/// macros before it compiles. Here Options::macros steer directives, but replace no name in the kernels'
/// text. It reports nothing, and gives what it can of a faulty file.
std::vector<isa::Kernel> signatures(const base::SourceFile& file, const Options& options);

}  // namespace vcop::kernelc
