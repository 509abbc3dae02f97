// A record of all that a stretch of a run does to registers and memory, to be read backwards.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "debugger/core/parameter_sources.hpp"

namespace vcop::debugger {

struct AccessEvent {
  emu::Access access;  ///< a load's values are the elements in memory, before NBITS picks from them
  /// For each element that is enabled or masked, its physical address; or -1.
  std::array<emu::PhysicalAddress, emu::Access::max_elements> physical;
  /// For a load, the MemoryPlace::set_bytes of each element.
  std::array<std::uint8_t, emu::Access::max_elements> set_bytes;
};

struct InstructionEvent {
  Producer producer;
  std::array<isa::Lanes, 3> operands;  ///< the registers that it read, in the order of their numbers
  const AccessEvent* access = nullptr;

  /// The value that it read from a lane.
  std::int64_t read(LanePlace place) const;
};

/// Instructions of one run of a command that were not recorded.
struct GapEvent {
  Time end = 0;
  std::shared_ptr<const WrittenPlaces> reach;  ///< what they may have written, or masked a store to
};

struct MoveEvent {
  Producer producer;
  emu::Move move;
  std::vector<std::uint8_t> source_marks;  ///< emu::Memory::marks() of a local source that is not all set
};

/// A command copied its parameter block.
struct StartEvent {
  emu::PhysicalAddress block;
  bool prepares = false;  ///< whether the scalar core has just worked out the parameters of a call
  std::vector<ScalarRead> reads{};
};

/// A tile or a `.tiles` block began or ended, which clears the IBUF buffers that do not last.
struct RenewalEvent {
  ByteRange bytes;  ///< both copies of the IBUFs at the ends of a block, and else the one that VCOP gets
  bool begins_block;
  bool ends_block;
  bool is_first;  ///< whether the first block began, which is when the contents that last are taken
};

struct EditEvent {
  const Edit* edit;
  ByteRange buffer;  ///< where the edited buffer lay, if it edited one
};

struct Event {
  Moment moment;
  std::variant<InstructionEvent, GapEvent, MoveEvent, StartEvent, RenewalEvent, EditEvent> what;
  int core;
};

class EventLog : private emu::Observer {
 public:
  explicit EventLog(History& history) : history_(history) {}

  /// Replays from the present to `end`, and returns the events in order. They last until the next call. The
  /// edits of a moment count as the end of the step before, so those of the start are at time -1.
  /// Without `instructions` it leaves a gap for each run of a command, and the replay can leap.
  const std::vector<Event>& record(Time end, bool instructions);

 private:
  void command_started(const emu::Context& context) override;
  void executing(const emu::Context& context, const isa::Statement& statement) override;
  void accessing(const emu::Context& context, const isa::Statement& statement,
                 const emu::Access& access) override;
  void moving(const emu::Machine& machine, const emu::Move& move) override;

  std::optional<int> producing_core() const;
  void pass_instructions(Time end);
  void find_tile();
  void add_edits();
  void add(decltype(Event::what) what);

  History& history_;
  std::vector<Event> events_;
  std::deque<AccessEvent> accesses_;
  std::shared_ptr<const CommandSetup> setup_;
  TilePosition tile_;
  Moment next_;
};

}  // namespace vcop::debugger
