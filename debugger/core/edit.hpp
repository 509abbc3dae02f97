// The parts of the machine that can be set and watched, and setting them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "debugger/core/state.hpp"

namespace vcop::debugger {

/// Some lanes or elements, or one register: what can be set and watched.
struct Lvalue {
  enum class Kind : std::uint8_t { Vector, Generator, Counter, Parameter, Elements };

  Kind kind = Kind::Vector;
  int number = 0;  ///< of the register, or of the loop from 0 for I1
  isa::BufferId buffer{};
  std::int64_t first = 0;  ///< a lane, or a flat index into the buffer's saved shape
  std::int64_t count = 1;
  std::vector<std::int64_t> indices{};  ///< all of them, in order, if they are not consecutive
  /// For a kernel's vector, its name. `number` is then the register that holds it now, or -1.
  std::string vector_name{};

  std::int64_t at(std::int64_t k) const { return indices.empty() ? first + k : indices[k]; }
  bool contains(std::int64_t index) const {
    return indices.empty() ? index >= first && index < first + count
                           : std::ranges::binary_search(indices, index);
  }
  /// Whether it exists only while a command runs.
  bool belongs_to_command() const { return kind != Kind::Vector && kind != Kind::Elements; }
};

/// A `set`, kept so that a replay can repeat it.
struct Edit {
  Lvalue lvalue;
  std::vector<std::int64_t> values;  ///< one for each lane or element, or one for all
  int core = 0;

  /// Throws an Error unless the values fit what they are for.
  void check(const State& state) const;
  /// Makes the edit. This is safe on any state, since an earlier edit may have changed what a replay finds
  /// here.
  void apply(State& state) const;

 private:
  void apply_to_shown_core(State& state) const;
};

}  // namespace vcop::debugger
