// Two values that happen to share a register would tie the scheduler's hands. So each live range that begins
// and ends within an iteration gets a virtual register. The scheduler orders the operations with only their
// true dependences and a limit on how many ranges are live at once, and then the ranges are coloured again in
// the new order. If that fails, fewer ranges are set free, and at last none.
//
// A copy that the order of the source needed may be needless in another. So the same is tried with each such
// copy left out, and its source computed straight into its target.

#include "kernelc/codegen/reorder.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "isa/issue.hpp"
#include "kernelc/codegen/colouring.hpp"
#include "kernelc/codegen/values.hpp"
#include "link/scheduler.hpp"

namespace vcop::kernelc {
namespace {

constexpr int dead_ends_for_renaming = 200;

/// Which live ranges may change their registers.
enum class Renaming : std::uint8_t { All, Unconstrained, None };

/// Which registers the scheduler may count on. The fewer, the likelier it is that its order can be coloured.
struct Room {
  bool has_gaps = true;  ///< whether a preserved register counts as free between its last read and its write
  int spare = 0;
};

constexpr auto attempts = std::to_array<std::pair<Renaming, Room>>({
    {Renaming::All, {}},
    {Renaming::All, {.has_gaps = false}},
    {Renaming::All, {.has_gaps = false, .spare = 1}},
    {Renaming::Unconstrained, {}},
    {Renaming::None, {}},
});

/// A register from one write to the last use of what was written. The first 16 are the registers as the
/// operations find them.
struct LiveRange {
  isa::VReg home;
  isa::VRegSet allowed = all_registers;
  link::OperationSet definition = 0;
  link::OperationSet uses = 0;  ///< with those that change it in place
  bool reaches_end = false;
};

using RangeId = ColouringProblem::Node;
using RangeOfRegister = std::array<RangeId, isa::vector_count>;

class Reordering {
 public:
  /// `omitted` has the copies to leave out, by their places among the command's operations.
  Reordering(const isa::Command& command, const RegisterUse& use, link::OperationSet omitted = 0)
      : command_(command), use_(use) {
    RangeOfRegister current{};
    std::iota(current.begin(), current.end(), 0);
    for (int n = 0; n < isa::vector_count; ++n) ranges_.push_back({isa::VReg(n), set_of(isa::VReg(n))});
    for (const isa::Statement& statement : command.body) {
      if (precedes_operations(stage_of(statement.instruction))) ++first_operation_;
      if (const auto* store = std::get_if<isa::Store>(&statement.instruction)) add(*store, current);
      const auto* operation = std::get_if<isa::Operation>(&statement.instruction);
      if (operation == nullptr) continue;
      if ((omitted >> operation_count_++ & 1) != 0) {
        const RangeId source = current[operation->operands[2].number] =
            current[operation->operands[0].number];
        is_sound_ = is_sound_ && source >= isa::vector_count;
      } else {
        statements_.push_back(&statement);
        add(*operation, current);
      }
    }
    at_end_ = current;
    for (int n = 0; n < isa::vector_count; ++n) {
      if ((use.preserved & set_of(isa::VReg(n))) == 0) continue;
      ranges_[at_end_[n]].reaches_end = true;
      ranges_[at_end_[n]].allowed &= set_of(isa::VReg(n));
    }
    for (LiveRange& range : ranges_) {
      range.allowed &= (use.named & set_of(range.home)) != 0 ? set_of(range.home) : ~use.named;
      if (std::has_single_bit(range.allowed)) range.home = isa::VReg(std::countr_zero(range.allowed));
    }
  }

  /// Whether the operations still mean the same without the omitted copies.
  bool is_sound() const {
    link::IssueOrder in_order{std::vector<std::size_t>(operands_.size()),
                              std::vector<bool>(operands_.size())};
    std::iota(in_order.order.begin(), in_order.order.end(), 0);
    std::array<int, isa::vector_count> busy_until{};
    busy_until.fill(-2);
    return is_sound_ && std::ranges::all_of(ranges_, [&](const LiveRange& range) {
             if (!std::has_single_bit(range.allowed)) return range.allowed != 0;
             const Interval interval = interval_of(range, in_order);
             return std::exchange(busy_until[range.home.number], interval.end) < interval.start;
           });
  }

  /// The first order that can be coloured, if it takes fewer than `cycles`.
  std::optional<isa::Command> quicker_than(int cycles) const {
    const bool omits_copies = statements_.size() < operation_count_;
    for (const auto& [renaming, room] : attempts) {
      if (omits_copies && renaming != Renaming::All) break;
      const link::IssueOrder order = schedule(renaming, room);
      if (order.cycles >= cycles && room.has_gaps) break;
      if (order.cycles >= cycles) continue;
      if (const auto registers = recolour(order, renaming)) return rewritten(order, *registers);
    }
    return std::nullopt;
  }

