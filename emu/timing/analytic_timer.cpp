// Times a run from its parameters, without running it.
//
// The cycles of most commands depend only on addresses, and those follow from the bases, the increments and
// the trip counts. A LoopWalker steps each instruction's address through the loops, and hands the accesses to
// the same Pipeline that the reference engine's timer uses. It seldom has to walk every iteration. Once the
// store buffer, each load's place in its buffer and each address's alignment are as they were on an earlier
// turn of a loop, the turns between form a period. Brent's method finds it, and the walker adds its counts as
// many times as fit. This happens in each of the four loops. The result is remembered under a Signature that
// leaves out where in a memory the addresses lie, so that most tiles share one. Where cost depends on data,
// the same walker reads the lanes from a record, and skips nothing.

#include "emu/timing/analytic_timer.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <optional>
#include <string_view>
#include <type_traits>
#include <unordered_map>

#include "emu/timing/access_stream.hpp"
#include "emu/timing/pipeline.hpp"

namespace vcop::emu {
namespace {

/// What the taps did, read in order.
struct Record {
  const isa::LaneMask* masks = nullptr;
  const std::int32_t* addresses = nullptr;
};

/// std::popcount is a library call where the compiler may not assume the instruction.
int lanes_in(isa::LaneMask mask) {
  static constexpr auto counts = [] {
    std::array<std::uint8_t, 256> table{};
    for (unsigned n = 0; n < table.size(); ++n) table[n] = static_cast<std::uint8_t>(std::popcount(n));
    return table;
  }();
  return counts[mask];
}

/// Takes a run's streams through its loops and into the pipeline.
class LoopWalker {
 public:
  LoopWalker(const CommandRun& run, const AccessStreams& streams)
      : streams_(streams),
        trips_(trips_of(run.parameters)),
        pipeline_(operation_cycles(*run.command, run.parameters)) {}
  /// Starts where the run stands.
  LoopWalker(const CommandRun& run, const AccessStreams& streams, const Pipeline& pipeline)
      : streams_(streams), trips_(trips_of(run.parameters)), counters_(run.counters), pipeline_(pipeline) {
    streams_.catch_up(run);
    for (int loop = 0; loop < isa::loop_count; ++loop) stepped_ = counters_[loop] != 0 ? loop : stepped_;
  }

  bool has_taps() const { return std::ranges::any_of(streams_.all(), &AccessStream::is_tapped); }
  const Pipeline& pipeline() const { return pipeline_; }

  void iterate(Record& record) {
    int ended = 0;
    while (ended < isa::loop_count - 1 && at_end(isa::loop_count - 1 - ended)) ++ended;
    const int stepping = isa::loop_count - 1 - ended;
    for (AccessStream& stream : streams_.all()) {
      if (stream.kind == AccessStream::Kind::Load) {
        if (stepped_ < 0 || stream.increments[stepped_] != 0) {
          pipeline_.load(stream.load, stream.address(), stream.span);
        }
      } else if (stream.is_tapped()) {
        replay(stream, ended >= stream.loops_ended, record);
      } else if (ended >= stream.loops_ended) {
        issue(stream);
      }
      stream.offset += stream.increments[stepping];
    }
    pipeline_.beat();
    ++counters_[stepping];
    for (int loop = stepping + 1; loop < isa::loop_count; ++loop) counters_[loop] = 0;
    stepped_ = stepping;
  }

  /// Runs one loop from its present turn to its last, or until `left` iterations have run.
  void sweep(int loop, std::uint64_t& left) {
    // Brent's method: compare each turn with the last whose number was a power of two.
    std::optional<LoopWalker> mark;
    bool looking = trips_[loop] > shortest_worth_skipping;
    for (std::uint32_t turns = 1; left > 0; ++turns) {
      const bool last = at_end(loop);
      turn(loop, left);
      if (last || left == 0) return;
      if (!looking) continue;
      if (mark && repeats(*mark)) {
        skip(*mark, loop, left);
        looking = false;
      } else if (std::has_single_bit(turns)) {
        mark = *this;
      }
    }
  }

  Beats finish() {
    pipeline_.drain();
    return pipeline_.totals();
  }

 private:
  static constexpr int shortest_worth_skipping = 4;

