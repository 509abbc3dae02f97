// A colouring of a whole kernel, which stays legal while commands and wishes are added to it.
//
// A change is first tried within its own command. Only if the values that the command shares with others are
// in the way is a wider stretch of the kernel coloured again, so the work grows in step with the kernel.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "kernelc/codegen/interference.hpp"
#include "kernelc/codegen/values.hpp"

namespace vcop::kernelc {

/// Something that the allocator would like, and can do without: that two values, or just one, be in the same
/// one of some registers.
struct Wish {
  ValueId value = 0;
  ValueId partner = 0;
  isa::VRegSet allowed = all_registers;
  std::optional<ValueId> keeper{};  ///< which joins them, if the wish is to hold a load

  bool operator==(const Wish&) const = default;
};

class Assignment {
 public:
  /// There is one Interference for each block.
  Assignment(const ValueGraph& graph, std::span<const Interference> interference);

  /// Colours the next block, and returns whether it could. `hopes` only guide the choice.
  bool add_block(const std::vector<Wish>& hopes);
  /// Returns whether the wishes can hold beside all that are granted. If so, they hold from now on.
  bool grant(std::size_t block, std::span<const Wish> wishes, int most_dead_ends);

  /// The wishes of one block, and a point in the history of the registers.
  struct Checkpoint {
    std::size_t block;
    std::vector<Wish> granted;
    std::size_t changes;
  };
  /// Withdraws a block's wishes, so that others may be tried in their place.
  Checkpoint reopen(std::size_t block);
  void restore(Checkpoint checkpoint);

  const std::vector<isa::VReg>& registers() const { return registers_; }

 private:
  /// Blocks, with both ends included.
  struct Region {
    std::size_t first;
    std::size_t last;
  };
  /// What becomes of the values that a region shares with the blocks around it.
  enum class Boundary : std::uint8_t { Pinned, Ignored };

  bool holds(std::size_t block, const Wish& wish) const;
  bool crosses(ValueId value, Region region) const;
  /// Recolours ever wider regions around a block, until one succeeds or is hopeless on its own.
  bool repair(std::size_t block, int most_dead_ends, std::size_t widest);
  /// Returns whether it found a colouring, which it adopts if the boundary is pinned.
  bool recolour(Region region, Boundary boundary, int most_dead_ends);

  const ValueGraph& graph_;
  std::span<const Interference> interference_;
  std::vector<std::vector<Wish>> granted_;  ///< for each block that has been added
  std::vector<isa::VReg> registers_;
  std::size_t coloured_ = 0;                            ///< how many blocks have registers
  std::vector<std::pair<ValueId, isa::VReg>> history_;  ///< each change, with the register before it
  std::vector<ValueId> leaders_;                        ///< scratch: the union-find of recolour()
  std::vector<std::uint32_t> nodes_;                    ///< scratch: each leader's node
  std::ptrdiff_t widening_left_;                        ///< how many blocks may yet be recoloured for wishes
};

}  // namespace vcop::kernelc