 private:
  link::IssueOrder schedule(Renaming renaming, Room room) const {
    std::vector<isa::Operation> operations;
    operations.reserve(operands_.size());
    for (std::size_t n = 0; n < operands_.size(); ++n) {
      operations.push_back(with_operands(n, [&](RangeId id) {
        return is_free(id, renaming) ? isa::VReg(static_cast<int>(id)) : ranges_[id].home;
      }));
    }
    const link::PressureTest fits = [&](link::OperationSet issued) { return has_room(issued, room); };
    const bool is_short = renaming != Renaming::None && !has_room_in_any_order();
    return link::schedule(operations, use_.replaced, {}, is_short ? fits : nullptr);
  }

  /// A register for each range, with the operations in the schedule's order.
  std::optional<std::vector<isa::VReg>> recolour(const link::IssueOrder& schedule, Renaming renaming) const {
    ColouringProblem problem{.pairs = pairs_};
    std::vector<Interval> intervals;
    for (RangeId id = 0; id < ranges_.size(); ++id) {
      const LiveRange& range = ranges_[id];
      problem.allowed.push_back(is_free(id, renaming) ? range.allowed : set_of(range.home));
      problem.preferred.emplace_back(range.home);
      const Interval interval = interval_of(range, schedule);
      for (RangeId other = 0; other < id; ++other) {
        if (interval.overlaps(intervals[other]) && (is_free(id, renaming) || is_free(other, renaming))) {
          problem.edges.emplace_back(id, other);
        }
      }
      intervals.push_back(interval);
    }
    return colour(problem, dead_ends_for_renaming);
  }

  isa::Command rewritten(const link::IssueOrder& schedule, const std::vector<isa::VReg>& registers) const {
    isa::Command command = command_;
    const auto operations = command.body.begin() + first_operation_;
    command.body.erase(operations + schedule.order.size(), operations + operation_count_);
    for (std::size_t place = 0; place < schedule.order.size(); ++place) {
      const std::size_t n = schedule.order[place];
      isa::Operation renamed = with_operands(n, [&](RangeId id) { return registers[id]; });
      renamed.paired = schedule.paired[place];
      isa::Statement& statement = command.body[first_operation_ + place];
      statement = *statements_[n];
      statement.instruction = renamed;
      const isa::OperationInfo& row = info(renamed.opcode);
      for (isa::RegisterName& name : statement.names) {
        int k = 0;
        while (operation(n).operands[k] != name.target ||
               !(name.is_result ? isa::writes : isa::reads)(row.roles[k])) {
          ++k;
        }
        name.target = renamed.operands[k];
      }
    }
    const auto rename = [&](isa::VReg& v) { v = registers[at_end_[v.number]]; };
    for (isa::Statement& statement : command.body) {
      auto* store = std::get_if<isa::Store>(&statement.instruction);
      if (store == nullptr) continue;
      rename(store->source);
      if (store->predicate) rename(*store->predicate);
      for (isa::RegisterName& name : statement.names) rename(name.target);
    }
    return command;
  }

  /// The operation in place n reads at time 2n, and writes at 2n + 1.
  struct Interval {
    int start = -1;
    int end = -1;

    bool overlaps(const Interval& other) const { return start <= other.end && other.start <= end; }
  };

  void add(const isa::Operation& operation, RangeOfRegister& current) {
    const link::OperationSet self = link::OperationSet{1} << operands_.size();
    const isa::OperationInfo& row = info(operation.opcode);
    std::array<RangeId, 3>& operands = operands_.emplace_back();
    for (int n = 0; n < row.operand_count(); ++n) {
      if (reads(row.roles[n])) ranges_[operands[n] = current[operation.operands[n].number]].uses |= self;
    }
    for (int n = 0; n < row.operand_count(); ++n) {
      const bool is_updated = reads(row.roles[n]) && writes(row.roles[n]);
      if (is_updated && std::ranges::count(current, operands[n]) > 1) is_sound_ = false;
      if (row.roles[n] != isa::Role::Write) continue;
      operands[n] = current[operation.operands[n].number] = static_cast<RangeId>(ranges_.size());
      ranges_.push_back({.home = operation.operands[n], .definition = self});
    }
  }

  void add(const isa::Store& store, const RangeOfRegister& current) {
    for (isa::VRegSet read = isa::registers_read(store); read != 0; read &= read - 1) {
      ranges_[current[std::countr_zero(read)]].reaches_end = true;
    }
    if (store.predicate) ranges_[current[store.predicate->number]].allowed &= predicate_registers;
    if (is_scatter(store.distribution)) {
      ranges_[current[isa::scatter_register.number]].allowed &= set_of(isa::scatter_register);
    }
    if (store.distribution == isa::StoreDistribution::Intrlv) {
      const auto& [even, odd] =
          pairs_.emplace_back(current[store.source.number], current[store.source.next().number]);
      ranges_[even].allowed &= even_registers;
      ranges_[odd].allowed &= odd_registers;
    }
  }

  const isa::Operation& operation(std::size_t n) const {
    return std::get<isa::Operation>(statements_[n]->instruction);
  }

  isa::Operation with_operands(std::size_t n, const auto& register_of) const {
    isa::Operation result = operation(n);
    for (int k = 0; k < info(result.opcode).operand_count(); ++k) {
      result.operands[k] = register_of(operands_[n][k]);
    }
    return result;
  }

