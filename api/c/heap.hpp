// The heaps of vcop_malloc(): one in each memory. Their books are kept outside the memories, where no kernel
// can damage them.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <vector>

#include "base/error.hpp"
#include "driver/reach.hpp"

namespace vcop::runtime {

using driver::AddressRange;

constexpr bool overlap(AddressRange a, AddressRange b) { return a.first < b.end && b.first < a.end; }

class Heap {
 public:
  struct Block {
    AddressRange range;
    isa::Address twin = 0;  ///< the start of the block that it reserves in the other copy, if any
    bool is_freed = false;  ///< a freed block is remembered until its memory is used again
  };

  /// The lowest place that fits. `alignment` is a power of two.
  std::optional<isa::Address> allocate(isa::Region region, std::size_t alignment, std::size_t bytes,
                                       bool with_twin);
  /// Throws base::Error unless a live block starts there.
  void release(isa::Address address);
  void release_all();

  /// The block that holds an address, live or freed; or null.
  const Block* find(isa::Address address) const;
  /// For an error about a null pointer: the last allocation that failed, if any has.
  const std::vector<base::Remark>& null_notes() const { return null_notes_; }

 private:
  bool is_free(AddressRange range) const;
  void insert(const Block& block);

  std::map<isa::Address, Block> blocks_;  ///< by their starts; no two overlap
  std::vector<base::Remark> null_notes_;
};

}  // namespace vcop::runtime
