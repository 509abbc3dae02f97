// Tracing is one sweep backwards through the run, which compiler writers call a dynamic backward slice. The
// Slice keeps the wanted places: lanes and bytes whose last writer has not been met. The tracer replays a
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
#include <utility>

#include "debugger/core/event_log.hpp"
#include "debugger/core/lane_sources.hpp"
#include "debugger/core/slice.hpp"

namespace vcop::debugger {
namespace {

using NodeKind = ValueNode::Kind;
using SourceRole = ValueNode::Role;

/// The steps in one EventLog, or the work in one with gaps, which bound its memory.
constexpr Time longest_stretch = 32 * 1024;
class Tracer {
 public:
  Tracer(History& history, const ValueNode& root, const TraceLimits& limits)
      : history_(history),
        program_(history.now().program()),
        limits_(limits),
        slice_(history.start(), root, limits) {}

  Provenance trace(Moment last) && {
    history_.seek(std::max<Time>(last.time + 1, 0));
    slice_.close_unwritten(history_.now().written());
    if (!slice_.done()) sweep(last);
    return std::move(slice_).finish();
  }

 private:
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
      const std::size_t explained = slice_.explained();
      if (const std::optional<Time> gap_end = undo(log.record(end, in_full), last)) {
        end = *gap_end;
        last = std::min(last, Moment{end - 1, Moment::after_step - 1});
        in_full = true;
        continue;
      }
      slice_.close_unwritten(std::move(earlier));
      end = start;
      in_full = in_full && slice_.explained() != explained;
    } while (end > 0 && !slice_.done());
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
    for (auto event = events.rbegin(); event != events.rend() && !slice_.done(); ++event) {
      if (event->moment > last) continue;
      slice_.turn_to(event->core);
      const auto* gap = std::get_if<GapEvent>(&event->what);
      if (gap != nullptr && slice_.wants_any_of(*gap->reach)) return gap->end;
      slice_.move_to(event->moment);
      std::visit([&](const auto& what) { undo(what); }, event->what);
    }
    return std::nullopt;
  }

  // Undoing each kind of event.

  void add_sources(NodeId id, const InstructionEvent& event, const std::vector<LaneSource>& sources) {
    for (const LaneSource& source : sources) {
      slice_.add_source(id, source.role, source.place, event.read(source.place));
    }
  }

  void undo(const InstructionEvent& event) {
    if (event.access != nullptr && event.access->access.is_store) return undo_store(event);
    const isa::VRegSet written = isa::registers_written(event.producer.statement->instruction);
    if ((written & slice_.own().registers) == 0) return;
    // All its results leave the wanted set before any operand joins it, since a register may be both.
    std::vector<NodeId> results;
    for (int v = 0; v < isa::vector_count; ++v) {
      if ((written >> v & 1) == 0) continue;
      for (const std::optional<NodeId> wanted : std::exchange(slice_.own().lanes[v], {})) {
        if (wanted) results.push_back(*wanted);
      }
    }
    slice_.own().registers &= ~written;
    for (const NodeId id : results) explain_lane(id, event);
  }