  bool is_free(RangeId id, Renaming renaming) const {
    const isa::VRegSet allowed = ranges_[id].allowed;
    if (renaming == Renaming::None || std::has_single_bit(allowed)) return false;
    return renaming == Renaming::All || (allowed | use_.named) == all_registers;
  }

  /// Whether the other registers can hold the ranges of which `is_live` is true.
  bool can_hold(isa::VRegSet reserved, int spare, const auto& is_live) const {
    const auto needed = std::ranges::count_if(
        ranges_, [&](const LiveRange& range) { return is_live(range) && (range.allowed & ~reserved) != 0; });
    return needed + spare <= isa::vector_count - std::popcount(reserved);
  }
  bool has_room(link::OperationSet issued, Room room) const {
    return can_hold(
        room.has_gaps ? use_.named : use_.named | use_.preserved, room.spare, [&](const LiveRange& range) {
          return (range.definition & ~issued) == 0 && (range.reaches_end || (range.uses & ~issued) != 0);
        });
  }
  bool has_room_in_any_order() const {
    return can_hold(use_.named, 0,
                    [](const LiveRange& range) { return range.reaches_end || range.uses != 0; });
  }

  Interval interval_of(const LiveRange& range, const link::IssueOrder& schedule) const {
    const int count = static_cast<int>(schedule.order.size());
    Interval interval;
    for (int place = 0; place < count; ++place) {
      const std::size_t n = schedule.order[place];
      if ((range.definition >> n & 1) != 0) interval.start = 2 * place + 1;
      if (((range.definition | range.uses) >> n & 1) == 0) continue;
      interval.end = 2 * place;
      // Even a result that nothing reads has its register to itself until its pair has issued.
      const isa::OperationInfo& row = info(operation(n).opcode);
      for (int k = 0; k < row.operand_count(); ++k) {
        if (!writes(row.roles[k]) || &ranges_[operands_[n][k]] != &range) continue;
        interval.end = 2 * (place + 1 < count && schedule.paired[place + 1] ? place + 1 : place) + 1;
      }
    }
    if (range.reaches_end) interval.end = 2 * count;
    return interval;
  }

  const isa::Command& command_;
  const RegisterUse& use_;
  std::size_t first_operation_ = 0;                ///< in the body
  std::size_t operation_count_ = 0;                ///< with the omitted copies
  std::vector<const isa::Statement*> statements_;  ///< of the other operations
  bool is_sound_ = true;
  std::vector<LiveRange> ranges_;
  std::vector<std::array<RangeId, 3>> operands_;  ///< of each operation
  std::vector<std::pair<RangeId, RangeId>> pairs_;
  RangeOfRegister at_end_{};
};

link::OperationSet omissible_copies(const isa::Command& command, const RegisterUse& use) {
  link::OperationSet copies = 0;
  int place = 0;
  for (const isa::Statement& statement : command.body) {
    const auto* operation = std::get_if<isa::Operation>(&statement.instruction);
    if (operation == nullptr) continue;
    const link::OperationSet with_it = copies | link::OperationSet{1} << place++;
    const bool is_copy =
        operation->opcode == isa::Opcode::Or && operation->operands[0] == operation->operands[1];
    const bool is_named =
        ((isa::registers_read(*operation) | isa::registers_written(*operation)) & use.named) != 0;
    if (is_copy && !is_named && Reordering(command, use, with_it).is_sound()) copies = with_it;
  }
  return copies;
}

}  // namespace

void reorder_operations(isa::KernelCommand& compiled, const RegisterUse& use) {
  const isa::Command& command = compiled.command;
  isa::VRegSet ever_replaced = 0;
  for (const isa::Statement& statement : command.body) {
    if (precedes_operations(stage_of(statement.instruction))) {
      ever_replaced |= registers_written(statement.instruction);
    }
  }
  const int as_written_at_best = isa::plan_issue(command, ever_replaced).cycles();

  std::optional<isa::Command> best;
  int cycles = isa::plan_issue(command, use.replaced).cycles();
  const auto consider = [&](link::OperationSet omitted) {
    std::optional<isa::Command> candidate = Reordering(command, use, omitted).quicker_than(cycles);
    if (!candidate || isa::plan_issue(*candidate, 0).cycles() > as_written_at_best) return;
    cycles = isa::plan_issue(*candidate, use.replaced).cycles();
    best = std::move(candidate);
  };
  if (const link::OperationSet copies = omissible_copies(command, use)) consider(copies);
  consider(0);
  if (!best) return;

  const auto is_operation = [](const isa::Statement& statement) {
    return stage_of(statement.instruction) == isa::Stage::Operate;
  };
  const auto first =
      compiled.pointers.begin() + (std::ranges::find_if(command.body, is_operation) - command.body.begin());
  compiled.pointers.erase(first, first + (std::ssize(command.body) - std::ssize(best->body)));
  compiled.command = std::move(*best);
}

}  // namespace vcop::kernelc
