#pragma once

// Where an element's value came from.

#include <cstdint>
#include <optional>
#include <vector>

#include "debugger/core/history.hpp"

namespace vcop::debugger {

/// One write on the way from a store to an element.
struct Write {
  Time time = 0;  ///< of the moment before it
  base::Span span;
  emu::Tile tile;
  std::optional<int> element{};         ///< for a store, which of the access's
  std::optional<isa::Endpoint> from{};  ///< for a transfer, the byte that it copied; none for a border
  bool masked = false;                  ///< the store would have written it, but its predicate was 0
};

struct Origin {
  /// The latest first: any transfers, and then the store, if there was one. A masked store counts only where
  /// nothing wrote.
  std::vector<Write> writes;
  bool edited = false;  ///< whether a `set` gave the element its value, after any write
};

/// Leaves the history before the earliest of the writes, or where it was if there is none.
Origin trace_origin(History& history, isa::BufferId buffer, std::int64_t index);

}  // namespace vcop::debugger
