// One channel of DRAM: a device's banks and bus, and the controller that chooses what they do next.
//
// The model does not tick. Each step chooses a request, and works out from the device's rules when its bursts
// can go. If it needs another row, that row opened as early as the rules allowed after the request came in,
// which is how a bank opens while the bus serves the others.
//
// What a hit in an open row needs is inline, since it runs for each 128 bytes that DMA moves.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "emu/ddr/device.hpp"
#include "emu/ddr/traffic.hpp"

namespace vcop::emu {

/// A time, in the DRAM's clocks.
using Clock = std::int64_t;

/// Bursts that follow one another in a row.
struct DramRequest {
  static constexpr int max_bursts = DramDevice::interleave_bytes / DramDevice::burst_bytes;

  int sender = 0;
  int bank = 0;
  int row = 0;
  int bursts = 0;
};

class DramController {
 public:
  static constexpr Clock never = std::numeric_limits<Clock>::max();
  static constexpr int lookahead_bursts = 8;  ///< in each bank
  static constexpr int write_buffer_bursts = 32;

  struct Served {
    int sender = 0;
    int bursts = 0;
    Clock issued = 0;  ///< the command for its last burst
    Clock end = 0;     ///< of its data
  };

  explicit DramController(const DramDevice& device);

  bool has_room(Direction direction, const DramRequest& request) const {
    const Queue& queue = direction == Direction::Read ? queues_[reads] : queues_[writes];
    return queue.held[request.bank & queue.bank_mask] + request.bursts <= queue.limit && !queue.is_shut;
  }

  void accept(Direction direction, const DramRequest& request, Clock now) {
    Queue& queue = direction == Direction::Read ? queues_[reads] : queues_[writes];
    queue[queue.size++] = {request, now};
    queue.held[request.bank & queue.bank_mask] += request.bursts;
    wake(now);
  }

  /// A descriptor has sent its last request. The other direction stays out until this one has been served, so
  /// that the descriptor does not wait for the whole of a longer one.
  void hurry(Direction direction, Clock now);

  /// When it chooses its next request; or `never`, if it has nothing to do yet.
  Clock due() const { return due_; }

  /// Takes the step that is due.
  Served serve() {
    const bool can_go_on = due_ < refresh_at_ && current().size != 0 && is_hit(current()[0]);
    const Clock start = can_go_on ? due_ : prepare();
    Queue& queue = current();
    const Queued& request = queue[0];
    ++queue.head;
    queue.held[request.bank & queue.bank_mask] -= request.bursts;

    const int clocks = request.bursts * DramDevice::burst_clocks;
    time_.data += clocks;
    due_ = free_at_ = start + clocks;
    Bank& bank = banks_[request.bank];
    bank.free_at = std::max(bank.free_at, free_at_ + queue.recovery);
    if (--queue.size == 0) {
      queues_[1 - direction_].is_shut = false;
      if (!has_work()) due_ = never;
    }
    return {request.sender, request.bursts, free_at_ - DramDevice::burst_clocks, free_at_ + queue.latency};
  }

  /// In clocks.
  const DdrTime& time() const { return time_; }

 private:
  static constexpr std::int32_t no_row = -1;
  static constexpr int reads = static_cast<int>(Direction::Read);
  static constexpr int writes = static_cast<int>(Direction::Write);

  struct Bank {
    std::int32_t row = no_row;  ///< the one that is open
    Clock free_at = 0;          ///< when the row can close or, if none is open, one can open
  };

  struct Queued : DramRequest {
    Clock arrival = 0;
  };

  /// The requests of one direction, oldest first.
  struct Queue {
    static constexpr unsigned capacity = lookahead_bursts * DramDevice::bank_count;

    int limit = 0;         ///< on each of `held`
    int bank_mask = 0;     ///< reads are counted for each bank, and writes all together
    int latency = 0;       ///< from a command to its data
    int recovery = 0;      ///< from when the next command could go, to when the row can close
    bool is_shut = false;  ///< while the other direction is in a hurry
    unsigned head = 0;
    unsigned size = 0;
    std::array<int, DramDevice::bank_count> held{};  ///< in bursts
    std::array<Queued, capacity> ring{};

    Queued& operator[](unsigned n) { return ring[(head + n) % capacity]; }
  };

  Queue& current() { return direction_ == reads ? queues_[reads] : queues_[writes]; }
  bool is_hit(const Queued& request) const { return banks_[request.bank].row == request.row; }

  /// Writes are held until their buffer is full, unless they are in a hurry or the bus is theirs already.
  bool has_work() const {
    const Queue& buffer = queues_[writes];
    const bool is_full = buffer.held[0] + DramRequest::max_bursts > write_buffer_bursts;
    return queues_[reads].size != 0 ||
           (buffer.size != 0 && (direction_ == writes || is_full || queues_[reads].is_shut));
  }

  void wake(Clock now) {
    if (due_ == never && has_work()) due_ = std::max(free_at_, now);
  }

  Clock prepare();
  Clock turn();
  unsigned choose();
  Clock open(const Queued& request);
  void refresh();
  Clock closed_at(const Bank& bank, Clock from) const;

  const DramDevice* device_;
  int direction_ = reads;
  Clock due_ = never;
  Clock free_at_ = 0;  ///< for the next read or write command
  Clock refresh_at_;
  Clock refreshed_at_ = 0;
  Clock next_opening_ = 0;
  std::array<Clock, 4> window_ends_{};  ///< of the last four rows to open
  std::size_t oldest_window_ = 0;
  DdrTime time_;
  std::array<Bank, DramDevice::bank_count> banks_{};
  std::array<Queue, 2> queues_;  ///< by Direction
};

}  // namespace vcop::emu
