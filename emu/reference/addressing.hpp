// Where each distribution puts its elements. These functions fill in an Access, and check nothing.
#pragma once

#include "emu/access.hpp"
#include "isa/instruction.hpp"
#include "isa/parameters.hpp"

namespace vcop::emu::reference {

/// A base with the generator or pointer that is added to it.
struct Cursor {
  isa::Base base;
  std::int64_t offset = 0;

  isa::Address at(std::int64_t bytes = 0) const { return base.at(offset + bytes); }
};

void address_load(Access& access, const Cursor& cursor, const isa::Load& load,
                  const isa::Parameters& parameters);

/// `width` is the number of lanes that the store has, `mask` its predicate, and `offsets` those of a scatter.
void address_store(Access& access, const Cursor& cursor, isa::StoreDistribution distribution, int width,
                   isa::LaneMask mask, const isa::Lanes& offsets);

/// COLLAT and EXP: one element after another, for the enabled lanes.
void address_stream(Access& access, const Cursor& cursor, isa::LaneMask mask);

/// `points` entries from each of `tables` parallel tables.
void address_tables(Access& access, const Cursor& cursor, int tables, int points, const isa::Lanes& indices);

}  // namespace vcop::emu::reference
