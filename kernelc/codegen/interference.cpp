#include "kernelc/codegen/interference.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

namespace vcop::kernelc {
namespace {

/// A smaller clique in the middle of a body tells the search nothing that it would not find at once.
constexpr std::size_t smallest_useful_clique = isa::vector_count / 2 + 1;

/// For each step, the values that are live after it.
std::vector<std::vector<ValueId>> live_after_steps(const Block& block) {
  std::vector<ValueId> live;
  const auto use = [&](std::optional<ValueId> value) {
    if (value && std::ranges::find(live, *value) == live.end()) live.push_back(*value);
  };
  std::ranges::for_each(block.preserved, use);
  for (const LoadedVector& loaded : block.doubtful_loads) use(loaded.keeper);
  for (const Access& store : block.stores) {
    for (const auto& value : {std::optional(store.value), store.second, store.predicate, store.offsets}) {
      use(value);
    }
  }

  std::vector<std::vector<ValueId>> after(block.steps.size());
  for (std::size_t n = block.steps.size(); n-- > 0;) {
    const Step& step = block.steps[n];
    after[n] = live;
    for (std::size_t k = 0; k < step.roles.size(); ++k) {
      if (writes(step.roles[k])) std::erase(live, step.operands[k]);
    }
    for (std::size_t k = 0; k < step.roles.size(); ++k) {
      if (reads(step.roles[k])) use(step.operands[k]);
    }
  }
  return after;
}

/// Walks the steps, and numbers what each value holds: a copy has the number of its source.
class InterferenceBuilder {
 public:
  InterferenceBuilder(const ValueGraph& graph, const Block& block)
      : graph_(graph), block_(block), sorted_(block.values), contents_(block.values.size()) {
    std::ranges::sort(sorted_);
    for (Contents& contents : contents_) contents.number = next_number_++;
  }

  Interference build() && {
    for (auto value = block_.at_top.begin(); value != block_.at_top.end(); ++value) {
      for (auto other = block_.at_top.begin(); other != value; ++other) {
        result_.edges.emplace_back(*value, *other);
      }
    }
    result_.cliques.push_back({block_.at_top});

    std::vector<std::vector<ValueId>> live = live_after_steps(block_);
    for (std::size_t n = 0; n < block_.steps.size(); ++n) {
      std::erase_if(live[n],
                    [&](ValueId value) { return graph_.values[value].kind == Value::Kind::Undefined; });
      add(block_.steps[n], live[n]);
      const bool is_last = n + 1 == block_.steps.size();
      const bool may_fill =
          block_.steps[n].kind != Step::Kind::Copy && live[n].size() >= smallest_useful_clique;
      if (is_last || may_fill) add_clique(live[n], block_.steps[n].statement);
    }

    for (const Access& store : block_.stores) {
      for (const auto& value : {std::optional(store.value), store.second}) {
        if (value && !contents(*value).is_computed) result_.stored_as_found.push_back(*value);
      }
    }
    return std::move(result_);
  }

 private:
  struct Contents {
    int number = 0;
    bool is_computed = false;
  };

  Contents& contents(ValueId value) {
    return contents_[std::ranges::lower_bound(sorted_, value) - sorted_.begin()];
  }

  /// Adds the step's results to `live`: even one that is never read takes a register.
  void add(const Step& step, std::vector<ValueId>& live) {
    for (std::size_t k = 0; k < step.roles.size(); ++k) {
      if (!writes(step.roles[k])) continue;
      const ValueId result = step.operands[k];
      Contents& held = contents(result);
      held = step.kind == Step::Kind::Operation ? Contents{.is_computed = true} : contents(step.operands[0]);
      if (step.kind == Step::Kind::Operation || step.kind == Step::Kind::ConditionalCopy) {
        held.number = next_number_++;
      }
      for (const ValueId other : live) {
        const bool is_source = step.kind == Step::Kind::ConditionalCopy && other == step.operands[0];
        if (!is_source && contents(other).number != held.number) result_.edges.emplace_back(result, other);
      }
      if (std::ranges::find(live, result) == live.end()) live.push_back(result);
    }
    if (step.kind == Step::Kind::ConditionalCopy) may_share_.emplace_back(step.operands[0], step.operands[1]);
  }

  /// Of the values that may share a register, it takes the one with the fewest to choose from.
  void add_clique(std::vector<ValueId> live, const ir::Statement* statement) {
    std::ranges::sort(live, {}, [&](ValueId id) {
      const Value& value = graph_.values[id];
      return std::tuple(value.kind == Value::Kind::Keeper, std::popcount(value.allowed), id);
    });
    Clique clique{.statement = statement};
    for (const ValueId value : live) {
      const auto may_share = [&](ValueId other) {
        return contents(other).number == contents(value).number ||
               std::ranges::count(may_share_, std::pair<ValueId, ValueId>(std::minmax(value, other))) != 0;
      };
      if (std::ranges::none_of(clique.values, may_share)) clique.values.push_back(value);
    }
    result_.cliques.push_back(std::move(clique));
  }

  const ValueGraph& graph_;
  const Block& block_;
  std::vector<ValueId> sorted_;
  std::vector<Contents> contents_;                      ///< of each value in `sorted_`
  std::vector<std::pair<ValueId, ValueId>> may_share_;  ///< the ends of each conditional copy
  int next_number_ = 0;
  Interference result_;
};

}  // namespace

Interference find_interference(const ValueGraph& graph, const Block& block) {
  return InterferenceBuilder(graph, block).build();
}

}  // namespace vcop::kernelc
