// A backward slice in the making: the graph of values so far, and the wanted places, which are the lanes and
// bytes whose last writer has not been met yet. provenance.cpp shows it the events of a run, from the last.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "debugger/core/provenance.hpp"

namespace vcop::debugger {

inline bool covers(const ByteRange& whole, const ByteRange& part) {
  return (whole & part).length == part.length;
}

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

class Slice {
 public:
  using PlaceTest = std::function<bool(const MemoryPlace&)>;

  /// It begins by wanting the root. `start` is the run before its first step.
  Slice(const State& start, const ValueNode& root, const TraceLimits& limits);

  ValueNode& operator[](NodeId id) { return nodes_[id]; }
  const MemoryPlace& memory_of(NodeId id) const { return std::get<MemoryPlace>(nodes_[id].place); }
  int depth(NodeId id) const { return depths_[id]; }
  std::size_t explained() const { return explained_.size(); }

  // The present event.
  void turn_to(int core);
  void move_to(Moment moment) { moment_ = moment; }

  // What is wanted, just before the present event.
  bool done() const;
  WantedOnCore& own() { return cores_[core_]; }
  bool wants_any_of(const WrittenPlaces& places) const;
  bool wants_bytes_in(int space) const;
  void want_lasting_places();
  template <class Place>
  void add_source(NodeId id, ValueNode::Role role, const Place& place, std::int64_t value) {
    const NodeId source = want(place, value, depths_[id] + 1);
    nodes_[id].sources.push_back({role, source});
  }

  /// Says that the present event made a node. Returns whether to follow its sources.
  bool explain(NodeId id, ValueNode::Kind kind, std::optional<Producer> producer = {}, int element = 0);
  /// Takes the places that overlap `bytes` out of the wanted set, if they pass a test.
  std::vector<NodeId> take_overlapping(const ByteRange& bytes, const PlaceTest& test);
  /// Takes the wanted places that a write of `bytes` explains. A place that it covers in part is first split
  /// into its bytes. A place that was unset when it was read has been cleared since, so the write is void.
  std::vector<NodeId> take_written(const ByteRange& bytes);

  /// Ends the search for every place but those that the events still to be met have written.
  void close_unwritten(WrittenPlaces written);
  const WrittenPlaces& written() const { return written_; }
  /// Drops the parameters that nothing patched, and finds the spines.
  Provenance finish() &&;

 private:
  NodeId add_node(decltype(ValueNode::place) place, std::int64_t value, int depth);
  NodeId shared(NodeId id, int depth);
  NodeId want(LanePlace place, std::int64_t value, int depth);
  /// A place that is exactly an element of its buffer takes the buffer's type, whatever type read it.
  NodeId want(MemoryPlace place, std::int64_t bits, int depth);
  void split(NodeId id);
  /// Ends the search for a place that nothing earlier wrote.
  void close(NodeId id);
  void close_unwritten_on_core();

  const State& start_;
  const isa::Program& program_;
  TraceLimits limits_;
  Provenance nodes_;
  std::vector<int> depths_;        ///< of each node, by the shortest way from the root
  std::vector<NodeId> explained_;  ///< each source comes after the node that it is a source of, or is a leaf
  WrittenPlaces written_{program_};

  Moment moment_;
  int core_;
  std::vector<WantedOnCore> cores_;
  /// Those of the frames, and those of the present core's local memory.
  WantedBytes wanted_bytes_;
};

}  // namespace vcop::debugger
