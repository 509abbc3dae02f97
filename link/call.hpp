// A call of a compiled kernel: its arguments go into its formulas, which leaves commands for the linker.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "isa/kernel.hpp"
#include "isa/program.hpp"
#include "link/unlinked_command.hpp"

namespace vcop::link {

/// A scalar or an address, or else a list of arguments. A pointer's accesses belong to the buffer that its
/// formula names.
struct Argument {
  isa::Formula value{};
  std::optional<std::vector<Argument>> items{};
  base::Span span{};
};

/// The kernel's commands, in order. Each is for a step of `program`, and its unlinked part for
/// UnlinkedProgram::commands. There is an argument for each parameter. `span` is the call's, if it has one.
/// Throws base::Error.
std::vector<PendingCommand> instantiate(const isa::Kernel& kernel, std::span<const Argument> arguments,
                                        const isa::Program& program, base::Span span = {});

}  // namespace vcop::link
