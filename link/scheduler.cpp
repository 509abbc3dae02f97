// The scheduler is a branch-and-bound search that fills one issue slot after another. It tries the operations
// with the longest path to the end first, so its first answer is that of list scheduling, and Hu's bound for
// two units usually proves that answer the best. No delay is longer than a cycle, so a partial schedule
// matters only through what has issued, what its latest slot holds up, and what would hold up its first slot
// in the next iteration. The search visits each such state once for each cost.

#include "link/scheduler.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <optional>
#include <tuple>

#include "isa/table.hpp"

namespace vcop::link {
namespace {

constexpr std::size_t most_operations_searched_fully = 10;
constexpr int full_search_slots = 1'000'000;
constexpr int partial_search_slots = 3'000;

constexpr OperationSet only(std::size_t operation) { return OperationSet{1} << operation; }

/// How one operation constrains another that issues later.
struct Dependence {
  bool orders = false;        ///< they cannot change places
  bool separates = false;     ///< they cannot be a pair
  bool stalls = false;        ///< the later one waits if it is in the next slot
  bool stalls_again = false;  ///< it does so even from one iteration to the next
};

Dependence dependence_between(const isa::Operation& earlier, const isa::Operation& later,
                              isa::VRegSet replaced) {
  const isa::OperationInfo& first = isa::info(earlier.opcode);
  const isa::OperationInfo& second = isa::info(later.opcode);
  Dependence dependence;
  for (int i = 0; i < first.operand_count(); ++i) {
    const isa::VReg shared = earlier.operands[i];
    for (int j = 0; j < second.operand_count(); ++j) {
      if (later.operands[j] != shared) continue;
      dependence.orders = dependence.orders || writes(first.roles[i]) || writes(second.roles[j]);
      if (!writes(first.roles[i])) continue;
      dependence.separates = true;
      const bool chains = first.accumulates() && second.roles[j] == isa::Role::Accumulate;
      if (first.delay == 0 || !reads(second.roles[j]) || chains) continue;
      dependence.stalls = true;
      if (shared.number >= isa::vector_count || (replaced & set_of(shared)) == 0) {
        dependence.stalls_again = true;
      }
    }
  }
  return dependence;
}

/// An operation in the dependence graph.
struct DependenceNode {
  OperationSet predecessors = 0;
  OperationSet cannot_lead = 0;   ///< those that cannot follow it in a pair
  OperationSet stalls = 0;        ///< those that wait if they are in the slot after it
  OperationSet carried_from = 0;  ///< those that it waits for if they end the iteration before
  int height = 1;                 ///< the fewest cycles from its issue to the end
};

std::vector<DependenceNode> dependence_graph(std::span<const isa::Operation> operations,
                                             isa::VRegSet replaced, std::span<const int> stretches) {
  std::vector<DependenceNode> nodes(operations.size());
  for (std::size_t i = operations.size(); i-- > 0;) {
    for (std::size_t j = 0; j < operations.size(); ++j) {
      const Dependence dependence = dependence_between(operations[i], operations[j], replaced);
      if (dependence.separates) nodes[i].cannot_lead |= only(j);
      if (dependence.stalls) nodes[i].stalls |= only(j);
      if (dependence.stalls_again) nodes[j].carried_from |= only(i);
      if (j <= i || (!dependence.orders && (stretches.empty() || stretches[i] == stretches[j]))) continue;
      nodes[j].predecessors |= only(i);
      const int latency = static_cast<int>(dependence.separates) + static_cast<int>(dependence.stalls);
      nodes[i].height = std::max(nodes[i].height, latency + nodes[j].height);
    }
  }
  return nodes;
}

class ScheduleSearch {
 public:
  ScheduleSearch(std::vector<DependenceNode> nodes, const PressureTest& fits)
      : nodes_(std::move(nodes)), fits_(fits), as_written_(nodes_.size()) {
    std::iota(as_written_.begin(), as_written_.end(), 0);
    by_height_ = as_written_;
    std::ranges::stable_sort(by_height_, std::greater{}, [&](std::size_t n) { return nodes_[n].height; });
  }

  IssueOrder run() && {
    pair_as_written();
    // Where registers are short, the longest path leads into dead ends that the order as written avoids.
    for (const std::vector<std::size_t>* priority : {&by_height_, &as_written_}) {
      priority_ = priority;
      budget_ = nodes_.size() <= most_operations_searched_fully ? full_search_slots : partial_search_slots;
      visited_.clear();
      extend({});
      if (budget_ > 0) break;
    }

    IssueOrder result;
    State state;
    for (const Slot& slot : best_) {
      state = after(state, slot);
      result.order.push_back(slot.first);
      result.paired.push_back(false);
      if (!slot.second) continue;
      result.order.push_back(*slot.second);
      result.paired.push_back(true);
    }
    result.cycles = state.cycles;
    return result;
  }

