// Candidates that put a command's operations in the order that the compiler's scheduler finds.
//
// The new order must be written back into the source. Each operation comes from a *site*: its own line, or
// the macro call or `.rept` block that made it. A site whose operations change is replaced by as many lines
// as it made, so every other line stays where it is. Operations do not cross an `.if`, because the order must
// hold for other arguments too.

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "base/words.hpp"
#include "isa/issue.hpp"
#include "isa/names.hpp"
#include "link/scheduler.hpp"
#include "profile/advice/candidates.hpp"
#include "profile/advice/source_line.hpp"

namespace vcop::profile {
namespace {

/// Lines of one file, as one macro call or include reads them.
struct Site {
  std::int32_t file = 0;
  std::int32_t first = 0;
  std::int32_t last = 0;
  std::int32_t expansion = -1;

  bool operator==(const Site&) const = default;
};

/// The ways in which an order can be written.
enum class Spelling : std::uint8_t {
  InsideMacro,   ///< edits the macro that makes all the operations, if there is one
  AtCalls,       ///< replaces every call that makes only operations
  RawRegisters,  ///< the same without `.reg` names, which a macro may move from call to call
};

class Reordering {
 public:
  Reordering(const base::Source& source, const isa::Command& command) : source_(source), command_(command) {
    for (const base::Span frame : call_stack(source, command.span)) mixed_.insert(frame.expansion);
    for (const isa::Statement& statement : command.body) {
      if (std::holds_alternative<isa::Operation>(statement.instruction)) {
        statements_.push_back(&statement);
        continue;
      }
      for (const base::Span frame : call_stack(source, statement.span)) mixed_.insert(frame.expansion);
    }

    std::vector<isa::Operation> operations;
    std::vector<int> stretches;
    for (std::size_t n = 0; n < statements_.size(); ++n) {
      operations.push_back(operation(n));
      stretches.push_back(n == 0 ? 0
                                 : stretches.back() + (branches_above(n) == branches_above(n - 1) ? 0 : 1));
    }
    const isa::VRegSet replaced = isa::replaced_every_iteration(command, command.initial_parameters());
    schedule_ = link::schedule(operations, replaced, stretches);

    isa::Command automatic;
    for (const std::size_t n : schedule_.order) automatic.body.push_back({operations[n]});
    isa::pair_automatically(automatic);
    was_marked_ = is_paired_by_hand();
    needs_marks_ = was_marked_ || isa::plan_issue(automatic, replaced).cycles() > schedule_.cycles;
  }

  /// The cycles of an iteration's operations, in the new order.
  int cycles() const { return schedule_.cycles; }

  /// Returns no edits if one line would need two texts, as when a file is included twice.
  std::vector<LineEdit> edits(Spelling spelling) const {
    std::vector<Site> sites;
    sites.reserve(statements_.size());
    for (std::size_t n = 0; n < statements_.size(); ++n) sites.push_back(site_of(n, spelling));

    std::optional<Change> change = Change{};
    for (std::size_t first = 0, end = 0; first < sites.size() && change; first = end) {
      const Site& site = sites[first];
      std::string text;
      bool differs = false;
      for (; end < sites.size() && sites[end] == site; ++end) {
        const bool has_mark = needs_marks_ && schedule_.paired[end];
        differs =
            differs || schedule_.order[end] != end || has_mark != (was_marked_ && operation(end).paired);
        text += (text.empty() ? "" : "\n") + line_for(schedule_.order[end], site, has_mark, spelling);
      }
      if (!differs) continue;
      Change rewritten{.edits = {{site.file, site.first, text}}};
      for (std::int32_t line = site.first + 1; line <= site.last; ++line) {
        rewritten.edits.push_back({site.file, line, ""});
      }
      change = combine(*change, rewritten);
    }
    return change ? change->edits : std::vector<LineEdit>{};
  }

 private:
  const isa::Operation& operation(std::size_t n) const {
    return std::get<isa::Operation>(statements_[n]->instruction);
  }

