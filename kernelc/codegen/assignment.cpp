#include "kernelc/codegen/assignment.hpp"

#include <algorithm>
#include <limits>

#include "kernelc/codegen/colouring.hpp"

namespace vcop::kernelc {
namespace {

constexpr int dead_ends_for_hopes = 50;
constexpr int dead_ends_for_rules = 20'000;
/// A repair reaches at most this many blocks to either side.
constexpr std::size_t widest_repair = 32;
constexpr std::ptrdiff_t widening_for_each_kernel = 4096;
constexpr std::ptrdiff_t widening_for_each_block = 16;

constexpr ColouringProblem::Node no_node = std::numeric_limits<ColouringProblem::Node>::max();

/// Of two cliques in a row, one often holds the other, and only the larger is worth checking.
void add_clique(ColouringProblem& problem, std::vector<ColouringProblem::Node> members) {
  std::ranges::sort(members);
  if (!problem.cliques.empty() && std::ranges::includes(problem.cliques.back(), members)) return;
  if (!problem.cliques.empty() && std::ranges::includes(members, problem.cliques.back())) {
    problem.cliques.pop_back();
  }
  problem.cliques.push_back(std::move(members));
}

}  // namespace

Assignment::Assignment(const ValueGraph& graph, std::span<const Interference> interference)
    : graph_(graph),
      interference_(interference),
      registers_(graph.values.size()),
      leaders_(graph.values.size()),
      nodes_(graph.values.size()),
      widening_left_(widening_for_each_kernel + widening_for_each_block * std::ssize(graph.blocks)) {}

bool Assignment::add_block(const std::vector<Wish>& hopes) {
  const std::size_t block = granted_.size();
  granted_.push_back(hopes);
  const bool is_ideal = recolour({block, block}, Boundary::Pinned, dead_ends_for_hopes);
  granted_.back().clear();
  if (!is_ideal && !repair(block, dead_ends_for_rules, widest_repair)) return false;
  ++coloured_;
  return true;
}

bool Assignment::grant(std::size_t block, std::span<const Wish> wishes, int most_dead_ends) {
  std::vector<Wish>& granted = granted_[block];
  granted.insert(granted.end(), wishes.begin(), wishes.end());
  if (std::ranges::all_of(wishes, [&](const Wish& wish) { return holds(block, wish); })) return true;
  if (repair(block, most_dead_ends, widening_left_ > 0 ? widest_repair : 0)) return true;
  granted.resize(granted.size() - wishes.size());
  return false;
}

Assignment::Checkpoint Assignment::reopen(std::size_t block) {
  return {block, std::exchange(granted_[block], {}), history_.size()};
}

void Assignment::restore(Checkpoint checkpoint) {
  granted_[checkpoint.block] = std::move(checkpoint.granted);
  for (; history_.size() > checkpoint.changes; history_.pop_back()) {
    registers_[history_.back().first] = history_.back().second;
  }
}

bool Assignment::holds(std::size_t block, const Wish& wish) const {
  const isa::VReg shared = registers_[wish.value];
  if (registers_[wish.partner] != shared || (wish.allowed & set_of(shared)) == 0) return false;
  return !wish.keeper || std::ranges::none_of(interference_[block].edges, [&](const auto& edge) {
    if (edge.first != wish.keeper && edge.second != wish.keeper) return false;
    const ValueId other = edge.first == wish.keeper ? edge.second : edge.first;
    return graph_.values[other].kind != Value::Kind::Keeper && registers_[other] == shared;
  });
}

bool Assignment::crosses(ValueId value, Region region) const {
  const Value& lifetime = graph_.values[value];
  return lifetime.first_command < region.first ||
         std::min(lifetime.last_command, granted_.size() - 1) > region.last;
}

bool Assignment::repair(std::size_t block, int most_dead_ends, std::size_t widest) {
  Region region{block, block};
  for (std::size_t step = 1;; step *= 2) {
    if (recolour(region, Boundary::Pinned, most_dead_ends)) return true;
    Region wider = region;
    for (const std::size_t edge : {region.first, region.last}) {
      for (const ValueId value : graph_.blocks[edge].values) {
        const Value& lifetime = graph_.values[value];
        if (lifetime.first_command < region.first) wider.first = block - std::min(block, step);
        if (lifetime.last_command > region.last) wider.last = std::min(block + step, granted_.size() - 1);
      }
    }
    const bool is_closed = wider.first == region.first && wider.last == region.last;
    if (is_closed || step > widest || !recolour(region, Boundary::Ignored, most_dead_ends)) return false;
    region = wider;
    widening_left_ -= static_cast<std::ptrdiff_t>(region.last - region.first);
  }
}

bool Assignment::recolour(Region region, Boundary boundary, int most_dead_ends) {
  const auto each_value = [&](const auto& visit) {
    for (std::size_t block = region.first; block <= region.last; ++block) {
      std::ranges::for_each(graph_.blocks[block].values, visit);
    }
  };
  const auto leader = [&](ValueId value) {
    while (leaders_[value] != value) value = leaders_[value] = leaders_[leaders_[value]];
    return value;
  };
  const auto node = [&](ValueId value) -> ColouringProblem::Node& { return nodes_[leader(value)]; };

  // Values that are to share a register become one node. A keeper that joins no load gets none.
  each_value([&](ValueId value) {
    leaders_[value] = value;
    nodes_[value] = no_node;
  });
  for (std::size_t block = region.first; block <= region.last; ++block) {
    for (const Wish& wish : granted_[block]) {
      const ValueId first = leader(wish.value);
      leaders_[leader(wish.partner)] = first;
      if (wish.keeper) leaders_[*wish.keeper] = first;
    }
  }
  ColouringProblem problem;
  each_value([&](ValueId id) {
    const Value& value = graph_.values[id];
    if (value.kind == Value::Kind::Keeper) return;
    ColouringProblem::Node& own = node(id);
    if (own == no_node) {
      own = static_cast<ColouringProblem::Node>(problem.allowed.size());
      problem.allowed.push_back(all_registers);
      problem.preferred.push_back(value.first_command < coloured_ ? std::optional(registers_[id])
                                                                  : std::nullopt);
    }
    problem.allowed[own] &= value.allowed;
    if (boundary == Boundary::Pinned && crosses(id, region)) problem.allowed[own] &= set_of(registers_[id]);
  });

  for (std::size_t block = region.first; block <= region.last; ++block) {
    for (const Wish& wish : granted_[block]) problem.allowed[node(wish.value)] &= wish.allowed;
    for (const auto& [a, b] : interference_[block].edges) {
      if (node(a) == no_node || node(b) == no_node) continue;
      if (node(a) == node(b)) return false;
      problem.edges.emplace_back(node(a), node(b));
    }
    for (const auto* accesses : {&graph_.blocks[block].setters, &graph_.blocks[block].stores}) {
      for (const Access& access : *accesses) {
        if (access.second) problem.pairs.emplace_back(node(access.value), node(*access.second));
      }
    }
    for (const Clique& clique : interference_[block].cliques) {
      std::vector<ColouringProblem::Node> members;
      for (const ValueId value : clique.values) {
        if (node(value) != no_node) members.push_back(node(value));
      }
      add_clique(problem, std::move(members));
    }
  }

  const std::optional<std::vector<isa::VReg>> colours = colour(problem, most_dead_ends);
  if (colours && boundary == Boundary::Pinned) {
    each_value([&](ValueId value) {
      if (node(value) == no_node || registers_[value] == (*colours)[node(value)]) return;
      history_.emplace_back(value, std::exchange(registers_[value], (*colours)[node(value)]));
    });
  }
  return colours.has_value();
}

}  // namespace vcop::kernelc
