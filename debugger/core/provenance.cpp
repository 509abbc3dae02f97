// Tracing is one sweep backwards through the run, which compiler writers call a dynamic backward slice. The
// tracer keeps the set of wanted places: lanes and bytes whose last writer it has not met yet. It replays a
// stretch of the run into an EventLog, and reads the log from its end. An event that writes a wanted place
// explains that place, and what the event read becomes wanted in turn. Then comes the stretch before. The
// sweep ends when nothing is wanted, or when nothing that is wanted can have been written earlier, so its
// cost is one replay back to the oldest writer, however large the graph is. Each core has its own lanes and
// local bytes, so the slice passes from one core to another only through a frame.
//
// Where a stretch is unlikely to explain anything, the log leaves gaps for its instructions, so that the JIT
// can replay them. A gap that may have written a wanted place is then replayed in full.

#include "debugger/core/provenance.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "debugger/core/event_log.hpp"
#include "debugger/core/lane_sources.hpp"
#include "emu/element.hpp"

namespace vcop::debugger {
namespace {

using NodeKind = ValueNode::Kind;
using SourceRole = ValueNode::Role;

/// The steps in one EventLog, or the work in one with gaps, which bound its memory.
constexpr Time longest_stretch = 32 * 1024;
/// The depth to which nodes are still followed once there are too many.
constexpr int near_root = 32;
constexpr int largest_element = 4;

/// The bits of `value` from a byte on, read as a type.
std::int64_t reinterpreted(std::int64_t value, int shift, base::ElementType type) {
  std::array<std::uint8_t, largest_element> bytes{};
  emu::write_element(bytes.data(), type, value >> 8 * shift);
  return emu::read_element(bytes.data(), type);
}

bool covers(const ByteRange& whole, const ByteRange& part) { return (whole & part).length == part.length; }

using MemoryKey = std::pair<int, std::int64_t>;  ///< a space, and an offset in it
using WantedBytes = std::multimap<MemoryKey, NodeId>;

/// The wanted places that belong to one core.
struct WantedOnCore {
  std::array<std::array<std::optional<NodeId>, isa::lane_count>, isa::vector_count> lanes{};
  isa::VRegSet registers = 0;           ///< at least those that have a wanted lane
  WantedBytes set_aside;                ///< its local bytes, while the sweep is in another core's turn
  std::vector<NodeId> lasting;          ///< places that become wanted again before the first tile block
  std::vector<NodeId> inits;            ///< whose parameters become wanted at the start of their command
  std::vector<NodeId> inits_from_data;  ///< whose data become wanted at the start of their call

  bool empty() const {
    return registers == 0 && set_aside.empty() && lasting.empty() && inits.empty() && inits_from_data.empty();
  }
};

class Tracer {
 public:
  Tracer(History& history, const TraceLimits& limits)
      : history_(history),
        program_(history.now().program()),
        limits_(limits),
        cores_(history.now().cores()) {}

  Provenance trace(const ValueNode& root) {
    history_.seek(std::max<Time>(root.moment.time + 1, 0));
    written_ = history_.now().written();
    moment_ = {root.moment.time, root.moment.order + 1};
    core_ = root.core;
    std::visit([&](const auto& place) { want(place, root.value, 0); }, root.place);
    close_unwritten();

    if (!done()) sweep(root.moment);
    written_ = WrittenPlaces(program_);
    close_unwritten();
    finish();
    return std::move(nodes_);
  }

 private:
  bool done() const { return wanted_bytes_.empty() && std::ranges::all_of(cores_, &WantedOnCore::empty); }
  WantedOnCore& own() { return cores_[core_]; }

  void turn_to(int core) {
    if (core == core_) return;
    while (!wanted_bytes_.empty() && wanted_bytes_.begin()->first.first == emu::Rows::local) {
      own().set_aside.insert(wanted_bytes_.extract(wanted_bytes_.begin()));
    }
    core_ = core;
    wanted_bytes_.merge(own().set_aside);
  }

  const MemoryPlace& memory_of(NodeId id) const { return std::get<MemoryPlace>(nodes_[id].place); }

  // Going back a stretch at a time.

