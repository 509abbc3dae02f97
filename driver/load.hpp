// Turns a source or a bytecode file into a program.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/warning.hpp"
#include "io/data.hpp"
#include "isa/program.hpp"

namespace vcop::driver {

class FileCache;

/// What the caller supplies, by the buffer's name.
using Inputs = std::map<std::string, io::Data>;

struct Request {
  /// A source or a bytecode file.
  std::string path;
  /// Source to use instead of the file's. `path` still names it, and includes are relative to it.
  std::optional<std::string> text{};
  std::map<std::string, std::int64_t> arguments{};
  std::vector<std::string> include_folders{};
  base::WarningSet silenced{};
  /// Where the files are kept from one load to the next. If it is null, each load reads them afresh.
  std::shared_ptr<FileCache> files{};
};

struct Loaded {
  std::shared_ptr<const isa::Program> program;  ///< null if there is an error
  base::Diagnostics diagnostics;
};

/// Assembles or decodes a program. The shapes of `inputs` set arguments. Every failure is a diagnostic.
Loaded load(Request request, const Inputs& inputs = {});

/// Whether each input that names a buffer has a shape which that buffer takes.
bool shapes_fit(const isa::Program& program, const Inputs& inputs);

}  // namespace vcop::driver
