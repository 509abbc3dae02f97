// A traced graph is evaluated from its leaves alone, and must give the value that it explains.

#include "debugger/core/provenance.hpp"

#include <map>
#include <random>

#include <gtest/gtest.h>

#include "debugger/commands/value_tree.hpp"
#include "debugger/core/session.hpp"
#include "emu/element.hpp"
#include "emu/reference/operations.hpp"
#include "tests/support/random_program.hpp"

namespace vcop::debugger {
namespace {

using Cause = ValueNode::Kind;
using Role = ValueNode::Role;

std::int64_t as_type(std::int64_t bits, base::ElementType type) {
  std::array<std::uint8_t, 4> bytes{};
  emu::write_element(bytes.data(), type, bits);
  return emu::read_element(bytes.data(), type);
}

/// It reads no node's own value but that of a leaf, and checks the leaves that it can against the start.
class GraphEvaluator {
 public:
  GraphEvaluator(const Provenance& nodes, const emu::Sequencer& start) : nodes_(nodes), start_(start) {}

  std::int64_t value(NodeId id) {
    if (!values_.contains(id)) {
      const auto* memory = std::get_if<MemoryPlace>(&nodes_[id].place);
      const std::int64_t bits = evaluate(nodes_[id]);
      values_[id] = memory != nullptr ? as_type(bits, memory->type) : bits;
      EXPECT_EQ(values_[id], nodes_[id].value)
          << "node " << id << " of kind " << static_cast<int>(nodes_[id].kind);
    }
    return values_[id];
  }

 private:
  std::optional<std::int64_t> source(const ValueNode& node, Role role) {
    const auto found = std::ranges::find(node.sources, role, &ValueNode::Source::role);
    return found == node.sources.end() ? std::nullopt : std::optional(value(found->node));
  }

  std::int64_t evaluate(const ValueNode& node) {
    EXPECT_FALSE(node.cut);
    for (const ValueNode::Source& each : node.sources) value(each.node);
    switch (node.kind) {
      case Cause::Operation: return operate(node);
      case Cause::Init: return init(node);
      case Cause::Load: return load(node);
      case Cause::Store: return store(node) >> 8 * node.shift;
      case Cause::MaskedStore:
        EXPECT_EQ(source(node, Role::Predicate), 0);
        return source(node, Role::Carried).value();
      case Cause::Copy: return source(node, Role::Carried).value();
      case Cause::Pieces: {
        std::int64_t bits = 0;
        for (std::size_t n = 0; n < node.sources.size(); ++n) {
          bits |= (value(node.sources[n].node) & 255) << 8 * n;
        }
        return bits;
      }
      case Cause::Initial: return initial(node);
      case Cause::Unset: return std::holds_alternative<LanePlace>(node.place) ? 0 : node.value;
      case Cause::ScalarCore:
        ADD_FAILURE() << "a write to " << value_name(start_.program(), node) << " before step "
                      << node.moment.time << " was missed";
        break;
      case Cause::Border:
      case Cause::Count:
      case Cause::Edit: break;
    }
    return node.value;
  }

  /// Every lane that is not a source holds junk, so a missing source changes the result.
  std::int64_t operate(const ValueNode& node) {
    std::array<isa::Lanes, isa::vector_count> vectors{};
    for (isa::Lanes& lanes : vectors) {
      for (std::int64_t& lane : lanes) {
        lane = base::signed_bits(static_cast<std::int64_t>(junk_()), isa::lane_bits);
      }
    }
    for (const ValueNode::Source& each : node.sources) {
      const auto [vector, lane] = std::get<LanePlace>(nodes_[each.node].place);
      vectors[vector.number][lane] = value(each.node);
    }
    const auto& operation = std::get<isa::Operation>(node.producer->statement->instruction);
    emu::reference::operate(operation, isa::Scale::decode(node.producer->setup->parameters[operation.scale]),
                            vectors);
    const auto [vector, lane] = std::get<LanePlace>(node.place);
    return vectors[vector.number][lane];
  }

  std::int64_t init(const ValueNode& node) {
    const auto& instruction = std::get<isa::Init>(node.producer->statement->instruction);
    if (const auto loop = instruction.counter()) return node.producer->counters[*loop];
    const std::optional<std::int64_t> patched = source(node, Role::Parameter);
    return patched ? as_type(*patched, instruction.type)
                   : node.producer->setup->parameters.read(instruction.source, instruction.type);
  }

  std::int64_t load(const ValueNode& node) {
    const isa::Instruction& instruction = node.producer->statement->instruction;
    const base::ElementType type = isa::memory_operand(instruction)->type;
    const std::int64_t element = as_type(source(node, Role::Carried).value_or(0), type);
    const auto* plain = std::get_if<isa::Load>(&instruction);
    if (plain == nullptr || plain->distribution != isa::LoadDistribution::Nbits) return element;
    return (element >> node.element & 1) * (is_signed(type) ? -1 : 1);
  }

