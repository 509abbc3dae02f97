// Tunes the C library's allocator for a short process that handles a few large arrays.
#pragma once

namespace vcop::cli {

/// Puts the first 32 MB of the heap in huge pages where the system allows, and keeps what is freed for the
/// next array. A 1080p frame otherwise takes 500 page faults each time it is made, which cost as much as
/// emulating it.
void prepare_heap();

}  // namespace vcop::cli
