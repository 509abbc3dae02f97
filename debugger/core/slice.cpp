#include "debugger/core/slice.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "emu/element.hpp"

namespace vcop::debugger {
namespace {

using NodeKind = ValueNode::Kind;
using SourceRole = ValueNode::Role;

/// The depth to which nodes are still followed once there are too many.
constexpr int near_root = 32;
constexpr int largest_element = 4;

/// The bits of `value` from a byte on, read as a type.
std::int64_t reinterpreted(std::int64_t value, int shift, base::ElementType type) {
  std::array<std::uint8_t, largest_element> bytes{};
  emu::write_element(bytes.data(), type, value >> 8 * shift);
  return emu::read_element(bytes.data(), type);
}

}  // namespace

bool Slice::done() const {
  return wanted_bytes_.empty() && std::ranges::all_of(cores_, &WantedOnCore::empty);
}

Slice::Slice(const State& start, const ValueNode& root, const TraceLimits& limits)
    : start_(start),
      program_(start.program()),
      limits_(limits),
      moment_{root.moment.time, root.moment.order + 1},
      core_(root.core),
      cores_(start.cores()) {
  std::visit([&](const auto& place) { want(place, root.value, 0); }, root.place);
}

void Slice::turn_to(int core) {
  if (core == core_) return;
  while (!wanted_bytes_.empty() && wanted_bytes_.begin()->first.first == emu::Rows::local) {
    own().set_aside.insert(wanted_bytes_.extract(wanted_bytes_.begin()));
  }
  core_ = core;
  wanted_bytes_.merge(own().set_aside);
}

bool Slice::wants_bytes_in(int space) const {
  const auto first = wanted_bytes_.lower_bound({space, 0});
  return first != wanted_bytes_.end() && first->first.first == space;
}

void Slice::want_lasting_places() {
  for (const NodeId id : std::exchange(own().lasting, {})) {
    const ByteRange& bytes = memory_of(id).bytes;
    nodes_[id].moment = {moment_.time, moment_.order - 1};
    wanted_bytes_.emplace(MemoryKey{bytes.space, bytes.offset}, id);
  }
}

bool Slice::wants_any_of(const WrittenPlaces& places) const {
  return (places.registers() & cores_[core_].registers) != 0 ||
         std::ranges::any_of(wanted_bytes_, [&](const auto& entry) {
           return places.contains(memory_of(entry.second).bytes);
         });
}

NodeId Slice::add_node(decltype(ValueNode::place) place, std::int64_t value, int depth) {
  nodes_.push_back(
      {.place = place, .value = value, .moment = {moment_.time, moment_.order - 1}, .core = core_});
  depths_.push_back(depth);
  return static_cast<NodeId>(nodes_.size() - 1);
}

NodeId Slice::shared(NodeId id, int depth) {
  depths_[id] = std::min(depths_[id], depth);
  return id;
}

NodeId Slice::want(LanePlace place, std::int64_t value, int depth) {
  std::optional<NodeId>& wanted = own().lanes[place.vector.number][place.lane];
  if (!wanted) wanted = add_node(place, value, depth);
  own().registers |= isa::set_of(place.vector);
  return shared(*wanted, depth);
}

NodeId Slice::want(MemoryPlace place, std::int64_t bits, int depth) {
  if (element_index(program_, place)) place.type = program_[*place.buffer].type;
  const MemoryKey key{place.bytes.space, place.bytes.offset};
  for (auto [entry, end] = wanted_bytes_.equal_range(key); entry != end; ++entry) {
    const MemoryPlace& other = memory_of(entry->second);
    if (other.type == place.type && other.buffer == place.buffer) return shared(entry->second, depth);
  }
  return wanted_bytes_.emplace(key, add_node(place, reinterpreted(bits, 0, place.type), depth))->second;
}

bool Slice::explain(NodeId id, NodeKind kind, std::optional<Producer> producer, int element) {
  ValueNode& node = nodes_[id];
  node.kind = kind;
  node.moment = moment_;
  node.producer = std::move(producer);
  node.element = element;
  explained_.push_back(id);
  const std::size_t most = depths_[id] < near_root ? 2 * limits_.nodes : limits_.nodes;
  const bool is_computed = kind == NodeKind::Operation || kind == NodeKind::Load || kind == NodeKind::Store;
  const bool has_sources =
      is_computed || kind == NodeKind::MaskedStore || kind == NodeKind::Copy || kind == NodeKind::Pieces;
  const bool follows = depths_[id] < limits_.depth && nodes_.size() < most;
  node.cut = has_sources && (!follows || (is_computed && limits_.to_first_instruction));
  return !node.cut;
}

std::vector<NodeId> Slice::take_overlapping(const ByteRange& bytes, const PlaceTest& test) {
  std::vector<NodeId> taken;
  auto entry = wanted_bytes_.lower_bound({bytes.space, bytes.offset - (largest_element - 1)});
  while (entry != wanted_bytes_.end() && entry->first < MemoryKey{bytes.space, bytes.end()}) {
    const MemoryPlace& place = memory_of(entry->second);
    const bool takes = !(place.bytes & bytes).empty() && test(place);
    if (takes) taken.push_back(entry->second);
    entry = takes ? wanted_bytes_.erase(entry) : std::next(entry);
  }
  return taken;
}

std::vector<NodeId> Slice::take_written(const ByteRange& bytes) {
  take_overlapping(bytes, [](const MemoryPlace& place) { return place.set_bytes == 0; });
  const auto in_part = [&](const MemoryPlace& place) { return !covers(bytes, place.bytes); };
  for (const NodeId id : take_overlapping(bytes, in_part)) {
    if (explain(id, NodeKind::Pieces)) split(id);
  }
  return take_overlapping(bytes, [](const MemoryPlace& place) { return place.set_bytes != 0; });
}

void Slice::split(NodeId id) {
  const MemoryPlace whole = memory_of(id);
  for (int n = 0; n < whole.bytes.length; ++n) {
    const MemoryPlace byte{{whole.bytes.space, whole.bytes.offset + n, 1},
                           base::ElementType::U8,
                           whole.buffer,
                           whole.offset + n,
                           whole.set_bytes >> n & 1};
    add_source(id, SourceRole::Operand, byte, nodes_[id].value >> 8 * n);
    nodes_[nodes_[id].sources.back().node].moment = moment_;
  }
}

void Slice::close(NodeId id) {
  const MemoryPlace& place = memory_of(id);
  if (place.set_bytes == 0) return;
  const emu::Machine& start = start_.machine();
  const emu::Memory& memory = start_.sequencer().eves()[core_].machine().memory;
  const auto starts_as_it_is = [&](const ByteRange& range) {
    std::array<std::uint8_t, largest_element> bytes{};
    const auto used = std::span(bytes).first(range.length);
    if (range.space != emu::Rows::local) start.frames[range.space].read(range.offset, used);
    if (range.space == emu::Rows::local) {
      std::copy_n(memory.bytes().data() + range.offset, used.size(), used.begin());
    }
    for (int n = 0; n < range.length; ++n) {
      if ((place.set_bytes >> n & 1) != 0 && bytes[n] != (nodes_[id].value >> 8 * n & 0xFF)) return false;
    }
    return true;
  };
  const bool is_initial = starts_as_it_is(place.bytes) || starts_as_it_is(in_a_copy(place.bytes));
  const bool has_contents = place.bytes.space == emu::Rows::local || start_.has_contents(*place.buffer);
  nodes_[id].kind = !is_initial ? NodeKind::ScalarCore : has_contents ? NodeKind::Initial : NodeKind::Unset;
  nodes_[id].supplied = place.buffer && start_.was_supplied(*place.buffer);
}

void Slice::close_unwritten(WrittenPlaces written) {
  written_ = std::move(written);
  for (int core = 0; core < std::ssize(cores_); ++core) {
    turn_to(core);
    close_unwritten_on_core();
  }
}

void Slice::close_unwritten_on_core() {
  const auto closes = [&](NodeId id) {
    const ByteRange& bytes = memory_of(id).bytes;
    if (written_.contains(bytes) || written_.contains(in_a_copy(bytes))) return false;
    close(id);
    return true;
  };
  std::erase_if(wanted_bytes_, [&](const auto& entry) { return closes(entry.second); });
  std::erase_if(own().lasting, closes);
  for (int v = 0; v < isa::vector_count; ++v) {
    if ((written_.registers() >> v & 1) == 0) own().lanes[v] = {};
  }
  own().registers &= written_.registers();
}

Provenance Slice::finish() && {
  close_unwritten(WrittenPlaces(program_));
  std::vector<int> heights(nodes_.size());
  for (const auto id : std::views::reverse(explained_)) {
    ValueNode& node = nodes_[id];
    std::erase_if(node.sources, [&](const ValueNode::Source& source) {
      return source.role == SourceRole::Parameter && nodes_[source.node].kind == NodeKind::Initial;
    });
    if (node.sources.empty()) continue;
    node.spine =
        std::ranges::max(node.sources, {}, [&](const auto& source) { return heights[source.node]; }).node;
    const int tallest = heights[*node.spine];
    heights[id] = tallest + 1;
    // Where two chains run side by side, as the quotient and the remainder of a division do, each keeps to
    // itself.
    const auto carried = std::ranges::find(node.sources, SourceRole::Carried, &ValueNode::Source::role);
    if (carried != node.sources.end() && heights[carried->node] >= std::max(tallest - 4, tallest / 2 + 1)) {
      node.spine = carried->node;
    }
  }
  return std::move(nodes_);
}

}  // namespace vcop::debugger
