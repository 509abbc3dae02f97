#pragma once

// What the parts of one pass over the source share.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "asm/assemble.hpp"
#include "base/reporter.hpp"
#include "asm/files.hpp"
#include "asm/symbols.hpp"
#include "link/formula_table.hpp"

namespace vcop::assembler {

using Arguments = std::map<std::string, std::int64_t>;

enum class Purpose : std::uint8_t {
  /// Only expand and declare, to find the dimensions that inputs set, and to meet any limit before memory is
  /// spent on steps. Other errors are left for the real pass to report.
  Survey,
  Build,
};

/// `label.P5`. The label may come later, so it is looked up at the end.
struct LabelUse {
  std::string label;
  int parameter;
  isa::Span span;
  bool may_patch = true;  ///< false in a load
};

struct Context {
  Purpose purpose;
  const Options& options;
  Arguments& arguments;  ///< the caller's, and those that shapes have set
  Files& files;
  isa::Program& program;

  Reporter reporter{program.source};
  Symbols symbols{};
  Budget budget{};
  std::vector<LabelUse> label_uses{};
  std::vector<isa::Address> label_addresses{};  ///< one for each use, once the blocks are placed
  bool repeating = false;                       ///< from a VCTRL to the end of its command

  bool surveying() const { return purpose == Purpose::Survey; }
  Environment environment() const { return {&program, &label_addresses}; }
};

}  // namespace vcop::assembler
