// One channel of DRAM: a device's banks and bus, and the controller that chooses what they do next.
//
// The model does not tick. Each step chooses a request, and works out from the device's rules when its bursts
// can go. If it needs another row, that row opened as early as the rules allowed after the request came in,
// which is how a bank opens while the bus serves the others.
//
// The functions run for each 128 bytes that DMA moves, so they are inline.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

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

  explicit DramController(const DramDevice& device) : device_(&device), refresh_at_(device.t_refi) {}

  bool has_room(Direction direction, const DramRequest& request) const {
    if (direction == Direction::Read) {
      return !writes_.is_urgent && banks_[request.bank].read_bursts + request.bursts <= lookahead_bursts;
    }
    return !reads_.is_urgent && write_bursts_ + request.bursts <= write_buffer_bursts;
  }

  void accept(Direction direction, const DramRequest& request, Clock now) {
    queue(direction).push({now, request.row, static_cast<std::uint8_t>(request.bank),
                           static_cast<std::uint8_t>(request.bursts),
                           static_cast<std::uint8_t>(request.sender)});
    (direction == Direction::Read ? banks_[request.bank].read_bursts : write_bursts_) += request.bursts;
    wake(now);
  }

  /// A descriptor has sent its last request. The other direction stays out until this one has been served, so
  /// that the descriptor does not wait for the whole of a longer one.
  void hurry(Direction direction, Clock now) {
    queue(direction).is_urgent = queue(direction).size != 0;
    wake(now);
  }

  /// When it chooses its next request; or `never`, if it has nothing to do yet.
  Clock due() const { return due_; }

  /// Takes the step that is due. The bus keeps to one direction for as long as that has requests.
  Served serve() {
    if (due_ >= refresh_at_) refresh();
    const bool turns = queue(direction_).size == 0;
    const Clock turned_at = turns ? turn() : 0;
    const bool is_read = direction_ == Direction::Read;
    Queue& waiting = queue(direction_);
    if (banks_[waiting[0].bank].row != waiting[0].row) waiting.move_to_front(choose(waiting));
    const Queued& request = waiting.pop();
    Bank& bank = banks_[request.bank];
    (is_read ? bank.read_bursts : write_bursts_) -= request.bursts;
    if (bank.row != request.row) open(bank, request);

    // Each wait of the bus is charged to the first of these that explains it.
    const int latency = is_read ? device_->cl : device_->cwl;
    const Clock wanted = std::max(data_end_, due_ + (turns ? device_->cwl : latency));
    const Clock after_turning = std::max(wanted, turned_at);
    const Clock after_refresh = std::max(after_turning, refreshed_at_ + latency);
    const Clock start = std::max(after_refresh, bank.open_at + latency);
    data_end_ = start + request.bursts * DramDevice::burst_clocks;
    time_.turning += after_turning - wanted;
    time_.refresh += after_refresh - after_turning;
    time_.row_misses += start - after_refresh;
    time_.data += data_end_ - start;

    free_at_ = data_end_ - latency;
    const Clock issued = free_at_ - DramDevice::burst_clocks;
    bank.free_at = std::max(bank.free_at, is_read ? issued + device_->t_rtp : data_end_ + device_->t_wr);
    due_ = has_work() ? free_at_ : never;
    return {request.sender, request.bursts, issued, data_end_};
  }

  /// In clocks.
  const DdrTime& time() const { return time_; }

 private:
  static constexpr std::int32_t no_row = -1;

  struct Bank {
    std::int32_t row = no_row;  ///< the one that is open
    int read_bursts = 0;        ///< that wait for this bank
    Clock open_at = 0;          ///< when the row can be read and written
    Clock free_at = 0;          ///< when the row can close or, if none is open, one can open
  };

  struct Queued {
    Clock arrival = 0;
    std::int32_t row = 0;
    std::uint8_t bank = 0;
    std::uint8_t bursts = 0;
    std::uint8_t sender = 0;
  };

  /// The requests of one direction, oldest first.
  struct Queue {
    static constexpr unsigned capacity = lookahead_bursts * DramDevice::bank_count;

    std::array<Queued, capacity> ring{};
    unsigned head = 0;
    unsigned size = 0;
    bool is_urgent = false;

    Queued& operator[](unsigned n) { return ring[(head + n) % capacity]; }
    const Queued& operator[](unsigned n) const { return ring[(head + n) % capacity]; }
    void push(const Queued& request) { (*this)[size++] = request; }
    void move_to_front(unsigned n) {
      for (; n > 0; --n) std::swap((*this)[n], (*this)[n - 1]);
    }
    /// The result lasts until the next push().
    const Queued& pop() {
      if (--size == 0) is_urgent = false;
      return ring[head++ % capacity];
    }
  };

  Queue& queue(Direction direction) { return direction == Direction::Read ? reads_ : writes_; }

  /// Writes are held until their buffer is full, unless they are urgent or the bus is theirs already.
  bool has_work() const {
    const bool is_full = write_bursts_ + DramRequest::max_bursts > write_buffer_bursts;
    return reads_.size != 0 ||
           (writes_.size != 0 && (direction_ == Direction::Write || is_full || writes_.is_urgent));
  }

  void wake(Clock now) {
    if (due_ == never && has_work()) due_ = std::max(free_at_, now);
  }

  /// Returns when data can first go in the other direction.
  Clock turn() {
    const bool was_read = direction_ == Direction::Read;
    direction_ = was_read ? Direction::Write : Direction::Read;
    return was_read ? data_end_ + device_->t_rtw : std::max(data_end_ + device_->t_wtr, due_) + device_->cl;
  }

  /// The oldest hit in an open row, within the lookahead; or else the request whose bank is free first.
  unsigned choose(const Queue& waiting) const {
    std::array<std::uint8_t, DramDevice::bank_count> bursts_ahead{};
    unsigned best = 0;
    Clock best_at = never;
    for (unsigned n = 0; n < waiting.size; ++n) {
      const Queued& request = waiting[n];
      const Bank& bank = banks_[request.bank];
      if (bank.row == request.row && bursts_ahead[request.bank] < lookahead_bursts) return n;
      bursts_ahead[request.bank] += request.bursts;
      if (const Clock at = std::max(bank.free_at, request.arrival); at < best_at) {
        best = n;
        best_at = at;
      }
    }
    return best;
  }

  Clock closed_at(const Bank& bank, Clock from) const {
    return std::max(bank.free_at, from) + (bank.row == no_row ? 0 : device_->t_rp);
  }

  void open(Bank& bank, const Queued& request) {
    const Clock at =
        std::max({closed_at(bank, request.arrival), next_opening_, window_ends_[oldest_window_]});
    next_opening_ = at + device_->t_rrd;
    window_ends_[oldest_window_] = at + device_->t_faw;
    oldest_window_ = (oldest_window_ + 1) % window_ends_.size();
    bank.row = request.row;
    bank.open_at = at + device_->t_rcd;
    bank.free_at = at + device_->t_ras;
  }

  /// Closes every row, and refreshes. After an idle spell, only the latest refresh can still be in the way.
  void refresh() {
    const Clock latest = due_ - due_ % device_->t_refi;
    Clock start = 0;
    for (const Bank& bank : banks_) start = std::max(start, closed_at(bank, latest));
    refreshed_at_ = start + device_->t_rfc;
    refresh_at_ = latest + device_->t_refi;
    for (Bank& bank : banks_) {
      bank.row = no_row;
      bank.free_at = refreshed_at_;
    }
  }

  const DramDevice* device_;
  std::array<Bank, DramDevice::bank_count> banks_{};
  Queue reads_;
  Queue writes_;
  int write_bursts_ = 0;
  Direction direction_ = Direction::Read;
  Clock due_ = never;
  Clock free_at_ = 0;   ///< for the next read or write command
  Clock data_end_ = 0;  ///< of the latest burst
  Clock next_opening_ = 0;
  std::array<Clock, 4> window_ends_{};  ///< of the last four rows to open
  std::size_t oldest_window_ = 0;
  Clock refresh_at_;
  Clock refreshed_at_ = 0;
  DdrTime time_;
};

}  // namespace vcop::emu
