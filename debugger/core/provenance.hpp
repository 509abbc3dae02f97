// Where a value came from: the graph of the earlier values that made it, down to the program's inputs.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "debugger/core/byte_range.hpp"
#include "debugger/core/history.hpp"

namespace vcop::debugger {

struct LanePlace {
  isa::VReg vector;
  int lane = 0;
  bool operator==(const LanePlace&) const = default;
};

/// One to four bytes of memory, read as a type.
struct MemoryPlace {
  ByteRange bytes;
  base::ElementType type = base::ElementType::U8;
  std::optional<isa::BufferId> buffer;
  std::int64_t offset = 0;  ///< in the buffer; without one, the address
  unsigned set_bytes = 0;   ///< bit n says whether anything had set byte n
};

/// An event of a run. A step has several where a transfer has several moves, a tile ends or a `set` follows.
struct Moment {
  /// The order of the first event that follows a step's own work.
  static constexpr int after_step = 1 << 30;

  Time time = 0;  ///< of the state before the step
  int order = 0;
  auto operator<=>(const Moment&) const = default;
};

/// What stays the same through one run of a command.
struct CommandSetup {
  const isa::Command* command = nullptr;
  int repeat = 0;
  isa::Parameters parameters;
};

struct TilePosition {
  const isa::TileBlock* block = nullptr;  ///< the program's own; null outside `.tiles`
  std::array<std::int32_t, isa::max_tile_counters> counters{};
  bool operator==(const TilePosition&) const = default;
};

/// The instruction or the transfer that made a value.
struct Producer {
  base::Span span;
  TilePosition tile;
  std::string_view keyword{};  ///< of a transfer
  // These three are only for an instruction.
  const isa::Statement* statement = nullptr;
  std::shared_ptr<const CommandSetup> setup{};
  std::array<std::int32_t, isa::loop_count> counters{};
  std::optional<int> core{};  ///< if there are several
};

using NodeId = std::uint32_t;

/// A value that a lane or some memory held, and what gave it that value.
struct ValueNode {
  enum class Kind : std::uint8_t {
    Operation,
    Init,
    Load,
    Store,
    MaskedStore,  ///< a store would have written it, but its predicate was 0
    Copy,         ///< by a transfer
    Border,       ///< a FETCH's constant
    Count,        ///< the length of a list, which an APPEND has added to
    Pieces,       ///< its bytes were written apart, and are its sources, the lowest first
    Edit,         ///< by a `set`
    Initial,      ///< an input, or a buffer's declared contents
    Unset,        ///< nothing has written it
    ScalarCore,   ///< it changed, but by no instruction or transfer
  };
  /// What a source is to the value.
  enum class Role : std::uint8_t {
    Operand,
    Carried,  ///< the value itself where it was before, or what the same lane held before
    Index,
    Predicate,
    Parameter,  ///< the place in its block to which an earlier step wrote a VINIT's parameter
  };
  struct Source {
    Role role;
    NodeId node;
  };

  std::variant<LanePlace, MemoryPlace> place;
  std::int64_t value = 0;
  /// The event that made the value. No later event counts when a node is traced.
  Moment moment{};
  Kind kind = Kind::Unset;
  std::optional<Producer> producer{};
  int element = 0;  ///< of the producer's access; for an operation or an init, the lane
  int shift = 0;    ///< how many bytes into a stored element the value starts
  std::vector<Source> sources{};
  bool cut = false;  ///< whether a limit left its sources out
  /// The source with the longest chain behind it, or nearly so if it is the carried one. An accumulation is a
  /// long run of these.
  std::optional<NodeId> spine{};
  bool supplied = false;  ///< whether an Initial value came from the caller, and not from a declaration
  bool expired = false;   ///< whether it is Unset because a tile block has ended
  int core = 0;           ///< whose lane or local memory the place is
};

/// The first node is the value that was asked about. A value that is used twice is one node.
using Provenance = std::vector<ValueNode>;

struct TraceLimits {
  int depth = std::numeric_limits<int>::max();
  /// Whether to stop at the instruction that made the value, and so follow only transfers.
  bool to_first_instruction = false;
  /// Past this many nodes only those near the root are followed, and past twice as many none are.
  std::size_t nodes = 150'000;
};

/// The value of one lane or one element now, ready to be traced.
ValueNode present_value(const State& state, const Lvalue& lvalue);

/// Traces a value from its moment, and leaves the history anywhere before that.
Provenance trace(History& history, const ValueNode& root, const TraceLimits& limits = {});

/// The element of its buffer that a place is exactly, if it is one.
std::optional<std::int64_t> element_index(const isa::Program& program, const MemoryPlace& place);

}  // namespace vcop::debugger
