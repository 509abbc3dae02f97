// The allocator first colours the kernel with every copy in place, which succeeds if anything can. Then it
// grants wishes, the dearest first, for as long as a colouring remains: that a load keep its register, that a
// copy vanish, that a value be where a store can read it. That is optimistic coalescing, with a complete
// search where others have a heuristic. One wish can shut out two others, so a command that is left with
// several copies is tried again with a refused wish at the front.

#include "kernelc/codegen/register_allocator.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <tuple>

#include "kernelc/codegen/assignment.hpp"
#include "kernelc/codegen/refusals.hpp"
#include "kernelc/codegen/selection.hpp"

namespace vcop::kernelc {
namespace {

/// How hard to try for a better set of wishes.
struct Effort {
  int retries;
  int dead_ends;  ///< for each search
};

constexpr Effort usual_effort{3, 200};
/// For a command that would otherwise be refused for its length.
constexpr Effort utmost_effort{48, 1000};

/// A command's wishes, the dearest first.
std::vector<Wish> wishes_of(const ValueGraph& graph, const Block& block, const Interference& interference) {
  std::vector<Wish> wishes;
  // Holding a load is worth a copy unless its vector changes and no increment is sure to be 0. Then a skipped
  // load would already differ from the host's, which no kernel can mean to rely on.
  const auto add_holds = [&](bool worth_a_copy) {
    for (const LoadedVector& loaded : block.doubtful_loads) {
      if (loaded.keeper &&
          worth_a_copy == (!loaded.is_changed() || loaded.repetition == Repetition::Skipped)) {
        wishes.push_back({.value = loaded.loaded, .partner = loaded.last, .keeper = loaded.keeper});
      }
    }
  };
  const auto add_copies = [&](bool is_added) {
    for (const Step& step : block.steps) {
      const bool is_copy = step.kind == Step::Kind::Copy || step.kind == Step::Kind::ConditionalCopy;
      if (is_copy && step.is_added == is_added) wishes.push_back({step.operands[0], step.operands[1]});
    }
  };
  const auto add_storable = [&](bool is_half_of_pair) {
    for (const ValueId value : interference.stored_as_found) {
      if (is_half_of_pair == (graph.values[value].allowed != all_registers)) {
        wishes.push_back({value, value, storable_registers});
      }
    }
  };
  add_holds(true);
  add_copies(true);
  add_storable(true);
  add_storable(false);
  add_holds(false);
  add_copies(false);
  return wishes;
}

class Allocator {
 public:
  Allocator(const ValueGraph& graph, std::span<const Interference> interference)
      : graph_(graph), interference_(interference), assignment_(graph, interference) {}

  Allocation run() && {
    std::vector<std::vector<Wish>> wishes;
    for (std::size_t block = 0; block < graph_.blocks.size(); ++block) {
      wishes.push_back(wishes_of(graph_, graph_.blocks[block], interference_[block]));
      if (!assignment_.add_block(wishes.back())) {
        throw no_placement(graph_, graph_.blocks[block], interference_[block]);
      }
    }

    Allocation allocation;
    for (const std::size_t block : longest_first()) {
      for (const Wish& wish : settle(block, wishes[block]).refused) {
        if (wish.keeper) allocation.released.insert(wish.value);
      }
    }
    avoid_named_registers();
    allocation.registers = assignment_.registers();
    for (const Block& block : graph_.blocks) {
      const Selection selection = select_instructions(graph_, block, allocation.registers);
      if (selection.operation_count() > isa::max_operations) throw too_many_copies(graph_, block, selection);
    }
    return allocation;
  }

 private:
  struct Outcome {
    std::vector<Wish> refused;
    int operations = 0;

    bool is_too_long() const { return operations > isa::max_operations; }
    auto cost() const {
      const auto released =
          std::ranges::count_if(refused, [](const Wish& wish) { return wish.keeper.has_value(); });
      return std::tuple(std::max(operations, isa::max_operations), released, operations);
    }
  };

  /// The commands with the least room for copies choose first.
  std::vector<std::size_t> longest_first() const {
    std::vector<std::ptrdiff_t> lengths;
    lengths.reserve(graph_.blocks.size());
    for (const Block& block : graph_.blocks) {
      lengths.push_back(std::ranges::count(block.steps, false, &Step::is_added));
    }
    std::vector<std::size_t> order(lengths.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [&](std::size_t block) { return lengths[block]; });
    return order;
  }

  /// Grants each wish that can hold beside those before it. Most can, so it asks for them by halves.
  void grant_in_order(std::size_t block, std::span<const Wish> wishes, int dead_ends,
                      std::vector<Wish>& refused) {
    if (assignment_.grant(block, wishes, dead_ends)) return;
    if (wishes.size() == 1) return refused.push_back(wishes[0]);
    grant_in_order(block, wishes.first(wishes.size() / 2), dead_ends, refused);
    grant_in_order(block, wishes.subspan(wishes.size() / 2), dead_ends, refused);
  }

  Outcome attempt(std::size_t block, std::span<const Wish> wishes, int dead_ends) {
    Outcome outcome;
    grant_in_order(block, wishes, dead_ends, outcome.refused);
    outcome.operations =
        select_instructions(graph_, graph_.blocks[block], assignment_.registers()).operation_count();
    return outcome;
  }

  Outcome settle(std::size_t block, std::vector<Wish> wishes) {
    Outcome best = attempt(block, wishes, usual_effort.dead_ends);
    const auto effort = [&] { return best.is_too_long() ? utmost_effort : usual_effort; };
    // Returns the wishes that it had to refuse.
    const auto retry = [&] {
      Assignment::Checkpoint checkpoint = assignment_.reopen(block);
      const Outcome outcome = attempt(block, wishes, effort().dead_ends);
      if (outcome.cost() < best.cost()) {
        best = outcome;
      } else {
        assignment_.restore(std::move(checkpoint));
      }
      return outcome.refused;
    };

    std::vector<Wish> refused = best.refused;
    if (best.is_too_long()) {
      std::ranges::stable_partition(wishes, [](const Wish& wish) { return !wish.keeper; });
      refused = retry();
    }
    for (int n = 0; n < effort().retries && refused.size() > 1; ++n) {
      const auto promoted = std::ranges::find(wishes, refused[n % refused.size()]);
      std::rotate(wishes.begin(), promoted, promoted + 1);
      refused = retry();
    }
    return best;
  }

  void avoid_named_registers() {
    const auto others = static_cast<isa::VRegSet>(~named_registers(*graph_.kernel));
    if (others == all_registers || others == 0) return;
    for (std::size_t block = 0; block < graph_.blocks.size(); ++block) {
      std::vector<Wish> wishes;
      for (const ValueId id : graph_.blocks[block].values) {
        const Value& value = graph_.values[id];
        if (value.kind == Value::Kind::Ordinary && value.first_command == block &&
            !graph_.vector_of(id).named) {
          wishes.push_back({id, id, others});
        }
      }
      std::vector<Wish> refused;
      grant_in_order(block, wishes, usual_effort.dead_ends, refused);
    }
  }

  const ValueGraph& graph_;
  std::span<const Interference> interference_;
  Assignment assignment_;
};

}  // namespace

Allocation allocate_registers(const ValueGraph& graph) {
  std::vector<Interference> interference;
  for (const Block& block : graph.blocks) {
    check_pressure(graph, block, interference.emplace_back(find_interference(graph, block)));
  }
  return Allocator(graph, interference).run();
}

}  // namespace vcop::kernelc
