// The rules of a beat (docs/timing.md). They know nothing of instructions, only of accesses to ports.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "emu/timing/beats.hpp"
#include "emu/timing/ports.hpp"

namespace vcop::emu {

/// What the operations of one iteration take, in the steady state.
struct OperationCycles {
  int ops = 0;
  int delay = 0;
  std::array<int, 2> units{};  ///< the operations of each unit

  /// A command with no operations still takes a cycle to issue.
  int total() const { return std::max(ops + delay, 1); }
  bool operator==(const OperationCycles&) const = default;
};

OperationCycles operation_cycles(const isa::Command& command, const isa::Parameters& parameters);

/// The 8 words that a load instruction read last.
struct LoadBuffer {
  bool filled = false;
  bool hit = false;        ///< whether its last use was free
  isa::Address first = 0;  ///< a multiple of 4

  bool holds(isa::Address address, int span) const {
    return filled && address >= first && address + span <= first + isa::line_bytes;
  }
  bool operator==(const LoadBuffer&) const = default;
};

/// The store accesses on their way to memory, while iteration i loads.
struct StoreQueue {
  PerPort<int> made{};       ///< by iteration i so far
  PerPort<int> operating{};  ///< by iteration i - 1
  PerPort<int> buffered{};   ///< by earlier ones: the store buffer, as this beat starts

  bool operator==(const StoreQueue&) const = default;
};

/// One beat, or the drain. Each port makes its reads first, and then its writes.
struct Beat {
  int cycles = 0;
  int stall = 0;              ///< the cycles beyond the operation cycles
  Cause reason = Cause::Ops;  ///< of the stall, if there is one
  bool forced = false;        ///< whether the store buffer had to be emptied
  PerPort<int> reads{};
  PerPort<int> writes{};

  bool operator==(const Beat&) const = default;
};

/// The three stages, the load buffers, the store buffer and the ports, through one run of a command.
class Pipeline {
 public:
  explicit Pipeline(const OperationCycles& operations)
      : operations_(operations), least_(operations.total()) {}

  /// A load through the buffer of the command's n-th load. `wraps` if its bytes run round the end of a ring,
  /// so that no buffer can hold them all.
  void load(std::size_t n, isa::Address first, int span, bool wraps = false) {
    LoadBuffer& buffer = buffers_[n];
    buffer.hit = span == 0 || (!wraps && buffer.holds(first, span));
    if (buffer.hit) {
      ++counted_.loads[n].hits;
      return;
    }
    ++counted_.loads[n].misses;
    buffer.filled = true;
    buffer.first = first & -isa::Address{isa::bank_bytes};
    read(port_at(first), accesses_for(first, span));
  }
  void read(int port, int accesses) {
    reads_ += {port, accesses};
    counted_.reads[port] += accesses;
  }
  void write(int port, int accesses) {
    made_ += {port, accesses};
    counted_.writes[port] += accesses;
  }

  /// SDDA and PDDA, given the address of each lane. With no lane enabled, they make one access to
  /// `idle_port`.
  template <class Address>
  void scatter_in_turn(unsigned enabled, const Address* lanes, int idle_port) {
    if (enabled == 0) write(idle_port, 1);
    for (; enabled != 0; enabled &= enabled - 1) write(port_at(lanes[std::countr_zero(enabled)]), 1);
  }
  template <class Address>
  void scatter_at_once(unsigned enabled, const Address* lanes, int idle_port) {
    const int busiest = busiest_bank(enabled, lanes);
    write(enabled == 0 ? idle_port : port_at(lanes[std::countr_zero(enabled)]), busiest);
    ++counted_.parallel_scatters;
    counted_.bank_conflicts += busiest > 1 ? 1 : 0;
    counted_.bank_cycles += busiest - 1;
  }

  /// Runs the beat in which the present iteration loads.
  void beat() {
    const bool forced = operating_.any();
    PortCounts needed = reads_;
    if (forced) needed += buffered_;
    const int cycles = std::max({least_, needed[0], needed[1], needed[2]});
    last_ = {cycles, cycles - least_, forced, reads_, forced ? buffered_ : fitting_stores(cycles)};
    counted_[last_.reason()] += last_.stall;

    buffered_ -= last_.writes;
    buffered_ += operating_;
    operating_ = made_;
    made_ = reads_ = {};
    ++beats_;
  }
  /// Empties the store buffer, after the last beat.
  void drain();

  /// Adds `times` more of the beats since `earlier`, which must be a state that this one repeats.
  void repeat_since(const Pipeline& earlier, std::int64_t times);
  /// Moves a load's buffer along with its address, when beats are skipped.
  void shift_buffer(std::size_t n, std::int64_t bytes) { buffers_[n].first += bytes; }

  /// The accounts of the beats so far.
  Beats totals() const;
  std::int64_t beat_count() const { return beats_; }
  const OperationCycles& operations() const { return operations_; }
  /// By place among the command's loads. Table loads leave theirs empty.
  const std::array<LoadBuffer, isa::max_loads>& load_buffers() const { return buffers_; }
  StoreQueue stores() const { return {made_.unpacked(), operating_.unpacked(), buffered_.unpacked()}; }
  /// The accesses that the present iteration's loads have asked for so far.
  PerPort<int> reads() const { return reads_.unpacked(); }
  /// The store accesses so far, and those of them that have reached memory.
  const PerPort<std::int64_t>& issued() const { return counted_.writes; }
  PerPort<std::int64_t> written() const;
  Beat last_beat() const;

  bool operator==(const Pipeline&) const = default;

 private:
  /// A Beat, in the form that is quick to make.
  struct Outcome {
    int cycles = 0;
    int stall = 0;
    bool forced = false;
    PortCounts reads;
    PortCounts writes;

    /// The first port that the beat waited for until its end.
    Cause reason() const {
      if (stall == 0) return Cause::Ops;
      const PortCounts owed = forced ? writes : PortCounts();
      const int port = reads[0] + owed[0] == cycles ? 0 : reads[1] + owed[1] == cycles ? 1 : 2;
      return port_cause(port, reads[port] != 0, owed[port] != 0);
    }
    bool operator==(const Outcome&) const = default;
  };

  /// The buffered stores that fit in the cycles that the loads leave.
  PortCounts fitting_stores(int cycles) const {
    PortCounts fitting;
    for (int port = 0; buffered_.any() && port < isa::port_count; ++port) {
      fitting += {port, std::min(buffered_[port], cycles - reads_[port])};
    }
    return fitting;
  }

  OperationCycles operations_;
  int least_;  ///< the cycles of a beat that waits for no port
  std::array<LoadBuffer, isa::max_loads> buffers_{};
  PortCounts reads_;
  PortCounts made_;  ///< these three are the StoreQueue
  PortCounts operating_;
  PortCounts buffered_;
  Outcome last_;
  std::int64_t beats_ = 0;
  Beats counted_;  ///< totals() adds what is the same in every beat, and the sum
};

}  // namespace vcop::emu
