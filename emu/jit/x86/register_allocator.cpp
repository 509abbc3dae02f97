#include "emu/jit/x86/register_allocator.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace vcop::emu::jit::x86 {

RegisterAllocator::RegisterAllocator(Output& output, const Graph& graph)
    : output_(output),
      graph_(graph),
      next_use_(graph.size(), no_node),
      following_use_(graph.size()),
      reserved_(output.reserved) {
  state_.places.resize(2 * graph.nodes.size());
  state_.holders.fill(nowhere);
  for (NodeId id = graph.size() - 1; id >= 0; --id) {
    const Node& node = graph[id];
    if (!node.live) continue;
    for (int n = 0; n < 3; ++n) {
      following_use_[id][n] = node.inputs[n] == no_node ? no_node : next_use_[node.inputs[n]];
    }
    for (const NodeId input : node.inputs) {
      if (input != no_node) next_use_[input] = id;
    }
    for (const int half : {0, 1}) state_.places[place_of(id, half)].at_home = node.op == Op::Variable;
  }
  borrow_homes();
}

/// The variables that this graph assigns start as ordinary values in their homes.
void RegisterAllocator::borrow_homes() {
  heirs_.fill(no_node);
  // Backwards, so that each Assign comes before its Variable.
  for (NodeId id = graph_.size() - 1; id >= 0; --id) {
    const Node& node = graph_[id];
    if (!node.live || (node.op != Op::Assign && node.op != Op::Variable)) continue;
    for (int half = 0; half < (node.wide ? 2 : 1); ++half) {
      const std::optional<Ymm>& home = output_.homes[node.number][half];
      if (!home) continue;
      if (node.op == Op::Assign) {
        reserved_ &= ~(1U << home->getIdx());
        heirs_[home->getIdx()] = node.inputs[0];
      } else if (is_available(home->getIdx())) {
        state_.places[place_of(id, half)].at_home = false;
        define(id, half == 0 ? Part::Low : Part::High, *home);
      }
    }
  }
}

NodeId RegisterAllocator::next_use(PlaceId place) const { return next_use_[place / 2]; }

Address RegisterAllocator::constant(const Node& node, Part part) {
  const isa::Lanes lanes = *graph_.known_lanes(node);
  const Slot slot =
      node.is_packed() ? Slot::packed(lanes, node.passes) : Slot::of(lanes, part != Part::Narrow);
  Dwords dwords{};
  std::memcpy(dwords.data(), &slot.bytes[sizeof dwords * half_of(part)], sizeof dwords);
  return output_.constant(dwords);
}

Address RegisterAllocator::memory(PlaceId place) const {
  if (!state_.places[place].at_home) return host::yword[host::rsp + 32 * state_.places[place].spill];
  return slot_field(offsetof(CallFrame, variables), graph_[place / 2].number, place % 2);
}

VectorOperand RegisterAllocator::find(NodeId id, int half) {
  const Place& place = state_.places[place_of(id, half)];
  if (place.at_home) {
    if (const std::optional<Ymm>& home = output_.homes[graph_[id].number][half]) return *home;
  }
  if (place.reg == nowhere) return memory(place_of(id, half));
  locked_ |= 1U << place.reg;
  return Ymm(place.reg);
}

Ymm RegisterAllocator::fetch(NodeId id, int half) {
  const VectorOperand found = find(id, half);
  if (found.reg() != nullptr) return *found.reg();
  const Ymm reg = loaded(found);
  define(id, half == 0 ? Part::Low : Part::High, reg);
  return reg;
}