  bool at_end(int loop) const { return counters_[loop] == trips_[loop] - 1; }

  void issue(const AccessStream& stream) {
    if (stream.kind == AccessStream::Kind::FixedWrite) {
      pipeline_.write(stream.port, stream.accesses);
    } else if (stream.kind == AccessStream::Kind::FixedRead) {
      pipeline_.read(stream.port, stream.accesses);
    } else {
      pipeline_.write(port_at(stream.address()), accesses_for(stream.address(), stream.span));
    }
  }

  void replay(AccessStream& stream, bool happens, Record& record) {
    const isa::LaneMask* enabled = record.masks++;
    const std::int32_t* addresses = record.addresses;
    if (stream.needs_addresses()) record.addresses += isa::lane_count;
    if (!happens) return;
    switch (stream.kind) {
      case AccessStream::Kind::Table: pipeline_.read(port_at(addresses[0]), stream.accesses); break;
      case AccessStream::Kind::ConfinedSdda:
        pipeline_.write(stream.port, std::max(lanes_in(*enabled), 1));
        break;
      case AccessStream::Kind::Sdda: pipeline_.scatter_in_turn(*enabled, addresses, stream.port); break;
      case AccessStream::Kind::Pdda: pipeline_.scatter_at_once(*enabled, addresses, stream.port); break;
      case AccessStream::Kind::Expand:
      case AccessStream::Kind::Collat: pack(stream, lanes_in(*enabled)); break;
      case AccessStream::Kind::Load:
      case AccessStream::Kind::Store:
      case AccessStream::Kind::FixedRead:
      case AccessStream::Kind::FixedWrite: break;  // these have no tap
    }
  }

  /// EXP and COLLAT.
  void pack(AccessStream& stream, int elements) {
    const isa::Address first = stream.address();
    const int bytes = elements * stream.span;
    if (stream.kind == AccessStream::Kind::Expand) {
      pipeline_.load(stream.load, first, bytes, stream.base.at(stream.offset + bytes - stream.span) < first);
    } else {
      pipeline_.write(elements == 0 ? stream.port : port_at(first), accesses_for(first, bytes));
    }
    stream.offset += bytes;
  }

  void turn(int loop, std::uint64_t& left) {
    if (loop + 1 < isa::loop_count) return sweep(loop + 1, left);
    Record none;
    iterate(none);
    --left;
  }

  /// Whether the turns from here will go as those from `earlier` did.
  bool repeats(const LoopWalker& earlier) const {
    if (pipeline_.stores() != earlier.pipeline_.stores()) return false;
    const std::span<const AccessStream> streams = streams_.all();
    for (std::size_t n = 0; n < streams.size(); ++n) {
      const AccessStream& stream = streams[n];
      const std::int64_t moved = stream.address() - earlier.streams_.all()[n].address();
      if (stream.movable ? moved % isa::bank_bytes != 0 : moved != 0) return false;
      if (stream.kind != AccessStream::Kind::Load) continue;
      const isa::Address held = pipeline_.load_buffers()[stream.load].first;
      if (held - earlier.pipeline_.load_buffers()[stream.load].first != moved) return false;
    }
    return true;
  }

  /// Jumps over as many periods as leave the loop's last turn, whose stores differ, still to run.
  void skip(const LoopWalker& earlier, int loop, std::uint64_t& left) {
    const std::int32_t turns = counters_[loop] - earlier.counters_[loop];
    const auto iterations =
        static_cast<std::uint64_t>(pipeline_.beat_count() - earlier.pipeline_.beat_count());
    const auto times = static_cast<std::int32_t>(
        std::min<std::uint64_t>((trips_[loop] - 1 - counters_[loop]) / turns, left / iterations));
    const std::span<AccessStream> streams = streams_.all();
    for (std::size_t n = 0; n < streams.size(); ++n) {
      AccessStream& stream = streams[n];
      const isa::Address before = stream.address();
      stream.offset += (stream.offset - earlier.streams_.all()[n].offset) * times;
      if (stream.kind == AccessStream::Kind::Load) {
        pipeline_.shift_buffer(stream.load, stream.address() - before);
      }
    }
    pipeline_.repeat_since(earlier.pipeline_, times);
    counters_[loop] += turns * times;
    left -= iterations * static_cast<std::uint64_t>(times);
  }

