// Fills parameter blocks from the arguments of C calls, and remembers what a block cannot hold.
//
// A base holds the low 32 bits of the caller's pointer, as on the chip. That is all of a pointer into VCOP's
// memories. For an ordinary array, the block's record has the rest.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include <vcop/kernel.h>

#include "api/c/heap.hpp"
#include "api/c/loaded_kernel.hpp"
#include "emu/log.hpp"

namespace vcop::runtime {

/// A vector pointer that a call passed.
struct PassedPointer {
  std::uint32_t parameter = 0;
  std::uintptr_t address = 0;

  /// Null, or only an offset from it, in either direction.
  bool is_null() const { return address < 0x1'0000 || -address < 0x1'0000; }
  /// How far the low 32 bits of an address lie from it.
  std::int64_t offset_to(std::uint32_t word) const {
    return static_cast<std::int32_t>(word - static_cast<std::uint32_t>(address));
  }
  auto operator<=>(const PassedPointer&) const = default;
};

/// What one k_init() did.
struct BlockRecord {
  std::vector<int> runs{};                 ///< of each command
  std::vector<isa::Parameters> written{};  ///< for each run of each command
  std::set<PassedPointer> pointers{};
  std::int64_t bytes = 0;    ///< of the blocks of all those runs
  bool read_memory = false;  ///< whether a formula read an element of a vector pointer

  /// Of those passed for `parameter`, or for any; null if there is none.
  const PassedPointer* nearest(std::uint32_t word, std::optional<std::uint32_t> parameter) const;
};

enum class TripCounts : std::uint8_t { Final, MayBePatched };

/// The error for a vector pointer, or a list, that is null.
base::Error null_pointer(const LoadedKernel& kernel, std::uint32_t parameter, const Heap& heap);

/// Failures throw base::Error.
class BlockRegistry {
 public:
  /// The kernel's warnings go to `log`.
  const BlockRecord& fill(const LoadedKernel& kernel, const vcop_argument* arguments, std::uint16_t* block,
                          TripCounts trips, const Heap& heap, emu::Log& log);

  struct Found {
    const BlockRecord& record;
    bool is_certain;  ///< false if the record is only the kernel's latest, and the block may hold anything
  };
  /// A block may have been patched, or copied from where it was filled. `words` is what VCOP sees at its
  /// address.
  Found find(const LoadedKernel& kernel, const std::uint16_t* address, const std::uint16_t* words);

 private:
  struct Records {
    std::map<const std::uint16_t*, BlockRecord> by_block;
    const BlockRecord* latest = nullptr;
  };

  std::map<const LoadedKernel*, Records> records_;
  std::map<const std::uint16_t*, const LoadedKernel*> filled_for_;
};

/// Throws if a block starts among VCOP's memories, and its bytes do not all lie in one.
void require_mapped(const LoadedKernel& kernel, const std::uint16_t* block, std::int64_t bytes);

/// The error for a block that no k_init() has filled.
base::Error never_initialised(const LoadedKernel& kernel);

}  // namespace vcop::runtime
