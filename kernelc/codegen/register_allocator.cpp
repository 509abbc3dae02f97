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

constexpr Effort usual_effort{3, 100};
/// For a command that would otherwise be refused for its length.
constexpr Effort utmost_effort{12, 300};
/// A command that is longer than this after its first attempts is not worth that effort.
constexpr int most_operations_to_rescue = isa::max_operations + 2;
constexpr int dead_ends_for_named_registers = 16;

/// How often the commands may choose again, with one that came out too long choosing first.
constexpr int most_fresh_starts = 2;

using Wishes = std::vector<Wish>;

enum class CopyOrigin : std::uint8_t {
  Source,    ///< `v = w`
  Method,    ///< `(d, e) = (a, b).method()`
  Compiler,  ///< between two values of one vector
};

Wishes copy_wishes(const ValueGraph& graph, const Block& block, CopyOrigin wanted) {
  Wishes wishes;
  for (const Step& step : block.steps) {
    if (step.kind != Step::Kind::Copy && step.kind != Step::Kind::ConditionalCopy) continue;
    const Wish wish{step.operands[0], step.operands[1]};
    const bool renames = graph.values[wish.value].vector != graph.values[wish.partner].vector;
    const CopyOrigin origin = !step.is_added ? CopyOrigin::Source
                              : renames      ? CopyOrigin::Method
                                             : CopyOrigin::Compiler;
    if (origin == wanted) wishes.push_back(wish);
  }
  return wishes;
}

