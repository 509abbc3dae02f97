// `stale-read`: loads that see a store here, but would miss it in silicon's buffers.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "emu/context.hpp"
#include "emu/timing/beats.hpp"

namespace vcop::emu {

/// Finds `stale-read` in one run of a command. It follows the cycle model to know which stores have reached
/// memory, and when each load's buffer was filled. A byte is stale if silicon would then give another
/// value for it than this emulator does.
class Staleness {
 public:
  Staleness() = default;
  /// Starts in the middle of a run, and knows nothing of the stores so far.
  explicit Staleness(const PerPort<std::int64_t>& issued) : issued_(issued) {}

  /// Notes what a store is about to overwrite.
  void storing(const Context& context, const Access& access);
  /// These two come once the timer has seen the access.
  void stored(const Context& context, const isa::Statement& statement, const Access& access);
  void loaded(const Context& context, const isa::Statement& statement, const Access& access);
  /// After the timer's beat.
  void end_iteration(const Context& context);

 private:
  /// What a byte held before a store, or `unset`, which equals no value.
  using OldByte = std::int16_t;
  using OldElement = std::array<OldByte, 4>;
  static constexpr OldByte unset = -1;

  /// The stores that silicon's view of a byte lacks.
  struct Lag {
    const isa::Statement* statement = nullptr;  ///< the latest of them; null for none
    std::uint64_t iteration = 0;
    OldByte seen = unset;  ///< what the byte held before the earliest
  };
  /// An element that has not reached memory.
  struct Waiting {
    isa::Address address = 0;
    int size = 0;
    OldElement old{};
    const isa::Statement* statement = nullptr;
    std::uint64_t iteration = 0;
    int port = 0;
    std::int64_t turn = 0;  ///< it is in memory once its port has written this many accesses

    /// Adds this store to the lags of the bytes that start at `first`.
    void add_to(std::span<Lag> lags, isa::Address first) const;
  };

  Lag lag_of_memory(isa::Address address) const;
  void report(const Context& context, const isa::Statement& statement, int element, isa::Address address,
              const Lag& lag) const;

  std::array<OldElement, Access::max_elements> overwritten_{};  ///< by the store that is executing
  std::vector<Waiting> waiting_;
  PerPort<std::int64_t> issued_{};                                         ///< store accesses so far
  std::array<std::array<Lag, isa::line_bytes>, isa::max_loads> copies_{};  ///< of each load's buffer
};

}  // namespace vcop::emu
