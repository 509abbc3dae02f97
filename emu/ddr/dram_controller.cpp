#include "emu/ddr/dram_controller.hpp"

#include <utility>

namespace vcop::emu {

DramController::DramController(const DramDevice& device)
    : device_(&device),
      refresh_at_(device.t_refi),
      queues_{
          Queue{.limit = lookahead_bursts,
                .bank_mask = DramDevice::bank_count - 1,
                .latency = device.cl,
                .recovery = device.t_rtp - DramDevice::burst_clocks},
          Queue{.limit = write_buffer_bursts, .latency = device.cwl, .recovery = device.cwl + device.t_wr}} {}

void DramController::hurry(Direction direction, Clock now) {
  const int hurried = static_cast<int>(direction);
  queues_[1 - hurried].is_shut = queues_[hurried].size != 0;
  wake(now);
}

/// Brings the next request to the front of the current queue, and returns when its first command can go. The
/// bus keeps to one direction for as long as that has requests.
Clock DramController::prepare() {
  if (due_ >= refresh_at_) refresh();
  const Clock turned_at = current().size == 0 ? turn() : 0;
  Queue& queue = current();
  for (unsigned n = choose(); n > 0; --n) std::swap(queue[n], queue[n - 1]);
  const Clock open_at = is_hit(queue[0]) ? 0 : open(queue[0]);

  // Each wait is charged to the first of these that explains it.
  const Clock after_turning = std::max(due_, turned_at);
  const Clock after_refresh = std::max(after_turning, refreshed_at_);
  const Clock start = std::max(after_refresh, open_at);
  time_.turning += after_turning - due_;
  time_.refresh += after_refresh - after_turning;
  time_.row_misses += start - after_refresh;
  return start;
}

/// Returns when a command can first go in the other direction.
Clock DramController::turn() {
  const Clock data_end = free_at_ + current().latency;
  direction_ = 1 - direction_;
  return direction_ == writes ? data_end + device_->t_rtw - device_->cwl : data_end + device_->t_wtr;
}

/// The oldest hit in an open row, within the lookahead; or else the request whose bank is free first.
unsigned DramController::choose() {
  Queue& queue = current();
  std::array<int, DramDevice::bank_count> bursts_ahead{};
  unsigned best = 0;
  Clock best_at = never;
  for (unsigned n = 0; n < queue.size; ++n) {
    const Queued& request = queue[n];
    if (is_hit(request) && bursts_ahead[request.bank] < lookahead_bursts) return n;
    bursts_ahead[request.bank] += request.bursts;
    if (const Clock at = std::max(banks_[request.bank].free_at, request.arrival); at < best_at) {
      best = n;
      best_at = at;
    }
  }
  return best;
}

/// Opens a request's row, and returns when it can be read and written.
Clock DramController::open(const Queued& request) {
  Bank& bank = banks_[request.bank];
  const Clock at = std::max({closed_at(bank, request.arrival), next_opening_, window_ends_[oldest_window_]});
  next_opening_ = at + device_->t_rrd;
  window_ends_[oldest_window_] = at + device_->t_faw;
  oldest_window_ = (oldest_window_ + 1) % window_ends_.size();
  bank = {request.row, at + device_->t_ras};
  return at + device_->t_rcd;
}

/// Closes every row, and refreshes. After an idle spell, only the latest refresh can still be in the way.
void DramController::refresh() {
  const Clock latest = due_ - due_ % device_->t_refi;
  Clock start = 0;
  for (const Bank& bank : banks_) start = std::max(start, closed_at(bank, latest));
  refreshed_at_ = start + device_->t_rfc;
  refresh_at_ = latest + device_->t_refi;
  banks_.fill({no_row, refreshed_at_});
}

Clock DramController::closed_at(const Bank& bank, Clock from) const {
  return std::max(bank.free_at, from) + (bank.row == no_row ? 0 : device_->t_rp);
}

}  // namespace vcop::emu
