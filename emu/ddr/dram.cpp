#include "emu/ddr/dram.hpp"

#include <algorithm>
#include <cmath>

namespace vcop::emu {
namespace {

/// A time as a whole number. The most absurd figures saturate it.
std::int64_t whole_time(double time) { return static_cast<std::int64_t>(std::min(time, 0x1p60)); }

}  // namespace

Dram::Dram(const DramDevice& device, int dram_channels, double vcop_mhz)
    : clocks_per_cycle_(device.clock_mhz / vcop_mhz),
      dram_channels_(dram_channels),
      controllers_{DramController(device), DramController(device)} {}

void Dram::start(int channel, std::int64_t ready, std::int64_t channel_cycles, const Traffic& traffic) {
  if (std::ssize(descriptors_) <= channel) descriptors_.resize(channel + 1);
  descriptors_[channel] = {ready + channel_cycles, traffic[0].bursts + traffic[1].bursts};
  const Clock origin = whole_time(std::ceil(static_cast<double>(ready) * clocks_per_cycle_));
  for (const Direction direction : {Direction::Read, Direction::Write}) {
    const DdrRows& rows = traffic[static_cast<int>(direction)];
    if (rows.bursts == 0) continue;
    streams_.push_back({.rows = rows,
                        .direction = direction,
                        .clocks_per_burst = static_cast<double>(channel_cycles) * clocks_per_cycle_ /
                                            static_cast<double>(rows.bursts),
                        .origin = origin,
                        .ready = origin,
                        .address = rows.address,
                        .row_end = rows.address + rows.length,
                        .next = {.sender = channel}});
    cut_request(streams_.back(), dram_channels_);
  }
  if (bursts_in_turn_ == 0) pass_turn(turn_);
}

std::optional<Completion> Dram::finish_next() { return dram_channels_ == 1 ? run<1>() : run<2>(); }

/// Takes the steps of the port and of the controllers in the order of their times. The model spends its time
/// in this loop, which is faster if it is compiled whole, and for one number of channels.
template <int Channels>
std::optional<Completion> Dram::run() {
  for (;;) {
    DramController& first =
        Channels == 2 && controllers_[1].due() < controllers_[0].due() ? controllers_[1] : controllers_[0];
    bool keeps_port_waiting = false;
    if (!streams_.empty()) {
      Stream& stream = streams_[turn_];
      DramController& target = Channels == 2 && stream.dram_channel == 1 ? controllers_[1] : controllers_[0];
      if (const Clock now = std::max(stream.ready, port_free_at_); now <= first.due()) {
        if (target.has_room(stream.direction, stream.next)) {
          target.accept(stream.direction, stream.next, now);
          move_on(stream, now, Channels);
          continue;
        }
        keeps_port_waiting = &target == &first;
      }
    }
    if (first.due() == DramController::never) return std::nullopt;

    const DramController::Served served = first.serve();
    if (keeps_port_waiting) port_free_at_ = served.issued;
    Descriptor& descriptor = descriptors_[served.sender];
    descriptor.end = std::max(descriptor.end, served.end);
    descriptor.bursts_left -= served.bursts;
    if (descriptor.bursts_left == 0) {
      const std::int64_t end = whole_time(std::ceil(static_cast<double>(descriptor.end) / clocks_per_cycle_));
      return Completion{served.sender, std::max(end, descriptor.earliest_end)};
    }
  }
}

/// Makes the stream's next request, which runs to the end of its row or to a multiple of 128 bytes.
inline void Dram::cut_request(Stream& stream, int dram_channels) {
  const DdrRows& rows = stream.rows;
  if (stream.address == stream.row_end) {
    if (++stream.row[0] == rows.counts[0]) stream.row = {0, stream.row[1] + 1};
    stream.address = rows.address + std::int64_t{stream.row[0]} * rows.strides[0] +
                     std::int64_t{stream.row[1]} * rows.strides[1];
    stream.row_end = stream.address + rows.length;
  }
  const auto first = static_cast<std::uint64_t>(stream.address);
  const std::uint64_t piece = first / DramDevice::interleave_bytes;
  const std::uint64_t end =
      std::min<std::uint64_t>(stream.row_end, (piece + 1) * DramDevice::interleave_bytes);
  const int channel_bits = dram_channels - 1;
  const std::uint64_t page = (first >> channel_bits) / DramDevice::row_bytes;
  stream.dram_channel = static_cast<int>(piece) & channel_bits;
  stream.next.row = static_cast<std::int32_t>(page / DramDevice::bank_count);
  stream.next.bank = page % DramDevice::bank_count;
  stream.next.bursts = (end - 1) / DramDevice::burst_bytes - first / DramDevice::burst_bytes + 1;
  stream.address = static_cast<std::int64_t>(end);
}

/// After a stream's request has been accepted.
inline void Dram::move_on(Stream& stream, Clock now, int dram_channels) {
  port_free_at_ = now;
  stream.bursts_sent += stream.next.bursts;
  bursts_in_turn_ += stream.next.bursts;
  if (stream.bursts_sent == stream.rows.bursts) {
    for (DramController& controller : controllers_) controller.hurry(stream.direction, now);
    streams_.erase(streams_.begin() + static_cast<std::ptrdiff_t>(turn_));
    pass_turn(turn_);
    return;
  }
  cut_request(stream, dram_channels);
  if (bursts_in_turn_ + stream.next.bursts <= DramRequest::max_bursts) return;
  stream.origin += now - stream.ready;
  stream.ready =
      stream.origin + whole_time(static_cast<double>(stream.bursts_sent) * stream.clocks_per_burst);
  pass_turn(turn_ + 1);
}

/// Gives the turn to the first stream that is ready, going round from `first`; or else to the next that will
/// be.
inline void Dram::pass_turn(std::size_t first) {
  bursts_in_turn_ = 0;
  Clock soonest = DramController::never;
  for (std::size_t left = streams_.size(), n = first; left > 0 && soonest > port_free_at_; --left, ++n) {
    if (n >= streams_.size()) n = 0;
    if (streams_[n].ready >= soonest) continue;
    soonest = streams_[n].ready;
    turn_ = n;
  }
}

DdrTime Dram::time() const {
  DdrTime time;
  for (const DramController& controller : controllers_) time += controller.time();
  for (const auto part : DdrTime::parts) {
    time.*part = whole_time(static_cast<double>(time.*part) / clocks_per_cycle_ / dram_channels_);
  }
  return time;
}

}  // namespace vcop::emu
