// Random instructions for each kind of command.
#pragma once

#include "isa/command.hpp"
#include "tests/support/random_command_builder.hpp"

namespace vcop::test_support {

/// Gives an empty command the instructions of a command of that kind.
void write_body(RandomCommandBuilder& command, isa::CommandKind kind);

}  // namespace vcop::test_support
