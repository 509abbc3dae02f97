// Random assembly that is slow in the ways that advice mends, and holds the traps that make advice wrong:
// running totals that nothing marks, repeats that read one another's stores, and macros with several callers.
#pragma once

#include <cstdint>
#include <string>

namespace vcop::test_support {

std::string slow_program(std::uint64_t seed);

}  // namespace vcop::test_support
