// What the parts of one pass over the source share.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "asm/assemble.hpp"
#include "asm/files.hpp"
#include "asm/labels.hpp"
#include "asm/symbols.hpp"
#include "base/reporter.hpp"
#include "link/unlinked_program.hpp"

namespace vcop::assembler {

using Arguments = std::map<std::string, std::int64_t>;

enum class Purpose : std::uint8_t {
  /// Only expand and declare, to find the dimensions that inputs set, and to meet any limit before memory is
  /// spent on steps. Other errors are left for the real pass to report.
  Survey,
  Build,
};

struct Context {
  Purpose purpose;
  const Options& options;
  Arguments& arguments;  ///< the caller's, and those that shapes have set
  Files& files;
  isa::Program& program;

  base::Reporter reporter{program.source, "assembler"};
  link::UnlinkedProgram unlinked{program, reporter};
  Symbols symbols{};
  Labels labels{};
  base::WarningSet allowed{};  ///< by `.allow`, for the next statement
  bool repeating = false;      ///< from a VCTRL to the end of its command

  bool surveying() const { return purpose == Purpose::Survey; }
};

}  // namespace vcop::assembler
