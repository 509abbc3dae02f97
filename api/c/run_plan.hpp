// Works out where the runs in a parameter block will reach, before they start.
//
// Each base is traced back to a heap block, which gives its bounds, or to an ordinary array. An array is lent
// a place in a memory that VCOP owns, as far as the runs reach; whatever lay there is put back afterwards. A
// plan covers as many runs as can be known at once, which is all of them unless the kernel patches its own
// block.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "api/c/block_registry.hpp"
#include "emu/memory.hpp"

namespace vcop::runtime {

/// A run of a command, and its place among all the runs in a block.
struct BlockCursor {
  std::size_t command = 0;
  int repeat = 0;
  std::size_t run = 0;
  const std::uint16_t* block = nullptr;

  void advance(const LoadedKernel& kernel, const BlockRecord& record);
};

/// Where one accessor goes in one run.
struct Target {
  const Accessor* accessor = nullptr;
  std::size_t run = 0;    ///< in RunPlan::runs()
  AddressRange bounds{};  ///< its heap block or its loan; empty if it has neither
  /// For an ordinary array, in the host's addresses: the pointer that was passed, the base, and its reach.
  struct Array {
    isa::Address pointer = 0;
    isa::Address base = 0;
    AddressRange reach;
  };
  std::optional<Array> array{};
};

struct PlannedRun {
  BlockCursor cursor;
  isa::Parameters written;     ///< as the block held them
  isa::Parameters parameters;  ///< with the bases of arrays turned into those of their loans
  std::size_t first_target = 0;
};

/// It is reused from call to call, so that a call allocates nothing. Failures throw base::Error.
class RunPlan {
 public:
  RunPlan(emu::Memory& memory, const Heap& heap) : memory_(memory), heap_(heap) {}

  /// Plans at least the run at `first`, and copies the arrays in. `block` is in the host's addresses.
  void begin(const LoadedKernel& kernel, const BlockRegistry::Found& found, BlockCursor first,
             AddressRange block);
  /// Copies the bytes that were stored back to the arrays, and ends the loans.
  void end();

  const LoadedKernel& kernel() const { return *kernel_; }
  std::span<const PlannedRun> runs() const { return runs_; }
  std::span<const Target> targets() const { return targets_; }
  std::span<const Target> targets(const PlannedRun& run) const;
  /// In VCOP's addresses. Where that depends on data, its bounds, or else all of its memory from its base on.
  AddressRange reach(const Target& target) const;

 private:
  struct Loan {
    AddressRange host;
    isa::Address place = 0;
    std::vector<std::uint8_t> displaced{};
  };

  void add_run(const BlockRegistry::Found& found, const BlockCursor& cursor);
  void trace(Target& target, const BlockRegistry::Found& found, const PlannedRun& run) const;
  void trace_to_heap(Target& target, isa::Address pointer) const;
  void trace_to_array(Target& target, const PassedPointer& pointer, std::uint32_t word) const;
  void lend(AddressRange block);
  void lend(std::span<Target* const> group, AddressRange host, std::vector<AddressRange>& taken);
  isa::Address find_place(std::span<Target* const> group, AddressRange host,
                          std::span<const AddressRange> taken) const;

  emu::Memory& memory_;
  const Heap& heap_;
  const LoadedKernel* kernel_ = nullptr;
  std::vector<PlannedRun> runs_;
  std::vector<Target> targets_;
  std::vector<Loan> loans_;
};

/// The lowest address of a memory at which `bytes` overlap none of `taken`, and that is `phase` past a
/// multiple of `alignment`.
std::optional<isa::Address> find_room(const isa::RegionInfo& memory, std::int64_t bytes,
                                      std::span<const AddressRange> taken,
                                      std::int64_t alignment = isa::line_bytes, std::int64_t phase = 0);

/// The note of a `not-owner` error.
base::Remark ownership_hint();

}  // namespace vcop::runtime
