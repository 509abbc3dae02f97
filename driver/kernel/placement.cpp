// A buffer's place affects time only through its port, so the search is over assignments of ports to buffers.
// Each is packed into the memories, to see whether it fits, and then timed on the survey's sample runs. With
// few buffers every assignment is tried. With more, the search climbs from one that fits, by giving new ports
// to two buffers at a time. Where cost depends on data, the timing assumes that every lane is enabled and has
// a bank to itself.

#include "driver/kernel/placement.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "base/arithmetic.hpp"
#include "base/error.hpp"
#include "base/words.hpp"
#include "emu/timing/analytic_timer.hpp"

namespace vcop::driver {
namespace {

constexpr std::size_t most_searched_exhaustively = 6;
constexpr int most_trials = 4000;
/// A run whose cost depends on data is timed for this many iterations, and scaled.
constexpr std::uint64_t replayed_iterations = 64;
/// Ties go to the earlier. Tiles move through the IBUFs, so a placement that prefers them suits a driver too.
constexpr std::array preferred_ports{isa::Port::IbufL, isa::Port::IbufH, isa::Port::Wbuf};

using Ports = std::vector<std::optional<isa::Port>>;  ///< for each buffer; none lets it go anywhere
using Addresses = std::vector<isa::Address>;

std::int64_t reserved_bytes(const isa::Buffer& buffer) {
  return buffer.slack.before + buffer.bytes() + buffer.slack.after;
}

class PlacementSearch {
 public:
  PlacementSearch(std::span<const isa::Buffer> buffers, const Survey& survey,
                  const std::map<std::string, isa::Region>& places)
      : buffers_(buffers), survey_(survey), places_(places), packing_order_(buffers.size()) {
    std::iota(packing_order_.begin(), packing_order_.end(), 0);
    std::ranges::stable_sort(packing_order_, std::greater(), [&](std::size_t n) {
      return std::tuple(places.contains(buffers[n].name), survey.pointers[n].alignment,
                        reserved_bytes(buffers[n]));
    });
    for (std::size_t n = 0; n < buffers.size(); ++n) {
      if (!places.contains(buffers[n].name)) movable_.push_back(n);
    }
  }

  /// None if the buffers do not fit.
  std::optional<Addresses> run() {
    Ports ports(buffers_.size());
    if (movable_.size() <= most_searched_exhaustively) {
      try_all(ports, movable_);
    } else {
      try_ports(ports);
      climb();
    }
    return best_;
  }

 private:
  /// Tries every way to give ports to the buffers in `free`.
  void try_all(Ports& ports, std::span<const std::size_t> free) {
    if (free.empty()) return try_ports(ports);
    for (const isa::Port port : preferred_ports) {
      ports[free.front()] = port;
      try_all(ports, free.subspan(1));
    }
  }

  void climb() {
    for (std::optional<Addresses> start; best_ != start;) {
      start = best_;
      for (std::size_t a = 0; a < movable_.size(); ++a) {
        for (std::size_t b = a + 1; b < movable_.size() && trials_ < most_trials; ++b) {
          Ports ports;
          for (const isa::Address address : *best_) ports.emplace_back(port_of(address));
          try_all(ports, std::array{movable_[a], movable_[b]});
        }
      }
    }
  }

  void try_ports(const Ports& ports) {
    ++trials_;
    std::optional<Addresses> addresses = pack(ports);
    if (!addresses) return;
    double cycles = 0;
    for (const SampleRun& run : survey_.runs) {
      cycles += static_cast<double>(run.weight) * cycles_of(run, *addresses);
    }
    if (best_ && cycles >= best_cycles_) return;
    best_ = std::move(addresses);
    best_cycles_ = cycles;
  }

  /// First fit, with the parameter blocks last.
  std::optional<Addresses> pack(const Ports& ports) const {
    Addresses addresses(buffers_.size());
    std::array<std::int64_t, isa::region_count> used{};
    for (const std::size_t n : packing_order_) {
      const isa::Buffer& buffer = buffers_[n];
      const auto place = places_.find(buffer.name);
      const auto take = [&](const isa::RegionInfo& memory) {
        if (place != places_.end() ? place->second != memory.region : ports[n] && ports[n] != memory.port) {
          return false;
        }
        std::int64_t& top = used[static_cast<int>(memory.region)];
        const std::int64_t offset = base::round_up(top + buffer.slack.before, survey_.pointers[n].alignment);
        const std::int64_t end = offset + buffer.bytes() + buffer.slack.after;
        if (end > memory.size) return false;
        addresses[n] = memory.start + offset;
        top = end;
        return true;
      };
      if (std::ranges::none_of(isa::regions, take)) return std::nullopt;
    }
    const bool blocks_fit = std::ranges::any_of(isa::regions, [&](const isa::RegionInfo& memory) {
      return base::round_up(used[static_cast<int>(memory.region)], isa::line_bytes) + survey_.block_bytes <=
             memory.size;
    });
    return blocks_fit ? std::optional(addresses) : std::nullopt;
  }

  static isa::Port port_of(isa::Address address) { return isa::info(*isa::region_at(address)).port; }