 private:
  struct Slot {
    std::size_t first;
    std::optional<std::size_t> second{};
  };

  /// What a partial schedule leaves for the rest.
  struct State {
    OperationSet issued = 0;
    OperationSet waiting = 0;       ///< would stall in the next slot
    OperationSet carried_from = 0;  ///< would stall the first slot from the last
    int cycles = 0;
  };

  bool is_complete(const State& state) const { return state.issued == only(nodes_.size()) - 1; }
  bool is_ready(std::size_t n, OperationSet issued) const {
    return (issued & only(n)) == 0 && (nodes_[n].predecessors & ~issued) == 0;
  }
  bool can_lead(std::size_t first, std::size_t second) const {
    return (nodes_[first].cannot_lead & only(second)) == 0;
  }

  State after(const State& state, Slot slot) const {
    const std::size_t second = slot.second.value_or(slot.first);
    const OperationSet members = only(slot.first) | only(second);
    State next = state;
    next.issued |= members;
    next.waiting = (nodes_[slot.first].stalls | nodes_[second].stalls) & ~next.issued;
    if (state.issued == 0) next.carried_from = nodes_[slot.first].carried_from | nodes_[second].carried_from;
    next.cycles += (state.waiting & members) != 0 ? 2 : 1;
    if (is_complete(next) && (next.carried_from & members) != 0) ++next.cycles;
    next.carried_from &= ~next.issued;
    return next;
  }

  /// The rule of isa::pair_automatically(). If that order does not fit, any that does is better.
  void pair_as_written() {
    State state;
    bool fits = true;
    for (std::size_t n = 0; n < nodes_.size(); ++n) {
      Slot slot{n};
      const bool delays = (state.waiting & (only(n) | only(n + 1))) == only(n + 1);
      if (n + 1 < nodes_.size() && can_lead(n, n + 1) && !delays) slot.second = ++n;
      state = after(state, slot);
      fits = fits && (!fits_ || fits_(state.issued));
      best_.push_back(slot);
    }
    best_cycles_ = fits ? state.cycles : std::numeric_limits<int>::max();
  }

  /// Hu's bound: the k highest operations need k / 2 slots, and the last of them its height after that.
  int fewest_cycles(const State& state) const {
    int fewest = 0;
    int count = 0;
    for (const std::size_t n : by_height_) {
      if ((state.issued & only(n)) != 0) continue;
      const int wait = (state.waiting & only(n)) != 0 ? 1 : 0;
      fewest = std::max(fewest, std::max(count++ / 2, wait) + nodes_[n].height);
    }
    return state.cycles + fewest;
  }

  bool is_cheapest_visit(const State& state) {
    const auto [known, is_new] =
        visited_.try_emplace({state.issued, state.waiting, state.carried_from}, state.cycles);
    if (!is_new && known->second <= state.cycles) return false;
    known->second = state.cycles;
    return true;
  }

  void extend(const State& state) {
    const int bound = fewest_cycles(state);
    if (bound >= best_cycles_ || !is_cheapest_visit(state)) return;
    if (is_complete(state)) {
      best_ = slots_;
      best_cycles_ = state.cycles;
      return;
    }

    const auto attempt = [&](Slot slot) {
      if (budget_ == 0 || bound >= best_cycles_) return;
      --budget_;
      const State next = after(state, slot);
      if (fits_ && !(fits_(state.issued | only(slot.first)) && fits_(next.issued))) return;
      slots_.push_back(slot);
      extend(next);
      slots_.pop_back();
    };
    // Slots that issue at once come before those that stall.
    for (const OperationSet allowed : {~state.waiting, ~OperationSet{0}}) {
      for (const std::size_t first : *priority_) {
        if ((allowed & only(first)) == 0 || !is_ready(first, state.issued)) continue;
        for (const std::size_t second : *priority_) {
          if ((allowed & only(second)) == 0 || !is_ready(second, state.issued | only(first))) continue;
          if (can_lead(first, second)) attempt({first, second});
        }
        attempt({first});
      }
      if (state.waiting == 0) break;
    }
  }

  std::vector<DependenceNode> nodes_;
  const PressureTest& fits_;
  std::vector<std::size_t> as_written_;
  std::vector<std::size_t> by_height_;
  const std::vector<std::size_t>* priority_ = nullptr;
  std::map<std::tuple<OperationSet, OperationSet, OperationSet>, int> visited_;
  std::vector<Slot> slots_;
  std::vector<Slot> best_;
  int best_cycles_ = 0;
  int budget_ = 0;  ///< how many more slots it may try
};

}  // namespace

IssueOrder schedule(std::span<const isa::Operation> operations, isa::VRegSet replaced,
                    std::span<const int> stretches, const PressureTest& fits) {
  return ScheduleSearch(dependence_graph(operations, replaced, stretches), fits).run();
}

}  // namespace vcop::link
