// What a front end hands to the linker.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/reporter.hpp"
#include "isa/program.hpp"
#include "link/formula_table.hpp"
#include "link/unlinked_command.hpp"

namespace vcop::link {

/// The address of a command's parameter, as in `label.P5`. A formula reads use n as leaf(on_label, n).
struct LabelUse {
  std::string label;
  int parameter;
  base::Span span;
  bool may_patch = true;       ///< false in a load
  bool is_whole_call = false;  ///< `label.pblock`, through which any parameter of a call may be patched
  /// In Program::commands(). The label may come later, so the front end sets this last; none if it is
  /// unknown.
  std::optional<std::size_t> command{};
  base::Span definition{};
};

/// A program with all its steps, but without parameter registers, parameter blocks or scratch addresses.
struct UnlinkedProgram {
  isa::Program& program;
  base::Reporter& reporter;
  std::vector<UnlinkedCommand> commands{};  ///< one for each of Program::commands()
  std::vector<LabelUse> label_uses{};
  std::vector<isa::Address> label_addresses{};  ///< one for each use, once the blocks are placed
  Budget budget{};

  /// Reads the addresses of scratch buffers and of labels, once they are placed.
  isa::Environment environment() const {
    return {.read = [this](const isa::Reference& leaf) -> std::int64_t {
      if (leaf.source == isa::on_label) return label_addresses[leaf.which];
      return program.buffers[leaf.which].base().encode();
    }};
  }
};

}  // namespace vcop::link
