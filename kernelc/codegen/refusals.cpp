#include "kernelc/codegen/refusals.hpp"

#include <algorithm>
#include <bit>
#include <string>

#include <fmt/format.h>

#include "base/words.hpp"

namespace vcop::kernelc {
namespace {

constexpr std::size_t most_names_listed = 24;

std::string list_vectors(const ir::Kernel& kernel, std::vector<ir::VectorId> vectors) {
  std::ranges::sort(vectors);
  std::vector<std::string> names;
  for (const ir::VectorId vector : vectors) {
    if (names.size() == most_names_listed) {
      names.push_back(fmt::format("{} more", vectors.size() - most_names_listed));
      break;
    }
    names.push_back(kernel.vectors[vector].name);
  }
  return base::listed(names);
}

/// The vectors of a clique whose registers must all be among `registers`.
std::vector<ir::VectorId> confined_to(isa::VRegSet registers, const ValueGraph& graph, const Clique& clique) {
  std::vector<ir::VectorId> vectors;
  for (const ValueId id : clique.values) {
    const Value& value = graph.values[id];
    if (value.kind != Value::Kind::Keeper && (value.allowed & ~registers) == 0) {
      vectors.push_back(value.vector);
    }
  }
  return vectors;
}

const Clique& fullest_clique(isa::VRegSet registers, const ValueGraph& graph,
                             const Interference& interference) {
  return *std::ranges::max_element(interference.cliques, {}, [&](const Clique& clique) {
    return confined_to(registers, graph, clique).size();
  });
}

base::Span span_of(const ir::Statement* statement, const Block& block) {
  return statement != nullptr ? statement->span : block.command->frame.command.span;
}

std::string_view position_of(const Clique& clique) {
  if (clique.statement == nullptr) return "after the inits and loads of this nest";
  return stage_of(*clique.statement) == isa::Stage::Store ? "at this store" : "after this statement";
}

}  // namespace

base::Error too_many_live(const ir::Kernel& kernel, const std::vector<ir::VectorId>& live, base::Span span,
                          std::string_view where) {
  return {
      "too-many-vectors",
      span,
      fmt::format("{} vectors are live {}, and the machine has {} registers", live.size(), where,
                  isa::vector_count),
      {"they are " + list_vectors(kernel, live),
       "a constant that is set inside the innermost loop gives up its register after its last use; or split "
       "the nest in two"}};
}

void check_pressure(const ValueGraph& graph, const Block& block, const Interference& interference) {
  for (const Clique& clique : interference.cliques) {
    if (clique.values.size() <= isa::vector_count) continue;
    const std::vector<ir::VectorId> live = confined_to(all_registers, graph, clique);
    if (live.size() <= isa::vector_count) continue;
    throw too_many_live(*graph.kernel, live, span_of(clique.statement, block), position_of(clique));
  }

  const std::vector<ValueId>& at_stores = interference.cliques.back().values;
  std::vector<ir::VectorId> predicates;
  for (const Access& store : block.stores) {
    if (std::ranges::find(at_stores, store.predicate) == at_stores.end()) continue;
    predicates.push_back(graph.values[*store.predicate].vector);
    if (std::ssize(predicates) <= std::popcount(predicate_registers)) continue;
    throw base::Error("too-many-vectors", store.statement->span,
                      "this is a fourth predicate in one nest, and the machine has 3, in V1 to V3",
                      {"they are " + list_vectors(*graph.kernel, predicates)});
  }
}

base::Error no_placement(const ValueGraph& graph, const Block& block, const Interference& interference) {
  const Clique& fullest = fullest_clique(all_registers, graph, interference);
  std::vector<base::Remark> notes{
      {fmt::format("{} are live {}", list_vectors(*graph.kernel, confined_to(all_registers, graph, fullest)),
                   position_of(fullest)),
       span_of(fullest.statement, block)}};
  const auto note_rule = [&](isa::VRegSet registers, std::string_view rule) {
    const std::vector<ir::VectorId> vectors =
        confined_to(registers, graph, fullest_clique(registers, graph, interference));
    if (!vectors.empty()) {
      notes.emplace_back(fmt::format("{}: {}", rule, list_vectors(*graph.kernel, vectors)));
    }
  };
  note_rule(even_registers, "these need even registers at the same time");
  note_rule(predicate_registers, "these need V1, V2 or V3 at the same time");
  note_rule(set_of(isa::scatter_register), "these need V0");
  return {"too-many-vectors", block.command->frame.command.span,
          "the vectors of this nest cannot all be in registers of the kinds that their instructions need",
          std::move(notes)};
}

base::Error too_many_copies(const ValueGraph& graph, const Block& block, const Selection& selection) {
  std::vector<base::Remark> notes;
  for (const Step* step : selection.steps) {
    if (!step->is_added) continue;
    notes.emplace_back(
        fmt::format("this needs a copy of '{}' in another register", graph.vector_of(step->operands[0]).name),
        span_of(step->statement, block));
  }
  for (const Selection::SelfCopy& copy : selection.self_copies) {
    notes.emplace_back(
        fmt::format("this needs a copy of '{}', since a store reads only V0 to V3 or an operation's result",
                    graph.vector_of(copy.value).name),
        copy.store->span);
  }
  std::string message = fmt::format(
      "a command has at most {} operations, and with {} that its registers need, this has {}",
      isa::max_operations, notes.size() == 1 ? "the copy" : fmt::format("the {} copies", notes.size()),
      selection.operation_count());
  notes.emplace_back("split the nest in two");
  return {"too-many", block.command->frame.command.span, std::move(message), std::move(notes)};
}

}  // namespace vcop::kernelc
