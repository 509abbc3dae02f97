// How far the accesses of a command reach, worked out from its parameters without running it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

#include "isa/command.hpp"

namespace vcop::driver {

/// The bytes from `first` up to, but not including, `end`.
struct AddressRange {
  isa::Address first = 0;
  isa::Address end = 0;

  /// The least range that holds both.
  AddressRange with(AddressRange other) const {
    return {std::min(first, other.first), std::max(end, other.end)};
  }
  bool operator==(const AddressRange&) const = default;
};

/// The least range that holds every access of one statement, in a run that has no early exit and no lane
/// turned off. An access that wraps in a ring reaches the whole ring. None if the addresses depend on data,
/// as those of tables, scatters and packed lists do, or if the statement does not touch memory.
std::optional<AddressRange> reach_of(const isa::Command& command, std::size_t statement,
                                     const isa::Parameters& parameters);

}  // namespace vcop::driver
