#pragma once

#include "isa/command.hpp"
#include "tests/support/random_command_builder.hpp"

namespace vcop::test_support {

/// Gives an empty draft the instructions of a command of that kind.
void write_body(Draft& draft, isa::CommandKind kind);

}  // namespace vcop::test_support