  /// Undoes the events from `last` backwards. The present is just after it.
  void sweep(Moment last) {
    EventLog log(history_);
    Time end = history_.now().time();
    std::int64_t work_at_end = history_.now().work();
    bool in_full = false;
    do {
      seek_start_of_stretch(end, in_full ? std::nullopt : std::optional(work_at_end));
      const Time start = history_.now().time();
      work_at_end = history_.now().work();
      WrittenPlaces earlier = history_.now().written();
      const std::size_t explained = explained_.size();
      if (const std::optional<Time> gap_end = undo(log.record(end, in_full), last)) {
        end = *gap_end;
        last = std::min(last, Moment{end - 1, Moment::after_step - 1});
        in_full = true;
        continue;
      }
      written_ = std::move(earlier);
      close_unwritten();
      end = start;
      in_full = in_full && explained_.size() != explained;
    } while (end > 0 && !done());
  }

  /// The stretch is measured in work if that at its end is given, and else in steps.
  void seek_start_of_stretch(Time end, std::optional<std::int64_t> work_at_end) {
    const State& now = history_.now();
    history_.seek_before([&](const State& state) { return state.time() >= end; });
    if (!work_at_end) return history_.seek(std::max(now.time(), end - longest_stretch));
    while (now.work() + longest_stretch < *work_at_end && now.time() + 1 < end) history_.advance({end - 1});
  }

  /// Stops at a gap that matters, and returns its end.
  std::optional<Time> undo(const std::vector<Event>& events, Moment last) {
    for (auto event = events.rbegin(); event != events.rend() && !done(); ++event) {
      if (event->moment > last) continue;
      turn_to(event->core);
      const auto* gap = std::get_if<GapEvent>(&event->what);
      if (gap != nullptr && wants_any_of(*gap->reach)) return gap->end;
      moment_ = event->moment;
      std::visit([&](const auto& what) { undo(what); }, event->what);
    }
    return std::nullopt;
  }

  bool wants_any_of(const WrittenPlaces& places) const {
    return (places.registers() & cores_[core_].registers) != 0 ||
           std::ranges::any_of(wanted_bytes_, [&](const auto& entry) {
             return places.contains(memory_of(entry.second).bytes);
           });
  }

  // Wanting a place, just before the present event.

  NodeId add_node(decltype(ValueNode::place) place, std::int64_t value, int depth) {
    nodes_.push_back(
        {.place = place, .value = value, .moment = {moment_.time, moment_.order - 1}, .core = core_});
    depths_.push_back(depth);
    return static_cast<NodeId>(nodes_.size() - 1);
  }

  NodeId shared(NodeId id, int depth) {
    depths_[id] = std::min(depths_[id], depth);
    return id;
  }

  NodeId want(LanePlace place, std::int64_t value, int depth) {
    std::optional<NodeId>& wanted = own().lanes[place.vector.number][place.lane];
    if (!wanted) wanted = add_node(place, value, depth);
    own().registers |= isa::set_of(place.vector);
    return shared(*wanted, depth);
  }

  /// A place that is exactly an element of its buffer takes the buffer's type, whatever type read it.
  NodeId want(MemoryPlace place, std::int64_t bits, int depth) {
    if (element_index(program_, place)) place.type = program_[*place.buffer].type;
    const MemoryKey key{place.bytes.space, place.bytes.offset};
    for (auto [entry, end] = wanted_bytes_.equal_range(key); entry != end; ++entry) {
      const MemoryPlace& other = memory_of(entry->second);
      if (other.type == place.type && other.buffer == place.buffer) return shared(entry->second, depth);
    }
    return wanted_bytes_.emplace(key, add_node(place, reinterpreted(bits, 0, place.type), depth))->second;
  }

  template <class Place>
  void add_source(NodeId id, SourceRole role, const Place& place, std::int64_t value) {
    const NodeId source = want(place, value, depths_[id] + 1);
    nodes_[id].sources.push_back({role, source});
  }

  void add_sources(NodeId id, const InstructionEvent& event, const std::vector<LaneSource>& sources) {
    for (const LaneSource& source : sources) {
      add_source(id, source.role, source.place, event.read(source.place));
    }
  }

  // Explaining a wanted place.

