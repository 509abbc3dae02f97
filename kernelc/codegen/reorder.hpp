// Schedules a command whose registers have been allocated, and renames them where they are in the way.
#pragma once

#include "isa/kernel.hpp"

namespace vcop::kernelc {

/// What the rest of the kernel asks of a command's registers.
struct RegisterUse {
  isa::VRegSet preserved = 0;  ///< a later iteration or command reads what the operations leave in them
  isa::VRegSet named = 0;      ///< the source names them, so no value moves into or out of one
  isa::VRegSet replaced = 0;   ///< an init or a load is expected to set them in every iteration
};

/// The command's operations must be paired as the assembler would pair them. They stay as they are unless
/// another order is quicker, and is no slower whichever loads turn out to be repeated.
void reorder_operations(isa::KernelCommand& compiled, const RegisterUse& use);

}  // namespace vcop::kernelc