  std::int64_t store(const ValueNode& node) {
    const std::int64_t lane = source(node, Role::Carried).value();
    const auto* plain = std::get_if<isa::Store>(&node.producer->statement->instruction);
    if (plain == nullptr) {
      const base::ElementType type = node.producer->setup->command->find<isa::HistLoad>()->type;
      return std::clamp(lane, min_of(type), max_of(type));
    }
    EXPECT_NE(source(node, Role::Predicate), 0);
    const isa::Parameters& parameters = node.producer->setup->parameters;
    const isa::RoundSat word = isa::RoundSat::decode(parameters[plain->round_sat]);
    const std::int64_t scaled = emu::reference::scaled(lane, word.scale);
    return word.saturation == isa::Saturation::None
               ? scaled
               : emu::reference::saturated(scaled, word.bounds(parameters, plain->type));
  }

  std::int64_t initial(const ValueNode& node) const {
    const auto& place = std::get<MemoryPlace>(node.place);
    const std::optional<std::int64_t> index = element_index(start_.program(), place);
    // In the aliased view, a buffer in a B copy shows its twin.
    if (index && start_.program()[*place.buffer].is_local() &&
        is_b_copy(start_.program()[*place.buffer].region())) {
      return node.value;
    }
    return index ? start_.machine().element(start_.program(), *place.buffer, *index) : node.value;
  }

  const Provenance& nodes_;
  const emu::Sequencer& start_;
  std::map<NodeId, std::int64_t> values_;
  std::mt19937_64 junk_{1};
};

/// A lane, or an element; mostly one that the run has changed.
Lvalue random_value(const State& state, const emu::Sequencer& start, std::mt19937_64& random) {
  const isa::Program& program = state.program();
  if (random() % 3 == 0 || program.buffers.empty()) {
    return {
        Lvalue::Kind::Vector, static_cast<int>(random() % 16), {}, static_cast<std::int64_t>(random() % 8)};
  }
  for (int tries = 0;; ++tries) {
    const auto id = static_cast<isa::BufferId>(random() % program.buffers.size());
    const auto index = static_cast<std::int64_t>(random() % program[id].element_count());
    if (tries == 200 ||
        state.machine().element(program, id, index) != start.machine().element(program, id, index)) {
      return {Lvalue::Kind::Elements, 0, id, index};
    }
  }
}

TEST(Provenance, EvaluatesToTheValueThatItExplains) {
  std::map<Cause, int> seen;
  // --gtest_random_seed=N tries other programs.
  const std::uint64_t first = std::uint64_t{100} * GTEST_FLAG_GET(random_seed);
  for (std::uint64_t seed = first; seed < first + 100; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937_64 random(seed);
    const auto start = std::make_unique<emu::Sequencer>(
        std::make_shared<const isa::Program>(test_support::random_program(
            seed, {.max_commands = 4, .max_iterations = 12, .frames = seed % 2 == 0})),
        emu::Settings{.engine = emu::Engine::Reference, .timing = false});
    // Short stretches between snapshots make a trace cross many of them.
    Session session(*start, {.spacing = 200});
    session.step(static_cast<std::int64_t>(random() % 40));
    session.set({random_value(session.state(), *start, random), {1}});
    session.run_to_end();
    for (int round = 0; round < 6; ++round) {
      if (round == 4) session.step(-static_cast<std::int64_t>(random() % (session.state().time() + 1)));
      const Time time = session.state().time();
      const ValueNode root = present_value(session.state(), random_value(session.state(), *start, random));
      const Provenance nodes = session.trace(root, {});
      EXPECT_EQ(GraphEvaluator(nodes, *start).value(0), root.value);
      EXPECT_EQ(session.state().time(), time);
      for (const ValueNode& node : nodes) ++seen[node.kind];
      if (round != 0) continue;

      // Tracing again from any node finds the same cause.
      const ValueNode& inner = nodes[random() % nodes.size()];
      const Provenance again = session.trace(inner, {});
      EXPECT_EQ(GraphEvaluator(again, *start).value(0), inner.value);
      EXPECT_TRUE(again[0].kind == inner.kind && again[0].moment == inner.moment);
    }
  }
  if (first != 0) return;
  for (const Cause kind : {Cause::Operation, Cause::Init, Cause::Load, Cause::Store, Cause::MaskedStore,
                           Cause::Copy, Cause::Pieces, Cause::Edit, Cause::Initial, Cause::Unset}) {
    EXPECT_GT(seen[kind], 0) << static_cast<int>(kind);
  }
}

}  // namespace
}  // namespace vcop::debugger
