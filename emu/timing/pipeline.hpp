#pragma once

// The rules of a beat (docs/timing.md). They know nothing of instructions, only of accesses to ports.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "emu/timing/beats.hpp"

namespace vcop::emu {

/// The number of the isa::Port that serves an address. An unmapped address has one too, because a store with
/// all its lanes off may point anywhere.
constexpr int port_at(isa::Address address) {
  const isa::RegionInfo& low = isa::info(isa::Region::IbufLA);
  if (address < low.start) return static_cast<int>(isa::Port::Wbuf);
  return static_cast<int>((address & low.size) == 0 ? isa::Port::IbufL : isa::Port::IbufH);
}

/// The accesses for `span` consecutive bytes: two if they cover more than 8 aligned words.
constexpr int accesses_for(isa::Address first, int span) {
  return (first & (isa::bank_bytes - 1)) + span > isa::line_bytes ? 2 : 1;
}

/// The most enabled lanes that start in one bank.
template <class Address>
int busiest_bank(unsigned enabled, const Address* lanes) {
  std::uint64_t counts = 0;  // a byte for each bank
  for (; enabled != 0; enabled &= enabled - 1) {
    counts += std::uint64_t{1} << (8 * isa::bank_of(lanes[std::countr_zero(enabled)]));
  }
  // Adding 128 - n to each byte sets its top bit if it holds n or more.
  constexpr std::uint64_t each_bank = 0x0101010101010101;
  int busiest = 0;
  while (((counts + each_bank * (127 - busiest)) & each_bank << 7) != 0) ++busiest;
  return busiest;
}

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
  explicit Pipeline(const OperationCycles& operations) : operations_(operations) {}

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
  void read(int port, int accesses) { reads_[port] += accesses; }
  void write(int port, int accesses) { stores_.made[port] += accesses; }

  /// SDDA and PDDA, given the address of each lane. With no lane enabled, they make one access to
  /// `idle_port`.
  template <class Address>
  void scatter_in_turn(unsigned enabled, const Address* lanes, int idle_port) {
    if (enabled == 0) write(idle_port, 1);
    for (; enabled != 0; enabled &= enabled - 1) write(port_at(lanes[std::countr_zero(enabled)]), 1);
  }
  template <class Address>
  void scatter_at_once(unsigned enabled, const Address* lanes, int idle_port) {
    const int busiest = std::max(busiest_bank(enabled, lanes), 1);
    write(enabled == 0 ? idle_port : port_at(lanes[std::countr_zero(enabled)]), busiest);
    ++counted_.parallel_scatters;
    counted_.bank_conflicts += busiest > 1 ? 1 : 0;
    counted_.bank_cycles += busiest - 1;
  }

  /// Runs the beat in which the present iteration loads.
  void beat() {
    const bool forced = (stores_.operating[0] | stores_.operating[1] | stores_.operating[2]) != 0;
    const int least = operations_.total();
    int cycles = least;
    Cause reason = Cause::Ops;
    for (int port = 0; port < isa::port_count; ++port) {
      const int owed = forced ? stores_.buffered[port] : 0;
      if (reads_[port] + owed <= cycles) continue;
      cycles = reads_[port] + owed;
      reason = port_cause(port, reads_[port] != 0, owed != 0);
    }
    last_ = {.cycles = cycles, .stall = cycles - least, .reason = reason, .forced = forced, .reads = reads_};
    for (int port = 0; port < isa::port_count; ++port) {
      last_.writes[port] = std::min(stores_.buffered[port], cycles - reads_[port]);
      stores_.buffered[port] += stores_.operating[port] - last_.writes[port];
    }
    stores_.operating = stores_.made;
    stores_.made = {};
    reads_ = {};
    count(last_);
    ++beats_;
  }
  /// After the last beat.
  void drain();

  /// Adds `times` more of the beats since `earlier`, which must be a state that this one repeats.
  void repeat_since(const Pipeline& earlier, std::int64_t times);
  /// Moves a load's buffer along with its address, when beats are skipped.
  void shift_buffer(std::size_t n, std::int64_t bytes) { buffers_[n].first += bytes; }

  /// Of the beats so far.
  Beats totals() const;
  std::int64_t beat_count() const { return beats_; }
  const OperationCycles& operations() const { return operations_; }
  /// By place among the command's loads. Table loads leave theirs empty.
  const std::array<LoadBuffer, isa::max_loads>& load_buffers() const { return buffers_; }
  const StoreQueue& stores() const { return stores_; }
  /// The accesses that the present iteration's loads have asked for so far.
  const PerPort<int>& reads() const { return reads_; }
  /// The store accesses that have reached memory.
  const PerPort<std::int64_t>& written() const { return counted_.writes; }
  const Beat& last_beat() const { return last_; }

  bool operator==(const Pipeline&) const = default;

 private:
  void count(const Beat& beat) {
    counted_.cycles += beat.cycles;
    counted_[beat.reason] += beat.stall;
    for (int port = 0; port < isa::port_count; ++port) {
      counted_.reads[port] += beat.reads[port];
      counted_.writes[port] += beat.writes[port];
    }
  }

  OperationCycles operations_;
  std::array<LoadBuffer, isa::max_loads> buffers_{};
  StoreQueue stores_;
  PerPort<int> reads_{};
  Beat last_;
  std::int64_t beats_ = 0;
  Beats counted_;  ///< all but what is the same in every beat, which totals() adds
};

}  // namespace vcop::emu
