// The colouring is a backtracking search with constraint propagation. A choice removes its register from the
// node's neighbours, and each clique is held to Hall's condition for the even registers, the odd ones and all
// of them. That is how eight loads push a constant into an odd register without any search. The next node is
// the one with the fewest registers left for the dead ends that it has been in, and the search restarts now
// and then, so that it begins with the hard part of the graph.

#include "kernelc/codegen/colouring.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "kernelc/codegen/values.hpp"

namespace vcop::kernelc {
namespace {

/// Those that the fewest instructions insist on come first.
constexpr std::array<std::uint8_t, isa::vector_count> least_wanted_first{5, 7,  9,  11, 13, 15, 4, 6,
                                                                         8, 10, 12, 14, 3,  1,  2, 0};
constexpr int dead_ends_before_first_restart = 16;

class ColouringSearch {
 public:
  using Node = ColouringProblem::Node;

  explicit ColouringSearch(const ColouringProblem& problem)
      : problem_(problem), nodes_(problem.allowed.size()) {
    for (const auto& [a, b] : problem.edges) {
      nodes_[a].neighbours.push_back(b);
      nodes_[b].neighbours.push_back(a);
    }
    for (const auto& [even, odd] : problem.pairs) {
      nodes_[even].next.push_back(odd);
      nodes_[odd].previous.push_back(even);
    }
    for (std::size_t n = 0; n < problem.cliques.size(); ++n) {
      for (const Node node : problem.cliques[n]) nodes_[node].cliques.push_back(n);
    }
    is_stale_.resize(problem.cliques.size());
  }

  std::optional<std::vector<isa::VReg>> run(int most_dead_ends) && {
    for (Node node = 0; node < nodes_.size(); ++node) {
      if (!narrow(node, problem_.allowed[node])) return std::nullopt;
    }
    for (const auto& [even, odd] : problem_.pairs) {
      if (!narrow(even, even_registers) || !narrow(odd, odd_registers)) return std::nullopt;
    }
    if (!std::ranges::all_of(problem_.cliques, [&](const auto& clique) { return check_clique(clique); })) {
      return std::nullopt;
    }
    if (!propagate()) return std::nullopt;

    for (int allowance = dead_ends_before_first_restart; most_dead_ends > 0; allowance += allowance / 2) {
      dead_ends_left_ = std::min(allowance, most_dead_ends);
      most_dead_ends -= dead_ends_left_;
      if (search()) return registers();
      if (dead_ends_left_ > 0) break;
    }
    return std::nullopt;
  }

 private:
  struct NodeState {
    isa::VRegSet left = all_registers;
    int dead_ends = 0;
    std::vector<Node> neighbours;
    std::vector<Node> next;
    std::vector<Node> previous;
    std::vector<std::size_t> cliques;
  };

  std::vector<isa::VReg> registers() const {
    std::vector<isa::VReg> result;
    result.reserve(nodes_.size());
    for (const NodeState& node : nodes_) result.emplace_back(std::countr_zero(node.left));
    return result;
  }

  /// Returns whether the node has a register left.
  bool narrow(Node node, unsigned allowed) {
    NodeState& state = nodes_[node];
    if ((state.left & ~allowed) == 0) return true;
    if ((state.left & allowed) == 0) {
      ++state.dead_ends;
      return false;
    }
    trail_.emplace_back(node, state.left);
    state.left &= allowed;
    return true;
  }

  bool check_clique(const std::vector<Node>& clique) {
    for (const isa::VRegSet kind : {even_registers, odd_registers, all_registers}) {
      const auto is_confined = [&](Node node) { return (nodes_[node].left & ~kind) == 0; };
      isa::VRegSet available = 0;
      int needed = 0;
      for (const Node node : clique) {
        if (!is_confined(node)) continue;
        available |= nodes_[node].left;
        ++needed;
      }
      if (needed < std::popcount(available)) continue;
      if (needed > std::popcount(available)) {
        for (const Node node : clique) ++nodes_[node].dead_ends;
        return false;
      }
      for (const Node node : clique) {
        if (!is_confined(node) && !narrow(node, ~available)) return false;
      }
    }
    return true;
  }