Wishes joined(Wishes first, const Wishes& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// The wishes that keep a command as its source has it, the dearest first.
Wishes main_wishes(const ValueGraph& graph, const Block& block, const Interference& interference) {
  Wishes wishes;
  const auto add_holds = [&](const auto& is_wanted) {
    for (const LoadedVector& loaded : block.doubtful_loads) {
      if (!loaded.keeper || !is_wanted(loaded.repetition == Repetition::Skipped, loaded.is_changed())) {
        continue;
      }
      wishes.push_back({.value = loaded.loaded, .partner = loaded.last, .keeper = loaded.keeper});
    }
  };
  const auto add_storable = [&](bool is_half_of_pair) {
    for (const ValueId value : interference.stored_as_found) {
      if (is_half_of_pair == (graph.values[value].allowed != all_registers)) {
        wishes.push_back({value, value, storable_registers});
      }
    }
  };
  // Only a load with an increment that is sure to be 0 is worth a copy that the source does not have. One
  // whose vector changes comes last, since skipping it would differ from the host whatever its register held.
  add_holds([](bool is_skipped, bool /*is_changed*/) { return is_skipped; });
  wishes = joined(std::move(wishes), copy_wishes(graph, block, CopyOrigin::Compiler));
  add_storable(true);
  add_storable(false);
  add_holds([](bool is_skipped, bool is_changed) { return !is_skipped && !is_changed; });
  wishes = joined(std::move(wishes), copy_wishes(graph, block, CopyOrigin::Method));
  add_holds([](bool is_skipped, bool is_changed) { return !is_skipped && is_changed; });
  return wishes;
}

std::ptrdiff_t source_length(const Block& block) {
  return std::ranges::count(block.steps, false, &Step::is_added);
}

class Allocator {
 public:
  Allocator(const ValueGraph& graph, std::span<const Interference> interference)
      : graph_(graph), interference_(interference), assignment_(graph, interference) {}

  /// The blocks choose in the order given.
  Allocation run(std::span<const std::size_t> order) && {
    std::vector<Wishes> wishes;
    for (std::size_t n = 0; n < graph_.blocks.size(); ++n) {
      const Block& block = graph_.blocks[n];
      wishes.push_back(main_wishes(graph_, block, interference_[n]));
      if (!assignment_.add_block(joined(wishes.back(), copy_wishes(graph_, block, CopyOrigin::Source)))) {
        throw no_placement(graph_, block, interference_[n]);
      }
    }

    Allocation allocation;
    for (const std::size_t block : order) {
      for (const Wish& wish : settle(block, wishes[block]).refused) {
        if (wish.keeper) allocation.released.insert(wish.value);
      }
    }
    for (const std::size_t block : order) {
      grant_in_order(block, copy_wishes(graph_, graph_.blocks[block], CopyOrigin::Source),
                     usual_effort.dead_ends);
    }
    avoid_named_registers();
    allocation.registers = assignment_.registers();
    return allocation;
  }

 private:
  struct Outcome {
    Wishes refused;
    int operations = 0;  ///< at the most
    int vital_holds_refused = 0;

    bool is_too_long() const { return operations > isa::max_operations; }
    auto cost() const {
      return std::tuple(std::max(operations, isa::max_operations), vital_holds_refused, operations,
                        holds_in(refused));
    }
  };

  static int holds_in(const Wishes& wishes) {
    return static_cast<int>(
        std::ranges::count_if(wishes, [](const Wish& wish) { return wish.keeper.has_value(); }));
  }

  /// Grants each wish that can hold beside those before it, and returns the others. Most can, so it asks for
  /// them by halves.
  Wishes grant_in_order(std::size_t block, std::span<const Wish> wishes, int dead_ends) {
    if (assignment_.grant(block, wishes, dead_ends)) return {};
    if (wishes.size() == 1) return {wishes[0]};
    Wishes refused = grant_in_order(block, wishes.first(wishes.size() / 2), dead_ends);
    return joined(std::move(refused), grant_in_order(block, wishes.subspan(wishes.size() / 2), dead_ends));
  }

  /// The copies of the source wait until every command has had its main wishes, unless this one needs the
  /// room.
  Outcome settle(std::size_t index, Wishes wishes) {
    const Block& block = graph_.blocks[index];
    bool is_short_of_room = false;
    const auto attempt = [&](const Effort& effort) {
      Outcome outcome{grant_in_order(index, wishes, effort.dead_ends)};
      outcome.operations = is_short_of_room
                               ? select_instructions(graph_, block, assignment_.registers()).operation_count()
                               : static_cast<int>(source_length(block) + std::ssize(outcome.refused)) -
                                     holds_in(outcome.refused);
      for (const LoadedVector& loaded : block.doubtful_loads) {
        if (loaded.keeper && loaded.repetition == Repetition::Skipped) {
          outcome.vital_holds_refused +=
              static_cast<int>(std::ranges::count(outcome.refused, loaded.keeper, &Wish::keeper));
        }
      }
      return outcome;
    };
    Outcome best = attempt(usual_effort);
    Wishes refused = best.refused;
    const auto effort = [&] {
      return best.is_too_long() && best.operations <= most_operations_to_rescue ? utmost_effort
                                                                                : usual_effort;
    };
    const auto retry = [&] {
      Assignment::Checkpoint checkpoint = assignment_.reopen(index);
      Outcome outcome = attempt(effort());
      refused = outcome.refused;
      if (outcome.cost() < best.cost()) {
        best = std::move(outcome);
      } else {
        assignment_.restore(std::move(checkpoint));
      }
    };

    if (best.is_too_long()) {
      is_short_of_room = true;
      wishes = joined(std::move(wishes), copy_wishes(graph_, block, CopyOrigin::Source));
      retry();
    }
    if (best.is_too_long() && holds_in(wishes) > 0) {
      std::ranges::stable_partition(wishes, [](const Wish& wish) { return !wish.keeper; });
      retry();
    }
    for (int n = 0; n < effort().retries && refused.size() > 1; ++n) {
      const auto promoted = std::ranges::find(wishes, refused[n % refused.size()]);
      std::rotate(wishes.begin(), promoted, promoted + 1);
      retry();
    }
    return best;
  }

  void avoid_named_registers() {
    const auto others = static_cast<isa::VRegSet>(~named_registers(*graph_.kernel));
    if (others == all_registers || others == 0) return;
    for (std::size_t block = 0; block < graph_.blocks.size(); ++block) {
      Wishes wishes;
      for (const ValueId id : graph_.blocks[block].values) {
        const Value& value = graph_.values[id];
        if (value.kind == Value::Kind::Ordinary && value.first_command == block &&
            !graph_.vector_of(id).named) {
          wishes.push_back({id, id, others});
        }
      }
      grant_in_order(block, wishes, dead_ends_for_named_registers);
    }
  }

  const ValueGraph& graph_;
  std::span<const Interference> interference_;
  Assignment assignment_;
};

}  // namespace

Allocation allocate_registers(const ValueGraph& graph) {
  std::vector<Interference> interference;
  std::vector<std::ptrdiff_t> lengths;
  for (const Block& block : graph.blocks) {
    check_pressure(graph, block, interference.emplace_back(find_interference(graph, block)));
    lengths.push_back(source_length(block));
  }

  // The commands with the least room for copies choose first.
  std::vector<std::size_t> order(graph.blocks.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t block) { return lengths[block]; });
  for (int fresh_starts = 0;; ++fresh_starts) {
    Allocation allocation = Allocator(graph, interference).run(order);
    const auto selection = [&](std::size_t n) {
      return select_instructions(graph, graph.blocks[n], allocation.registers);
    };
    const auto too_long = std::ranges::find_if(
        order, [&](std::size_t n) { return selection(n).operation_count() > isa::max_operations; });
    if (too_long == order.end()) return allocation;
    if (too_long == order.begin() || fresh_starts == most_fresh_starts) {
      throw too_many_copies(graph, graph.blocks[*too_long], selection(*too_long));
    }
    std::rotate(order.begin(), too_long, too_long + 1);
  }
}

}  // namespace vcop::kernelc
