// Builds a program again, with a change, from the source that the program itself holds. No file is opened, so
// this serves bytecode too.
#pragma once

#include <memory>

#include "profile/advice/advice.hpp"

namespace vcop::profile {

/// Whether the program is one call of a kernel, made from a Kernel-C file alone.
bool is_direct_run(const isa::Program& program);

/// What bytecode still tells of the request that it was built with: its arguments, and for a direct run the
/// kernel and the places.
driver::Request recovered_request(const isa::Program& program, driver::Request request);

/// `start` holds the program and its inputs. Returns null if the changed source has an error.
std::shared_ptr<const isa::Program> rebuild(const emu::Sequencer& start, driver::Request request,
                                            const Change& change);

}  // namespace vcop::profile