  /// The line at which a search upwards from `span` leaves the command.
  std::int32_t top_of(base::Span span) const {
    const std::vector<base::Span> head = call_stack(source_, command_.span);
    const auto same = std::ranges::find(head, span.expansion, &base::Span::expansion);
    if (same != head.end()) return same->line;
    const std::optional<SourceLine> macro =
        is_macro(span.expansion) ? line_above(source_, span, {".macro"}) : std::nullopt;
    return macro ? macro->number() : 0;
  }

  bool is_macro(std::int32_t expansion) const {
    return expansion >= 0 && !source_.expansions[expansion].macro.empty();
  }

  /// The nearest `.if`, `.else` or `.endif` above an operation, and above each include or call that leads to
  /// it.
  std::vector<std::pair<std::int32_t, std::int32_t>> branches_above(std::size_t n) const {
    std::vector<std::pair<std::int32_t, std::int32_t>> lines;
    for (const base::Span frame : call_stack(source_, statements_[n]->span)) {
      const auto line = line_above(source_, frame, {".if", ".else", ".endif"}, top_of(frame));
      if (line) lines.emplace_back(frame.file, line->number());
    }
    return lines;
  }

  Site site_of(std::size_t n, Spelling spelling) const {
    const auto makes_all = [&](std::int32_t expansion) {
      return std::ranges::all_of(statements_, [&](const isa::Statement* statement) {
        return std::ranges::count(call_stack(source_, statement->span), expansion, &base::Span::expansion) !=
               0;
      });
    };
    const std::vector<base::Span> stack = call_stack(source_, statements_[n]->span);
    for (std::size_t depth = 0;; ++depth) {
      if (const std::optional<Site> block = enclosing_rept(stack[depth])) return *block;
      const std::int32_t called = depth + 1 < stack.size() ? stack[depth + 1].expansion : -1;
      if (called < 0 || (is_macro(called) && !mixed_.contains(called) &&
                         !(spelling == Spelling::InsideMacro && makes_all(called)))) {
        return {stack[depth].file, stack[depth].line, stack[depth].line, stack[depth].expansion};
      }
    }
  }

  /// The outermost `.rept` block inside the command that holds a line.
  std::optional<Site> enclosing_rept(base::Span span) const {
    const std::int32_t top = top_of(span);
    if (top >= span.line) return std::nullopt;
    Site block{span.file, 0, 0, span.expansion};
    int depth = 0;
    for (block.last = top + 1; block.last <= source_.files[span.file].line_count(); ++block.last) {
      const SourceLine line(source_, span.file, block.last);
      if (line.starts_with(".rept") && depth++ == 0) block.first = block.last;
      if (line.starts_with(".endr")) depth = std::max(depth - 1, 0);
      if (depth == 0 && block.last >= span.line) break;
    }
    return block.last > span.line ? std::optional(block) : std::nullopt;
  }

  /// The line that stands for an operation at a site. One that stays in its macro keeps the macro's
  /// parameters.
  std::string line_for(std::size_t n, const Site& site, bool marks_pair, Spelling spelling) const {
    const isa::Statement& statement = *statements_[n];
    SourceLine line(source_, statement.span);
    const bool stays = statement.span.expansion == site.expansion && site.first == site.last &&
                       !enclosing_rept(statement.span);
    std::string_view code = stays || statement.expanded.empty() ? line.code() : statement.expanded;
    if (code.starts_with("||")) code = base::trimmed(code.substr(2));
    line.set_code((marks_pair ? "|| " : "") + std::string(code));
    for (const isa::RegisterName& named : statement.names) {
      if (spelling == Spelling::RawRegisters && !stays) {
        line.replace_word(named.name, isa::spelled(named.target));
      }
    }
    return SourceLine(source_, site.file, site.first).indent() +
           line.edit().text.substr(line.indent().size());
  }