  /// Says that the present event made a node. Returns whether to follow its sources.
  bool explain(NodeId id, NodeKind kind, std::optional<Producer> producer = {}, int element = 0) {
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

  /// Takes the places that overlap `bytes` out of the wanted set, if they pass a test.
  template <class Test>
  std::vector<NodeId> take_overlapping(const ByteRange& bytes, const Test& test) {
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

  /// Takes the wanted places that a write of `bytes` explains. A place that it covers in part is first split
  /// into its bytes. A place that was unset when it was read has been cleared since, so the write is void.
  std::vector<NodeId> take_written(const ByteRange& bytes) {
    take_overlapping(bytes, [](const MemoryPlace& place) { return place.set_bytes == 0; });
    const auto in_part = [&](const MemoryPlace& place) { return !covers(bytes, place.bytes); };
    for (const NodeId id : take_overlapping(bytes, in_part)) {
      if (explain(id, NodeKind::Pieces)) split(id);
    }
    return take_overlapping(bytes, [](const MemoryPlace& place) { return place.set_bytes != 0; });
  }

  void split(NodeId id) {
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

  /// Ends the search for a place that nothing earlier wrote.
  void close(NodeId id) {
    const MemoryPlace& place = memory_of(id);
    if (place.set_bytes == 0) return;
    const emu::Machine& start = history_.start().machine();
    const emu::Memory& memory = history_.start().sequencer().eves()[core_].machine().memory;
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
    const bool has_contents =
        place.bytes.space == emu::Rows::local || history_.start().has_contents(*place.buffer);
    nodes_[id].kind = !is_initial ? NodeKind::ScalarCore : has_contents ? NodeKind::Initial : NodeKind::Unset;
    nodes_[id].supplied = place.buffer && history_.start().was_supplied(*place.buffer);
  }

  void close_unwritten() {
    for (int core = 0; core < std::ssize(cores_); ++core) {
      turn_to(core);
      close_unwritten_on_core();
    }
  }

  void close_unwritten_on_core() {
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

  // Undoing each kind of event.

  void undo(const InstructionEvent& event) {
    if (event.access != nullptr && event.access->access.is_store) return undo_store(event);
    const isa::VRegSet written = isa::registers_written(event.producer.statement->instruction);
    if ((written & own().registers) == 0) return;
    // All its results leave the wanted set before any operand joins it, since a register may be both.
    std::vector<NodeId> results;
    for (int v = 0; v < isa::vector_count; ++v) {
      if ((written >> v & 1) == 0) continue;
      for (const std::optional<NodeId> wanted : std::exchange(own().lanes[v], {})) {
        if (wanted) results.push_back(*wanted);
      }
    }
    own().registers &= ~written;
    for (const NodeId id : results) explain_lane(id, event);
  }

  void explain_lane(NodeId id, const InstructionEvent& event) {
    const isa::Statement& statement = *event.producer.statement;
    const LanePlace place = std::get<LanePlace>(nodes_[id].place);
    if (const auto* init = std::get_if<isa::Init>(&statement.instruction)) {
      explain(id, NodeKind::Init, event.producer, place.lane);
      if (depths_[id] >= limits_.depth || limits_.to_first_instruction) return;
      const CommandSetup& setup = *event.producer.setup;
      const auto parameter = parameter_place(
          event.producer, emu::Memory::flat_physical(setup.command->block_address(setup.repeat)));
      if (parameter && written_.contains(parameter->bytes)) own().inits.push_back(id);
      if (is_from_data(*setup.command, *init)) own().inits_from_data.push_back(id);
      return;
    }
    const auto* load = std::get_if<isa::Load>(&statement.instruction);
    const int element = place.lane + (load != nullptr && load->target != place.vector ? isa::lane_count : 0);
    if (!explain(id, event.access != nullptr ? NodeKind::Load : NodeKind::Operation, event.producer,
                 element)) {
      return;
    }
    add_sources(id, event, sources_of_lane(event, place));
    if (event.access == nullptr || !event.access->access.is_enabled(element)) return;

    const emu::Access& access = event.access->access;
    const isa::Address address = access.addresses[element];
    MemoryPlace from{{emu::Rows::local, event.access->physical[element], size_of(access.type)}, access.type};
    const bool in_own = statement.buffer && address >= program_[*statement.buffer].address &&
                        address < program_[*statement.buffer].end();
    from.buffer = in_own ? statement.buffer : program_.buffer_at(address);
    from.offset = address - (from.buffer ? program_[*from.buffer].address : 0);
    from.set_bytes = event.access->set_bytes[element];
    add_source(id, SourceRole::Carried, from, access.values[element]);
  }

  /// Where lanes of a scatter meet, the last one wins, so the elements are undone from the last.
  void undo_store(const InstructionEvent& event) {
    const emu::Access& access = event.access->access;
    const auto bytes_of_element = [&](int e) {
      return ByteRange{emu::Rows::local, event.access->physical[e], size_of(access.type)};
    };
    for (int e = emu::Access::max_elements - 1; e >= 0 && !wanted_bytes_.empty(); --e) {
      if (!access.is_enabled(e)) continue;
      for (const NodeId id : take_written(bytes_of_element(e))) {
        nodes_[id].shift = static_cast<int>(memory_of(id).bytes.offset - event.access->physical[e]);
        if (explain(id, NodeKind::Store, event.producer, e)) {
          add_sources(id, event, sources_of_stored(event, e));
        }
      }
    }
    for (int e = 0; e < emu::Access::max_elements && access.masked != 0; ++e) {
      if (access.is_enabled(e) || event.access->physical[e] < 0) continue;
      if (limits_.to_first_instruction && met_masked_store_) return;
      const ByteRange bytes = bytes_of_element(e);
      for (const NodeId id :
           take_overlapping(bytes, [&](const auto& place) { return covers(bytes, place.bytes); })) {
        met_masked_store_ = true;
        if (!explain(id, NodeKind::MaskedStore, event.producer, e)) continue;
        if (!limits_.to_first_instruction) add_sources(id, event, sources_of_stored(event, e));
        add_source(id, SourceRole::Carried, MemoryPlace(memory_of(id)), nodes_[id].value);
      }
    }
  }

  void undo(const GapEvent& /*event*/) {}

  void undo(const MoveEvent& event) {
    const isa::Descriptor& descriptor = event.move.descriptor;
    const emu::Rows target = emu::Rows::target_of(program_, event.move);
    const auto first = wanted_bytes_.lower_bound({target.space, 0});
    if (first == wanted_bytes_.end() || first->first.first != target.space) return;
    const bool fills = descriptor.role == isa::Descriptor::Role::Fill;
    const NodeKind kind = !fills                       ? NodeKind::Copy
                          : event.move.physical_target ? NodeKind::Border
                                                       : NodeKind::Count;
    for (std::int64_t n = descriptor.rows() - 1; n >= 0; --n) {
      const std::int64_t i = n % descriptor.counts[0];
      const std::int64_t j = n / descriptor.counts[0];
      for (const NodeId id : take_written({target.space, target.end.row(i, j), target.length})) {
        if (!explain(id, kind, event.producer) || fills) continue;
        const emu::Rows source = emu::Rows::source_of(program_, event.move);
        MemoryPlace from = memory_of(id);
        const std::int64_t within = from.bytes.offset - target.end.row(i, j);
        from.bytes = {source.space, source.end.row(i, j) + within, from.bytes.length};
        from.buffer = descriptor.source.buffer;
        from.offset = descriptor.source.row(i, j) + within;
        from.set_bytes = 0;
        for (int byte = 0; byte < from.bytes.length; ++byte) {
          if (event.source_marks.empty() || event.source_marks[from.offset + byte] != 0) {
            from.set_bytes |= 1U << byte;
          }
        }
        add_source(id, SourceRole::Carried, from, nodes_[id].value);
      }
    }
  }

  void undo(const StartEvent& event) {
    for (const NodeId id : std::exchange(own().inits, {})) {
      add_source(id, SourceRole::Parameter, *parameter_place(*nodes_[id].producer, event.block),
                 nodes_[id].value);
    }
    if (!event.prepares) return;
    for (const NodeId id : std::exchange(own().inits_from_data, {})) {
      for (const ScalarRead& read : event.reads) {
        const Producer& init = *nodes_[id].producer;
        if (read.init == init.statement && read.repeat == init.setup->repeat) {
          add_source(id, SourceRole::Operand, read.place, read.value);
        }
      }
    }
  }

  /// What is set after a renewal is as it was before the first block. Inside a block, both copies of an IBUF
  /// have what the A copy had.
  void undo(const RenewalEvent& event) {
    const auto is_renewed = [&](const MemoryPlace& place) {
      return event.begins_block || event.ends_block || place.buffer || place.set_bytes == 0;
    };
    for (const NodeId id : take_overlapping(event.bytes, is_renewed)) {
      auto& place = std::get<MemoryPlace>(nodes_[id].place);
      nodes_[id].expired = place.set_bytes == 0 && event.ends_block;
      if (place.set_bytes == 0) continue;
      if (!event.ends_block) place.bytes = in_a_copy(place.bytes);
      own().lasting.push_back(id);
    }
    if (!event.is_first) return;
    for (const NodeId id : std::exchange(own().lasting, {})) {
      const ByteRange& bytes = memory_of(id).bytes;
      nodes_[id].moment = {moment_.time, moment_.order - 1};
      wanted_bytes_.emplace(MemoryKey{bytes.space, bytes.offset}, id);
    }
  }

  void undo(const EditEvent& event) {
    const Lvalue& edited = event.edit->lvalue;
    if (edited.kind == Lvalue::Kind::Parameter) {
      std::erase_if(own().inits, [&](NodeId id) {
        return std::get<isa::Init>(nodes_[id].producer->statement->instruction).source.number ==
               edited.number;
      });
    }
    for (std::int64_t k = 0; k < edited.count && edited.kind == Lvalue::Kind::Vector; ++k) {
      if (const auto id = std::exchange(own().lanes[edited.number][edited.at(k)], {})) {
        explain(*id, NodeKind::Edit);
      }
    }
    for (std::int64_t k = 0; k < edited.count && edited.kind == Lvalue::Kind::Elements; ++k) {
      const isa::Buffer& buffer = program_[edited.buffer];
      const std::int64_t offset = event.buffer.offset + buffer.offset_of(edited.at(k));
      for (const NodeId id : take_written({event.buffer.space, offset, size_of(buffer.type)})) {
        explain(id, NodeKind::Edit);
      }
    }
  }

  /// Drops the parameters that nothing patched, and finds the spines. Every source was explained
  /// after the node that it is a source of, or is a leaf.
  void finish() {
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
  }

  History& history_;
  const isa::Program& program_;
  TraceLimits limits_;
  Provenance nodes_;
  std::vector<int> depths_;  ///< of each node, by the shortest way from the root
  std::vector<NodeId> explained_;
  Moment moment_;
  WrittenPlaces written_{program_};  ///< before the end of the present stretch

  int core_ = 0;  ///< of the present event
  std::vector<WantedOnCore> cores_;
  /// Those of the frames, and those of the present core's local memory.
  WantedBytes wanted_bytes_;
  bool met_masked_store_ = false;
};

ValueNode value_on_shown_core(const State& state, const Lvalue& lvalue) {
  const Moment moment{state.time() - 1, std::numeric_limits<int>::max() - 1};
  if (!lvalue.vector_name.empty()) {
    const KernelVectors::Vector& vector = state.kernel_vector(lvalue.vector_name);
    const LanePlace place{vector.target, static_cast<int>(lvalue.first)};
    if (vector.evicted_at) {
      return {place, vector.last_value[place.lane], {*vector.evicted_at - 1, moment.order}};
    }
    return {place, state.machine()[vector.target][place.lane], moment};
  }
  if (lvalue.kind == Lvalue::Kind::Vector) {
    return {LanePlace{isa::VReg(lvalue.number), static_cast<int>(lvalue.first)},
            state.machine().vectors[lvalue.number][lvalue.first], moment};
  }
  const isa::Buffer& buffer = state.program()[lvalue.buffer];
  MemoryPlace place{bytes_of(state.program(), state.machine(), lvalue.buffer, lvalue.first), buffer.type,
                    lvalue.buffer, buffer.offset_of(lvalue.first)};
  place.set_bytes = set_bytes_of(state.machine(), place.bytes);
  return {place, state.machine().element(state.program(), lvalue.buffer, lvalue.first), moment};
}

}  // namespace

ValueNode present_value(const State& state, const Lvalue& lvalue) {
  ValueNode node = value_on_shown_core(state, lvalue);
  node.core = state.core();
  return node;
}

Provenance trace(History& history, const ValueNode& root, const TraceLimits& limits) {
  return Tracer(history, limits).trace(root);
}

std::optional<std::int64_t> element_index(const isa::Program& program, const MemoryPlace& place) {
  if (!place.buffer) return std::nullopt;
  const isa::Buffer& buffer = program[*place.buffer];
  const int size = size_of(buffer.type);
  return place.bytes.length == size && place.offset % size == 0 ? buffer.index_at(place.offset)
                                                                : std::nullopt;
}

}  // namespace vcop::debugger
