#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "isa/issue.hpp"
#include "profile/advice/candidates.hpp"
#include "profile/advice/source_line.hpp"

namespace vcop::profile {
namespace {

/// Indices into a command's operations, in the order in which they are to issue.
using Order = std::vector<std::size_t>;

/// Looks for a quicker order of one command's operations.
class Reordering {
 public:
  Reordering(const base::Source& source, const isa::Command& command)
      : source_(source), replaced_(isa::replaced_every_iteration(command, command.initial_parameters())) {
    for (const isa::Statement& statement : command.body) {
      if (std::holds_alternative<isa::Operation>(statement.instruction)) operations_.push_back(&statement);
    }
    for (std::size_t n = 0; n < operations_.size(); ++n) {
      stretches_.push_back(n == 0 ? 0 : stretches_.back() + (are_neighbours(n - 1, n) ? 0 : 1));
    }
  }

  /// Moves one operation, or two together, for as long as some move saves a cycle.
  Order best() const {
    Order order = as_written();
    while (improve(order)) {
    }
    return order;
  }

  int cycles(const Order& order) const { return isa::plan_issue(arranged(order), replaced_).cycles(); }

  std::vector<LineEdit> edits(const Order& order) const {
    const bool by_hand = is_paired_by_hand();
    const isa::Command command = arranged(order);
    std::vector<LineEdit> edits;
    for (std::size_t n = 0; n < order.size(); ++n) {
      SourceLine line(source_, operations_[order[n]]->span);
      const bool marked = line.code().starts_with("||");
      const bool to_mark = by_hand && std::get<isa::Operation>(command.body[n].instruction).paired;
      if (order[n] == n && marked == to_mark) continue;
      if (marked != to_mark) {
        line.set_code(to_mark ? "|| " + line.code()
                              : line.code().substr(line.code().find_first_not_of("| \t")));
      }
      edits.push_back({operations_[n]->span.file, operations_[n]->span.line, line.edit().text});
    }
    return edits;
  }

 private:
  Order as_written() const {
    Order order(operations_.size());
    std::iota(order.begin(), order.end(), 0);
    return order;
  }

  /// The operations alone, paired as the assembler would pair them.
  isa::Command arranged(const Order& order) const {
    isa::Command command;
    command.body.reserve(order.size());
    for (const std::size_t n : order) command.body.push_back({operations_[n]->instruction});
    isa::pair_automatically(command);
    return command;
  }

  bool is_paired_by_hand() const {
    const isa::Command automatic = arranged(as_written());
    for (std::size_t n = 0; n < operations_.size(); ++n) {
      if (automatic.body[n].instruction != operations_[n]->instruction) return true;
      if (SourceLine(source_, operations_[n]->span).code().starts_with("||")) return true;
    }
    return false;
  }

  /// Whether two operations have lines of their own, with nothing but comments between them.
  bool are_neighbours(std::size_t first, std::size_t second) const {
    const base::Span from = operations_[first]->span;
    const base::Span to = operations_[second]->span;
    const auto on_either_line = [&](const isa::Statement* other) {
      return other->span.file == from.file && (other->span.line == from.line || other->span.line == to.line);
    };
    if (from.file != to.file || from.line >= to.line) return false;
    if (std::ranges::count_if(operations_, on_either_line) != 2) return false;
    for (std::int32_t line = from.line + 1; line < to.line; ++line) {
      if (!SourceLine(source_, from.file, line).code().empty()) return false;
    }
    return true;
  }

  bool can_swap(std::size_t first, std::size_t second) const {
    const isa::Instruction& a = operations_[first]->instruction;
    const isa::Instruction& b = operations_[second]->instruction;
    const bool independent =
        (isa::registers_written(a) & (isa::registers_read(b) | isa::registers_written(b))) == 0 &&
        (isa::registers_read(a) & isa::registers_written(b)) == 0;
    return independent && stretches_[first] == stretches_[second];
  }

  /// Whether the operations at [first, middle) can follow those at [middle, last).
  bool can_rotate(const Order& order, std::size_t first, std::size_t middle, std::size_t last) const {
    for (std::size_t i = first; i < middle; ++i) {
      for (std::size_t j = middle; j < last; ++j) {
        if (!can_swap(order[i], order[j])) return false;
      }
    }
    return true;
  }

  bool improve(Order& order) const {
    constexpr std::size_t most_moved = 2;
    const Order start = order;
    int fewest = cycles(start);
    for (std::size_t length = 2; length <= start.size(); ++length) {
      for (std::size_t first = 0, last = length; last <= start.size(); ++first, ++last) {
        for (std::size_t middle = first + 1; middle < last; ++middle) {
          if (std::min(middle - first, last - middle) > most_moved) continue;
          if (!can_rotate(start, first, middle, last)) continue;
          Order moved = start;
          std::rotate(moved.begin() + first, moved.begin() + middle, moved.begin() + last);
          if (const int taken = cycles(moved); taken < fewest) {
            fewest = taken;
            order = std::move(moved);
          }
        }
      }
    }
    return order != start;
  }

  const base::Source& source_;
  isa::VRegSet replaced_;
  std::vector<const isa::Statement*> operations_;
  std::vector<int> stretches_;  ///< for each operation: equal where their lines can change places
};

}  // namespace

void suggest_orders(const isa::Program& program, const Statistics& statistics, Candidates& candidates) {
  std::int64_t all_cycles = 0;
  for (const emu::CommandStats& stats : statistics) all_cycles += stats.cycles();

  for (const emu::CommandStats& stats : statistics) {
    const isa::Command& command = *stats.command;
    const emu::Beats& beats = stats.beats;
    const std::int64_t spent = beats[emu::Cause::Ops] + beats[emu::Cause::Delay];
    const std::int64_t idle = spent - (beats.units[0] + beats.units[1]) / 2;
    if (command.kind != isa::CommandKind::Comp || idle * 200 < all_cycles) continue;

    const Reordering reordering(program.source, command);
    const Order order = reordering.best();
    const std::int64_t needed = reordering.cycles(order) * static_cast<std::int64_t>(stats.iterations);
    const std::string title = fmt::format("reorder the operations of {} to fill {}", command_name(command),
                                          beats[emu::Cause::Delay] > 0 ? "delay slots" : "both units");
    const Candidate candidate{
        {{title}, reordering.edits(order)}, "order " + command_name(command), spent - needed};
    candidates.push_back(candidate);

    // A port that the operations have hidden until now would take the gain back.
    for (int port = 0; port < isa::port_count; ++port) {
      if (beats.reads[port] + beats.writes[port] <= needed) continue;
      for (const Change& move : moves_off(program, command, port)) {
        if (const auto both = combine(candidate.change, move))
          candidates.push_back({*both, candidate.subject, candidate.potential_gain});
      }
    }
  }
}

}  // namespace vcop::profile