  /// Whether `||` or `.nopair` has turned the assembler's own pairing off.
  bool is_paired_by_hand() const {
    isa::Command automatic = command_;
    isa::pair_automatically(automatic);
    return automatic != command_ || std::ranges::any_of(statements_, [&](const isa::Statement* statement) {
             return std::ranges::any_of(call_stack(source_, statement->span), [&](base::Span frame) {
               return SourceLine(source_, frame).code().starts_with("||");
             });
           });
  }

  const base::Source& source_;
  const isa::Command& command_;
  std::vector<const isa::Statement*> statements_;  ///< the operations, as written
  std::set<std::int32_t> mixed_;                   ///< the expansions that make more than operations
  link::IssueOrder schedule_;
  bool was_marked_ = false;   ///< whether the source says which operations pair
  bool needs_marks_ = false;  ///< whether the new order must
};

/// The cycles that operations take beyond what they would with both units always busy.
std::int64_t idle_cycles(const emu::Beats& beats) {
  return beats[emu::Cause::Ops] + beats[emu::Cause::Delay] - (beats.units[0] + beats.units[1]) / 2;
}

}  // namespace

void suggest_scheduling(const Statistics& statistics, Candidates& candidates) {
  Candidate candidate{{.actions = {"let the compiler order the operations"}, .schedules = true}, "schedule"};
  for (const emu::CommandStats& stats : statistics) {
    if (stats.command->origin) candidate.potential_gain += idle_cycles(stats.beats);
  }
  candidates.push_back(std::move(candidate));
}

void suggest_orders(const isa::Program& program, const Statistics& statistics, Candidates& candidates) {
  // The commands that one macro or `.rept` makes share their lines, and so gain together.
  std::map<std::pair<std::int32_t, std::int32_t>, std::int64_t> iterations_at;
  std::int64_t all_cycles = 0;
  for (const emu::CommandStats& stats : statistics) {
    iterations_at[{stats.command->span.file, stats.command->span.line}] +=
        static_cast<std::int64_t>(stats.iterations);
    all_cycles += stats.cycles();
  }

  for (const emu::CommandStats& stats : statistics) {
    const isa::Command& command = *stats.command;
    if (command.kind != isa::CommandKind::Comp || command.origin || stats.iterations == 0) continue;
    const emu::Beats& beats = stats.beats;
    const auto iterations = static_cast<std::int64_t>(stats.iterations);
    const double copies =
        ratio(std::exchange(iterations_at[{command.span.file, command.span.line}], 0), iterations);
    const auto in_all_copies = [&](std::int64_t cycles) {
      return static_cast<std::int64_t>(copies * static_cast<double>(cycles));
    };
    const std::int64_t spent = beats[emu::Cause::Ops] + beats[emu::Cause::Delay];
    if (in_all_copies(idle_cycles(beats)) * 200 < all_cycles) continue;

    const Reordering reordering(program.source, command);
    const std::int64_t needed = reordering.cycles() * iterations;
    Candidate candidate{{{fmt::format("reorder the operations of {} to fill {}", command_name(command),
                                      beats[emu::Cause::Delay] > 0 ? "delay slots" : "both units")}},
                        fmt::format("order {}:{}", command.span.file, command.span.line),
                        in_all_copies(spent - needed),
                        ExtraCheck::SameDataflow};
    for (const Spelling spelling : {Spelling::InsideMacro, Spelling::AtCalls, Spelling::RawRegisters}) {
      const std::vector<LineEdit> edits = reordering.edits(spelling);
      if (edits.empty() || std::exchange(candidate.change.edits, edits) == edits) continue;
      candidates.push_back(candidate);

      // A port that the operations have hidden until now would take the gain back.
      for (int port = 0; port < isa::port_count; ++port) {
        if (beats.reads[port] + beats.writes[port] <= needed) continue;
        for (const Change& move : moves_off(program, command, port)) {
          if (const auto both = combine(candidate.change, move)) {
            candidates.push_back({*both, candidate.subject, candidate.potential_gain, candidate.check});
          }
        }
      }
    }
  }
}

}  // namespace vcop::profile
