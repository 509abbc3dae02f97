// The lifetimes of `scratch` buffers, as the checks see them.
#pragma once

#include <map>
#include <memory>

#include "emu/machine.hpp"

namespace vcop::emu {

/// Marks each `scratch` buffer as unset when its life begins, so that the bytes of its memory's last user
/// do not pass for its own.
class Scratch {
 public:
  explicit Scratch(const isa::Program& program);

  /// `stage` is 0 for the step itself. In a tile, the commands count from 1, and the drains follow. What the
  /// caller has `supplied` stays set.
  void before(std::size_t step, std::size_t stage, std::span<const isa::BufferId> supplied,
              Machine& machine) const;
  /// The same for all the stages of a step that a core skips, since it may use those buffers later.
  void skip(std::size_t step, std::span<const isa::BufferId> supplied, Machine& machine) const;

 private:
  using Moment = std::pair<std::size_t, std::size_t>;
  using Births = std::multimap<Moment, std::pair<isa::BufferId, const isa::Buffer*>>;

  std::shared_ptr<const Births> births_;  ///< shared between snapshots
};

}  // namespace vcop::emu
