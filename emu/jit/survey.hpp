// Looks at the data that a run will use, where there is little enough of it to be worth a look.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "emu/jit/plan.hpp"

namespace vcop::emu::jit {

/// A range that holds every element that memory op `n` will load. It is narrower than their type only for
/// coefficients: a load that happens once, or that keeps to a few elements which no store reaches.
Range survey_load(const Context& context, std::span<const MemoryOp> memory_ops, const Plan& plan,
                  std::size_t n);

/// The OR of all the words in whole lines of memory.
std::uint32_t bits_set_in_words(std::span<const std::uint8_t> lines);

}  // namespace vcop::emu::jit