  void explain_lane(NodeId id, const InstructionEvent& event) {
    const isa::Statement& statement = *event.producer.statement;
    const LanePlace place = std::get<LanePlace>(slice_[id].place);
    if (const auto* init = std::get_if<isa::Init>(&statement.instruction)) {
      slice_.explain(id, NodeKind::Init, event.producer, place.lane);
      if (slice_.depth(id) >= limits_.depth || limits_.to_first_instruction) return;
      const CommandSetup& setup = *event.producer.setup;
      const auto parameter = parameter_place(
          event.producer, emu::Memory::flat_physical(setup.command->block_address(setup.repeat)));
      if (parameter && slice_.written().contains(parameter->bytes)) slice_.own().inits.push_back(id);
      if (is_from_data(*setup.command, *init)) slice_.own().inits_from_data.push_back(id);
      return;
    }
    const auto* load = std::get_if<isa::Load>(&statement.instruction);
    const int element = place.lane + (load != nullptr && load->target != place.vector ? isa::lane_count : 0);
    if (!slice_.explain(id, event.access != nullptr ? NodeKind::Load : NodeKind::Operation, event.producer,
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
    slice_.add_source(id, SourceRole::Carried, from, access.values[element]);
  }

  /// Where lanes of a scatter meet, the last one wins, so the elements are undone from the last.
  void undo_store(const InstructionEvent& event) {
    const emu::Access& access = event.access->access;
    const auto bytes_of_element = [&](int e) {
      return ByteRange{emu::Rows::local, event.access->physical[e], size_of(access.type)};
    };
    for (int e = emu::Access::max_elements - 1; e >= 0 && slice_.wants_bytes_in(emu::Rows::local); --e) {
      if (!access.is_enabled(e)) continue;
      for (const NodeId id : slice_.take_written(bytes_of_element(e))) {
        slice_[id].shift = static_cast<int>(slice_.memory_of(id).bytes.offset - event.access->physical[e]);
        if (slice_.explain(id, NodeKind::Store, event.producer, e)) {
          add_sources(id, event, sources_of_stored(event, e));
        }
      }
    }
    for (int e = 0; e < emu::Access::max_elements && access.masked != 0; ++e) {
      if (access.is_enabled(e) || event.access->physical[e] < 0) continue;
      if (limits_.to_first_instruction && met_masked_store_) return;
      const ByteRange bytes = bytes_of_element(e);
      for (const NodeId id :
           slice_.take_overlapping(bytes, [&](const auto& place) { return covers(bytes, place.bytes); })) {
        met_masked_store_ = true;
        if (!slice_.explain(id, NodeKind::MaskedStore, event.producer, e)) continue;
        if (!limits_.to_first_instruction) add_sources(id, event, sources_of_stored(event, e));
        slice_.add_source(id, SourceRole::Carried, MemoryPlace(slice_.memory_of(id)), slice_[id].value);
      }
    }
  }

  void undo(const GapEvent& /*event*/) {}

  void undo(const MoveEvent& event) {
    const isa::Descriptor& descriptor = event.move.descriptor;
    const emu::Rows target = emu::Rows::target_of(program_, event.move);
    if (!slice_.wants_bytes_in(target.space)) return;
    const bool fills = descriptor.role == isa::Descriptor::Role::Fill;
    const NodeKind kind = !fills                       ? NodeKind::Copy
                          : event.move.physical_target ? NodeKind::Border
                                                       : NodeKind::Count;
    for (std::int64_t n = descriptor.rows() - 1; n >= 0; --n) {
      const std::int64_t i = n % descriptor.counts[0];
      const std::int64_t j = n / descriptor.counts[0];
      for (const NodeId id : slice_.take_written({target.space, target.end.row(i, j), target.length})) {
        if (!slice_.explain(id, kind, event.producer) || fills) continue;
        const emu::Rows source = emu::Rows::source_of(program_, event.move);
        MemoryPlace from = slice_.memory_of(id);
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
        slice_.add_source(id, SourceRole::Carried, from, slice_[id].value);
      }
    }
  }

  void undo(const StartEvent& event) {
    for (const NodeId id : std::exchange(slice_.own().inits, {})) {
      slice_.add_source(id, SourceRole::Parameter, *parameter_place(*slice_[id].producer, event.block),
                        slice_[id].value);
    }
    if (!event.prepares) return;
    for (const NodeId id : std::exchange(slice_.own().inits_from_data, {})) {
      for (const ScalarRead& read : event.reads) {
        const Producer& init = *slice_[id].producer;
        if (read.init == init.statement && read.repeat == init.setup->repeat) {
          slice_.add_source(id, SourceRole::Operand, read.place, read.value);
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
    for (const NodeId id : slice_.take_overlapping(event.bytes, is_renewed)) {
      auto& place = std::get<MemoryPlace>(slice_[id].place);
      slice_[id].expired = place.set_bytes == 0 && event.ends_block;
      if (place.set_bytes == 0) continue;
      if (!event.ends_block) place.bytes = in_a_copy(place.bytes);
      slice_.own().lasting.push_back(id);
    }
    if (event.is_first) slice_.want_lasting_places();
  }

  void undo(const EditEvent& event) {
    const Lvalue& edited = event.edit->lvalue;
    if (edited.kind == Lvalue::Kind::Parameter) {
      std::erase_if(slice_.own().inits, [&](NodeId id) {
        return std::get<isa::Init>(slice_[id].producer->statement->instruction).source.number ==
               edited.number;
      });
    }
    for (std::int64_t k = 0; k < edited.count && edited.kind == Lvalue::Kind::Vector; ++k) {
      if (const auto id = std::exchange(slice_.own().lanes[edited.number][edited.at(k)], {})) {
        slice_.explain(*id, NodeKind::Edit);
      }
    }
    for (std::int64_t k = 0; k < edited.count && edited.kind == Lvalue::Kind::Elements; ++k) {
      const isa::Buffer& buffer = program_[edited.buffer];
      const std::int64_t offset = event.buffer.offset + buffer.offset_of(edited.at(k));
      for (const NodeId id : slice_.take_written({event.buffer.space, offset, size_of(buffer.type)})) {
        slice_.explain(id, NodeKind::Edit);
      }
    }
  }

  History& history_;
  const isa::Program& program_;
  TraceLimits limits_;
  Slice slice_;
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
  return Tracer(history, root, limits).trace(root.moment);
}

std::optional<std::int64_t> element_index(const isa::Program& program, const MemoryPlace& place) {
  if (!place.buffer) return std::nullopt;
  const isa::Buffer& buffer = program[*place.buffer];
  const int size = size_of(buffer.type);
  return place.bytes.length == size && place.offset % size == 0 ? buffer.index_at(place.offset)
                                                                : std::nullopt;
}

}  // namespace vcop::debugger
