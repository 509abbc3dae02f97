#include "debugger/core/lane_sources.hpp"

#include <algorithm>

#include "emu/reference/operations.hpp"
#include "isa/table.hpp"

namespace vcop::debugger {
namespace {

using LaneRole = ValueNode::Role;

/// Finds the lane that a shuffle moves to `result`, by running it on lanes that hold their own numbers.
LanePlace shuffled_from(const isa::Operation& operation, LanePlace result) {
  std::array<isa::Lanes, isa::vector_count> vectors{};
  for (int n = 0; n < isa::vector_count * isa::lane_count; ++n) {
    vectors[n / isa::lane_count][n % isa::lane_count] = n;
  }
  emu::reference::operate(operation, {}, vectors);
  const auto from = static_cast<int>(vectors[result.vector.number][result.lane]);
  return {isa::VReg(from / isa::lane_count), from % isa::lane_count};
}

std::vector<LanePlace> operands_of(const InstructionEvent& event, const isa::Operation& operation,
                                   LanePlace result) {
  const isa::VReg x = operation.operands[0];
  const isa::VReg y = operation.operands[1];
  const isa::VReg z = operation.operands[2];
  const int k = result.lane;
  std::vector<LanePlace> lanes;
  using enum isa::Opcode;
  switch (operation.opcode) {
    case Sel: return {{x, k}, {event.read({x, k}) != 0 ? y : z, k}};
    case Swap: return {{x, k}, {((event.read({x, k}) & 1) != 0) == (result.vector == z) ? y : z, k}};
    case Cmov: return {{x, k}};
    case BitUnpk: return {{x, 0}, {y, k}};
    case Intrlv:
    case Dintrlv:
    case Intrlv2:
    case Dintrlv2:
    case Intrlv4: return {shuffled_from(operation, result)};
    case BitPk:
    case BitTr:
      for (int j = 0; j < isa::lane_count; ++j) {
        lanes.push_back({x, j});
        if (operation.opcode == BitPk) lanes.push_back({y, j});
      }
      return lanes;
    default: break;  // All others work lane by lane.
  }
  for (std::size_t n = 0; n < operation.operands.size(); ++n) {
    if (isa::reads(info(operation.opcode).roles[n])) lanes.push_back({operation.operands[n], k});
  }
  return lanes;
}

}  // namespace

std::vector<LaneSource> sources_of_lane(const InstructionEvent& event, LanePlace result) {
  const isa::Instruction& instruction = event.producer.statement->instruction;
  std::vector<LaneSource> sources;
  if (const auto* operation = std::get_if<isa::Operation>(&instruction)) {
    for (const LanePlace place : operands_of(event, *operation, result)) {
      if (std::ranges::find(sources, place, &LaneSource::place) != sources.end()) continue;
      sources.push_back({place == result ? LaneRole::Carried : LaneRole::Operand, place});
    }
  } else if (std::holds_alternative<isa::ExpandLoad>(instruction)) {
    sources.push_back({LaneRole::Predicate, {isa::index_register, result.lane}});
  } else if (event.access == nullptr || !event.access->access.is_enabled(result.lane)) {
    return {};
  } else if (const auto* lookup = std::get_if<isa::TableLoad>(&instruction)) {
    sources.push_back({LaneRole::Index, {isa::index_register, result.lane / lookup->points}});
  } else if (std::holds_alternative<isa::HistLoad>(instruction)) {
    sources.push_back({LaneRole::Index, {isa::index_register, result.lane}});
  }
  return sources;
}

std::vector<LaneSource> sources_of_stored(const InstructionEvent& event, int element) {
  const int lane = element % isa::lane_count;
  const auto* store = std::get_if<isa::Store>(&event.producer.statement->instruction);
  // The bin of a VHST is the one that its VHLD read, which shows the index.
  if (store == nullptr) return {{LaneRole::Carried, {isa::table_register, lane}}};
  std::vector<LaneSource> sources;
  if (store->predicate) sources.push_back({LaneRole::Predicate, {*store->predicate, lane}});
  if (!event.access->access.is_enabled(element)) return sources;
  if (isa::is_scatter(store->distribution)) {
    sources.push_back({LaneRole::Index, {isa::scatter_register, lane}});
  }
  sources.push_back({LaneRole::Carried, {element == lane ? store->source : store->source.next(), lane}});
  return sources;
}

}  // namespace vcop::debugger
