// Rewrites golden files, once every case has run and it is known who else reads them.
#pragma once

#include <cstddef>
#include <span>

#include "suite/outcome.hpp"

namespace vcop::suite {

/// Saves the new goldens of `outcomes`, which are those of `cases`, and runs each case that they affect
/// again. `others` are the cases of the same files that were not chosen to run. A file stays as it is if any
/// case reads it for another purpose, or if the cases that expect it disagree; the outcomes then say so.
void update_goldens(std::span<const TestCase> cases, std::span<Outcome> outcomes,
                    std::span<const TestCase> others, std::size_t threads);

}  // namespace vcop::suite