  double cycles_of(const SampleRun& sample, const Addresses& addresses) {
    // The ports are alike, so all that matters is which bases share one.
    std::vector<isa::Port> ports;
    std::vector<std::ptrdiff_t> sharing;
    isa::Parameters parameters = sample.parameters;
    for (const auto& [number, pointer] : sample.bases) {
      ports.push_back(port_of(addresses[pointer]));
      sharing.push_back(std::ranges::find(ports, ports.back()) - ports.begin());
      const auto word = static_cast<std::uint32_t>(parameters.pair(isa::PReg(number)) - survey_address +
                                                   addresses[pointer]);
      parameters.values[number] = static_cast<std::uint16_t>(word);
      parameters.values[number + 1] = static_cast<std::uint16_t>(word >> 16);
    }
    const auto [known, is_new] = known_cycles_.emplace(std::pair(&sample, std::move(sharing)), 0);
    if (is_new) known->second = time_run({*sample.command, parameters});
    return known->second;
  }

  double time_run(const emu::CommandRun& run) {
    const std::uint64_t all = run.parameters.iterations();
    const std::vector<emu::Tap> taps = emu::taps_of(no_buffers_, run);
    const std::uint64_t timed = std::min<std::uint64_t>(all, taps.empty() ? 1 << 16 : replayed_iterations);
    const emu::Beats beats = taps.empty() ? timer_.beats(no_buffers_, run, timed) : replay(run, taps, timed);
    return static_cast<double>(beats.cycles) * static_cast<double>(all) / static_cast<double>(timed);
  }

  emu::Beats replay(const emu::CommandRun& run, const std::vector<emu::Tap>& taps,
                    std::uint64_t iterations) const {
    const std::vector<isa::LaneMask> masks(taps.size(), 0xFF);
    std::vector<std::int32_t> addresses;
    for (const emu::Tap& tap : taps) {
      if (!tap.addresses) continue;
      const isa::PReg base = isa::memory_operand(run.command->body[tap.statement].instruction)->base;
      const isa::Address line = isa::Base::decode(run.parameters.pair(base)).address & -isa::line_bytes;
      for (int lane = 0; lane < isa::lane_count; ++lane) {
        addresses.push_back(static_cast<std::int32_t>(line + lane * isa::bank_bytes));
      }
    }
    emu::ReplayTimer timer(no_buffers_, run);
    for (std::uint64_t n = 0; n < iterations; ++n) timer.feed(1, masks.data(), addresses.data());
    return timer.finish();
  }

  std::span<const isa::Buffer> buffers_;
  const Survey& survey_;
  const std::map<std::string, isa::Region>& places_;
  std::vector<std::size_t> packing_order_;
  std::vector<std::size_t> movable_;
  isa::Program no_buffers_;
  emu::AnalyticTimer timer_;
  std::map<std::pair<const SampleRun*, std::vector<std::ptrdiff_t>>, double> known_cycles_;
  int trials_ = 0;
  std::optional<Addresses> best_;
  double best_cycles_ = 0;
};

/// "16,384 bytes and 258 of slack"
std::string size_with_slack(const isa::Buffer& buffer) {
  const std::string data = base::counted(buffer.bytes(), "byte", base::Digits::Grouped);
  const std::int64_t slack = buffer.slack.before + buffer.slack.after;
  return slack == 0 ? data : fmt::format("{} and {} of slack", data, base::grouped(slack));
}

base::Error memory_full(std::span<const isa::Buffer> buffers, const Survey& survey,
                        const std::map<std::string, isa::Region>& places) {
  const base::Remark advice(
      "larger data goes through in tiles, from a driver in assembly; 'vcop new' starts one");
  std::vector<std::string> sizes;
  for (const isa::Buffer& buffer : buffers) {
    const auto place = places.find(buffer.name);
    const bool is_placed = place != places.end();
    const isa::RegionInfo& memory = isa::info(is_placed ? place->second : isa::Region::Wbuf);
    if (reserved_bytes(buffer) > memory.size) {
      return {"memory-full",
              buffer.span,
              fmt::format("'{}' takes {}, and {} has {}", buffer.name, size_with_slack(buffer),
                          is_placed ? memory.name : "the largest memory", base::grouped(memory.size)),
              {advice}};
    }
    sizes.push_back(fmt::format("{} ({}{}{})", buffer.name, size_with_slack(buffer), is_placed ? ", in " : "",
                                is_placed ? memory.name : ""));
  }
  sizes.push_back(fmt::format("the parameter blocks ({} bytes)", base::grouped(survey.block_bytes)));
  return {"memory-full",
          buffers.empty() ? base::Span{} : buffers.front().span,
          "the kernel's buffers do not all fit in WBUF, which has 32 KB, and the four IBUFs, which have 16 "
          "KB each",
          {"they are " + base::listed(sizes), advice}};
}

}  // namespace

void place_buffers(std::span<isa::Buffer> buffers, const Survey& survey,
                   const std::map<std::string, isa::Region>& places) {
  const std::optional<Addresses> addresses = PlacementSearch(buffers, survey, places).run();
  if (!addresses) throw memory_full(buffers, survey, places);
  for (std::size_t n = 0; n < buffers.size(); ++n) buffers[n].address = (*addresses)[n];
}

}  // namespace vcop::driver