Ymm RegisterAllocator::convert(NodeId id, Part part) {
  Assembler& as = output_.as;
  const Ymm result = temporary();
  const std::uint16_t locked = locked_;
  const Ymm source = fetch(id, 0);
  const auto unpack = [&](const Ymm& high) {
    part == Part::Low ? as.vpunpckldq(result, source, high) : as.vpunpckhdq(result, source, high);
  };
  const Range range = graph_[id].range;
  if (part == Part::Narrow) {
    as.vshufps(result, source, find(id, 1), 0b10'00'10'00);
  } else if (range.fits(1)) {
    unpack(source);
  } else {
    if (range.is_natural()) as.vpxor(result, result, result);
    if (!range.is_natural()) as.vpsrad(result, source, 31);
    unpack(result);
  }
  locked_ = locked;
  return result;
}

VectorOperand RegisterAllocator::operand(NodeId id, Part part) {
  const Node& node = graph_[id];
  if (node.op == Op::Constant || node.op == Op::Literal) return constant(node, part);
  // A comparison works in wide lanes, but leaves its mask in narrow ones.
  const bool is_wide = node.wide && node.op != Op::Equal && node.op != Op::Greater;
  if (is_wide != (part != Part::Narrow)) return convert(id, part);
  return find(id, half_of(part));
}

Ymm RegisterAllocator::in_register(NodeId id, Part part) {
  const VectorOperand found = operand(id, part);
  if (found.reg() != nullptr) return *found.reg();
  const Op op = graph_[id].op;
  return op == Op::Constant || op == Op::Literal ? loaded(found) : fetch(id, half_of(part));
}

Ymm RegisterAllocator::temporary() {
  int best = nowhere;
  for (int reg = 0; reg < vector_registers; ++reg) {
    if (!is_available(reg)) continue;
    const PlaceId holder = state_.holders[reg];
    if (holder == nowhere) {
      best = reg;
      break;
    }
    if (best == nowhere || next_use(holder) > next_use(state_.holders[best])) best = reg;
  }
  evict(best);
  locked_ |= 1U << best;
  return Ymm(best);
}

Ymm RegisterAllocator::result(NodeId id, Part part) {
  const auto home = static_cast<int>(std::ranges::find(heirs_, id) - heirs_.begin());
  const bool goes_home = part == Part::Narrow && home != vector_registers && is_available(home) &&
                         state_.holders[home] == nowhere;
  const Ymm reg = goes_home ? Ymm(home) : temporary();
  locked_ |= 1U << reg.getIdx();
  define(id, part, reg);
  return reg;
}

void RegisterAllocator::free_last_uses(NodeId id) {
  for (int n = 0; n < 3 && !graph_[id].wide; ++n) {
    const NodeId input = graph_[id].inputs[n];
    if (input == no_node || following_use_[id][n] != no_node) continue;
    const int reg = std::exchange(state_.places[place_of(input, 0)].reg, nowhere);
    if (reg == nowhere) continue;
    state_.holders[reg] = nowhere;
    locked_ &= ~(1U << reg);
  }
}

void RegisterAllocator::move_home(NodeId id, Part part, const Ymm& home) {
  const VectorOperand value = operand(id, part);
  const int reg = home.getIdx();
  reserved_ |= 1U << reg;
  if (value.reg() != nullptr && value.reg()->getIdx() == reg) return;
  if (const PlaceId tenant = std::exchange(state_.holders[reg], nowhere); tenant != nowhere)
    define(tenant / 2, tenant % 2 == 0 ? Part::Low : Part::High, loaded(home));
  output_.as.vmovdqa(home, value);
}

Ymm RegisterAllocator::loaded(const VectorOperand& source) {
  const Ymm reg = temporary();
  output_.as.vmovdqa(reg, source);
  return reg;
}

void RegisterAllocator::evict(int reg) {
  const PlaceId holder = state_.holders[reg];
  if (holder == nowhere) return;
  Place& place = state_.places[holder];
  state_.holders[reg] = place.reg = nowhere;
  if (place.at_home || place.spill != nowhere) return;
  if (free_spills_.empty()) free_spills_.push_back(spills_++);
  place.spill = free_spills_.back();
  free_spills_.pop_back();
  output_.spill_slots = std::max(output_.spill_slots, spills_);
  output_.as.vmovdqa(memory(holder), Ymm(reg));
}

void RegisterAllocator::define(NodeId id, Part part, const Ymm& temporary) {
  const PlaceId place = place_of(id, half_of(part));
  state_.places[place].reg = temporary.getIdx();
  state_.holders[temporary.getIdx()] = place;
}

void RegisterAllocator::release(PlaceId place) {
  const Place was = std::exchange(state_.places[place], {});
  if (was.reg != nowhere) state_.holders[was.reg] = nowhere;
  if (was.spill != nowhere) free_spills_.push_back(was.spill);
}

void RegisterAllocator::retire(NodeId id) {
  unlock();
  for (int n = 0; n < 3; ++n) {
    const NodeId input = graph_[id].inputs[n];
    if (input == no_node) continue;
    next_use_[input] = following_use_[id][n];
    if (next_use_[input] != no_node) continue;
    for (const int half : {0, 1}) release(place_of(input, half));
  }
}

void RegisterAllocator::preserve_variable(std::int64_t number, NodeId now) {
  for (NodeId id = 0; id < now; ++id) {
    const Node& node = graph_[id];
    if (node.op != Op::Variable || node.number != number || next_use_[id] == no_node) continue;
    for (int half = 0; half < (node.wide ? 2 : 1); ++half) {
      Place& place = state_.places[place_of(id, half)];
      if (!place.at_home) continue;
      if (place.reg == nowhere) define(id, half == 0 ? Part::Low : Part::High, loaded(find(id, half)));
      place.at_home = false;
      unlock();
    }
  }
}

void RegisterAllocator::begin_region() { before_region_ = state_; }

void RegisterAllocator::end_region() {
  State& before = *before_region_;
  for (PlaceId id = 0; id < static_cast<PlaceId>(before.places.size()); ++id) {
    Place& was = before.places[id];
    const Place& now = state_.places[id];
    if (next_use(id) == no_node) {
      if (was.reg != nowhere) before.holders[was.reg] = nowhere;
      was = {};
      continue;
    }
    // A value that has changed registers went through memory, where it still is.
    if (was.reg != nowhere && was.reg != now.reg) output_.as.vmovdqa(Ymm(was.reg), memory(id));
    if (now.spill != was.spill) free_spills_.push_back(now.spill);
  }
  state_ = std::move(before);
  before_region_.reset();
}

}  // namespace vcop::emu::jit::x86