  AccessStreams streams_;
  Trips trips_;
  Trips counters_{};
  int stepped_ = -1;  ///< the loop that stepped last
  Pipeline pipeline_;
};

/// All that the beats of a run with no taps depend on.
struct Signature {
  struct Place {
    std::int32_t base = 0;  ///< all of it; or, negative, only its port and its alignment
    std::int16_t lead = 0;
    std::int16_t span = 0;
    bool operator==(const Place&) const = default;
  };

  const isa::Command* command = nullptr;
  std::uint64_t iterations = 0;
  Trips trips{};
  isa::Increments increments{};
  std::array<Place, AccessStreams::capacity> places{};

  Signature(const CommandRun& run, const AccessStreams& streams, std::uint64_t count)
      : command(run.command), iterations(count), trips(trips_of(run.parameters)), increments(run.increments) {
    std::ranges::transform(streams.all(), places.begin(), [](const AccessStream& stream) {
      const auto alignment = static_cast<int>(stream.base.address % isa::bank_bytes);
      const auto base = static_cast<std::int32_t>(stream.base.encode());
      return Place{stream.movable ? ~(stream.port * isa::bank_bytes + alignment) : base,
                   static_cast<std::int16_t>(stream.lead), static_cast<std::int16_t>(stream.span)};
    });
  }
  bool operator==(const Signature&) const = default;
};

struct HashSignature {
  static_assert(std::has_unique_object_representations_v<Signature>);
  std::size_t operator()(const Signature& signature) const {
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(&signature), sizeof signature});
  }
};

constexpr std::uint64_t every_iteration = std::numeric_limits<std::uint64_t>::max();

}  // namespace

std::vector<Tap> taps_of(const isa::Program& program, const CommandRun& run) {
  std::vector<Tap> taps;
  const AccessStreams streams(program, run, 1);
  for (const AccessStream& stream : streams.all()) {
    if (stream.is_tapped()) taps.push_back({stream.statement, stream.needs_addresses()});
  }
  return taps;
}

struct AnalyticTimer::Memo {
  static constexpr std::size_t capacity = 4096;  ///< about 2.5 MB
  std::unordered_map<Signature, Beats, HashSignature> results;
};

AnalyticTimer::AnalyticTimer() : memo_(std::make_unique<Memo>()) {}
AnalyticTimer::~AnalyticTimer() = default;

Beats AnalyticTimer::beats(const isa::Program& program, const CommandRun& run, std::uint64_t iterations) {
  const AccessStreams streams(program, run, iterations);
  const Signature signature(run, streams, iterations);
  if (const auto known = memo_->results.find(signature); known != memo_->results.end()) return known->second;

  LoopWalker walker(run, streams);
  walker.sweep(0, iterations);
  if (memo_->results.size() == Memo::capacity) memo_->results.clear();
  return memo_->results[signature] = walker.finish();
}

struct ReplayTimer::State {
  LoopWalker walker;
};

ReplayTimer::ReplayTimer(const isa::Program& program, const CommandRun& run)
    : state_(std::make_unique<State>(State{LoopWalker(run, AccessStreams(program, run, every_iteration))})) {}
ReplayTimer::ReplayTimer(const isa::Program& program, const CommandRun& run, const Pipeline& pipeline)
    : state_(std::make_unique<State>(
          State{LoopWalker(run, AccessStreams(program, run, every_iteration), pipeline)})) {}
ReplayTimer::ReplayTimer(const ReplayTimer& other) : state_(std::make_unique<State>(*other.state_)) {}
ReplayTimer::~ReplayTimer() = default;

ReplayTimer& ReplayTimer::operator=(const ReplayTimer& other) {
  if (this != &other) *state_ = *other.state_;
  return *this;
}

void ReplayTimer::feed(std::uint64_t iterations, const isa::LaneMask* masks, const std::int32_t* addresses) {
  if (!state_->walker.has_taps()) return state_->walker.sweep(0, iterations);
  Record record{masks, addresses};
  for (; iterations > 0; --iterations) state_->walker.iterate(record);
}

const Pipeline& ReplayTimer::pipeline() const { return state_->walker.pipeline(); }

Beats ReplayTimer::finish() { return state_->walker.finish(); }

}  // namespace vcop::emu
