// Where the parameter of a VINIT came from: its place in a block, or the data that the scalar core read.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "debugger/core/provenance.hpp"

namespace vcop::debugger {

/// An element that the scalar core read, to work out the parameter of a VINIT for one run of its command.
struct ScalarRead {
  const isa::Statement* init;
  int repeat;
  MemoryPlace place;
  std::int64_t value;
};

/// Whether the scalar core works out a VINIT's parameter from data.
bool is_from_data(const isa::Command& command, const isa::Init& init);

/// What the scalar core has just read for the VINITs of a command, and of those that continue its call.
std::vector<ScalarRead> scalar_reads(const State& state, const isa::Command& first, const TilePosition& tile);

/// Where a VINIT's parameter lies in a block that starts at `block`. None for a loop counter, for P0 and P1,
/// and for a parameter that the scalar core writes for each tile or from data.
std::optional<MemoryPlace> parameter_place(const Producer& init, emu::PhysicalAddress block);

}  // namespace vcop::debugger
