// `stale-read`: loads that see a store here, but would miss it in silicon's buffers.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "emu/context.hpp"
#include "emu/timing/beats.hpp"

namespace vcop::emu {

/// Finds `stale-read` in one run of a command. It follows the cycle model to know which stores have reached
/// memory, and when each load's buffer was filled.
class Staleness {
 public:
  /// Once the timer has seen the access.
  void stored(const Context& context, const isa::Statement& statement, const Access& access);
  void loaded(const Context& context, const isa::Statement& statement, const Access& access);
  /// After the timer's beat.
  void end_iteration(const Context& context);

 private:
  struct Writer {
    const isa::Statement* statement = nullptr;  ///< null for none
    std::uint64_t iteration = 0;
  };
  /// An element that has not reached memory.
  struct Waiting {
    isa::Address address = 0;
    int size = 0;
    int port = 0;
    std::int64_t turn = 0;  ///< it is in memory once its port has written this many accesses
    Writer writer;
  };
  /// For each byte of a load's buffer, the store that the copy lacks.
  using Copy = std::array<Writer, isa::line_bytes>;

  Writer waiting_at(isa::Address address) const;
  void refill(Copy& copy, isa::Address first) const;
  void report(const Context& context, const isa::Statement& statement, int element, isa::Address address,
              Writer writer) const;

  std::vector<Waiting> waiting_;
  PerPort<std::int64_t> issued_{};  ///< store accesses so far
  std::array<Copy, isa::max_loads> copies_{};
};

}  // namespace vcop::emu
