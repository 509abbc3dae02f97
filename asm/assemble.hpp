// Source text to an isa::Program.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/reporter.hpp"
#include "isa/kernel.hpp"
#include "isa/program.hpp"

namespace vcop::assembler {

/// What `.import` asks of the Kernel-C compiler.
struct Import {
  const base::SourceFile& file;
  std::map<std::string, std::string> macros;
  base::Source& source;  ///< gains the file, what it includes, and its macros' expansions
  base::Reporter& reporter;
};

/// The assembler opens no file itself. Any of the functions may be empty.
struct Options {
  /// Values for `.arg`. A name that the program does not declare is an error.
  std::map<std::string, std::int64_t> arguments;
  std::vector<std::string> include_folders;
  /// The text of a file for `.include`, or none if there is no such file. Throws base::Error with the
  /// cause if the file cannot be read.
  std::function<std::optional<std::string>(const std::string& path)> read_source;
  /// Buffer::contents for `file("...")`. Throws base::Error with the cause.
  std::function<std::vector<std::uint8_t>(const std::string& path, const isa::Buffer&)> read_contents;
  /// The shape of the input supplied for a buffer, if there is one of that rank. It sets each dimension that
  /// is a bare `.arg` missing from `arguments`.
  std::function<std::optional<base::Shape>(const std::string& buffer, std::size_t rank)> supplied_shape;

  /// The kernels of a file. Errors go to the import's reporter.
  std::function<std::vector<isa::Kernel>(const Import&)> compile;

  int cores = 1;  ///< CORES: from 1 to isa::max_cores
};

struct Result {
  std::optional<isa::Program> program;  ///< none if there is an error
  base::Diagnostics diagnostics;
};

Result assemble(const base::SourceFile& main, const Options& options);

}  // namespace vcop::assembler