  bool tell_neighbours(Node node) {
    const NodeState& state = nodes_[node];
    const unsigned left = state.left;
    for (const std::size_t clique : state.cliques) {
      if (!is_stale_[clique]) stale_.push_back(clique);
      is_stale_[clique] = true;
    }
    const auto narrow_all = [&](const std::vector<Node>& others, unsigned allowed) {
      return std::ranges::all_of(others, [&](Node other) { return narrow(other, allowed); });
    };
    return narrow_all(state.next, left << 1) && narrow_all(state.previous, left >> 1) &&
           (!std::has_single_bit(left) || narrow_all(state.neighbours, ~left));
  }

  bool propagate() {
    while (propagated_ < trail_.size() || !stale_.empty()) {
      if (propagated_ < trail_.size()) {
        if (!tell_neighbours(trail_[propagated_++].first)) return false;
        continue;
      }
      const std::size_t clique = stale_.back();
      stale_.pop_back();
      is_stale_[clique] = false;
      if (!check_clique(problem_.cliques[clique])) return false;
    }
    return true;
  }

  void undo(std::size_t mark) {
    for (; trail_.size() > mark; trail_.pop_back()) nodes_[trail_.back().first].left = trail_.back().second;
    propagated_ = mark;
  }

  std::optional<Node> hardest_open_node() const {
    std::optional<Node> hardest;
    int choices = 0;
    int weight = 0;
    for (Node node = 0; node < nodes_.size(); ++node) {
      const NodeState& state = nodes_[node];
      if (std::has_single_bit(state.left)) continue;
      if (hardest && std::popcount(state.left) * weight >= choices * (1 + state.dead_ends)) continue;
      hardest = node;
      choices = std::popcount(state.left);
      weight = 1 + state.dead_ends;
    }
    return hardest;
  }

  /// For each even register and the next, the registers of the pairs that no node tells from it. Where one of
  /// them has failed, so would the others.
  using TwinPairs = std::array<isa::VRegSet, isa::vector_count / 2>;
  TwinPairs twin_pairs() const {
    TwinPairs twins{};
    twins.fill(all_registers);
    for (const NodeState& node : nodes_) {
      for (std::size_t pair = 0; pair < twins.size(); ++pair) {
        const unsigned differing = node.left ^ (node.left >> 2 * pair & 3U) * even_registers;
        twins[pair] &= ~(((differing | differing >> 1) & even_registers) * 3);
      }
    }
    return twins;
  }

  bool search() {
    const std::optional<Node> node = hardest_open_node();
    if (!node) return true;
    isa::VRegSet untried = nodes_[*node].left;
    std::optional<TwinPairs> twins;  // worked out only once a choice has failed
    const auto leads_to_colouring = [&](isa::VReg choice) {
      if ((untried & set_of(choice)) == 0 || dead_ends_left_ == 0) return false;
      untried &= ~set_of(choice);
      const std::size_t mark = trail_.size();
      narrow(*node, set_of(choice));
      if (!propagate()) {
        ++nodes_[*node].dead_ends;
        --dead_ends_left_;
      } else if (search()) {
        return true;
      }
      undo(mark);
      if (dead_ends_left_ == 0) return false;
      if (!twins) twins = twin_pairs();
      untried &= ~((*twins)[choice.number / 2] & (choice.is_even() ? even_registers : odd_registers));
      return false;
    };
    const std::optional<isa::VReg> preferred = problem_.preferred[*node];
    return (preferred && leads_to_colouring(*preferred)) ||
           std::ranges::any_of(least_wanted_first, [&](int n) { return leads_to_colouring(isa::VReg(n)); });
  }

  const ColouringProblem& problem_;
  std::vector<NodeState> nodes_;
  std::vector<std::pair<Node, isa::VRegSet>> trail_;  ///< each narrowing, with what the node had before
  std::size_t propagated_ = 0;                        ///< how much of the trail the neighbours have been told
  std::vector<std::size_t> stale_;                    ///< the cliques to check again
  std::vector<bool> is_stale_;
  int dead_ends_left_ = 0;
};

}  // namespace

std::optional<std::vector<isa::VReg>> colour(const ColouringProblem& problem, int most_dead_ends) {
  return ColouringSearch(problem).run(most_dead_ends);
}

}  // namespace vcop::kernelc
