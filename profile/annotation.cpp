#include "profile/annotation.hpp"

#include <algorithm>

#include "base/words.hpp"
#include "emu/timing/ports.hpp"
#include "isa/issue.hpp"

namespace vcop::profile {
namespace {

void add_issue_cycles(const isa::Command& command, const isa::Parameters& parameters,
                      std::vector<AnnotatedLine>& body) {
  int cycle = 0;
  for (const isa::IssueSlot& slot :
       plan_issue(command, replaced_every_iteration(command, parameters)).slots) {
    cycle += slot.stalls;
    body[slot.statement].stalls = slot.stalls;
    for (int unit = 0; unit < (slot.pair ? 2 : 1); ++unit) {
      body[slot.statement + unit].cycle = cycle;
      body[slot.statement + unit].unit = unit;
    }
    ++cycle;
  }
  if (command.kind == isa::CommandKind::Hist) body.back().cycle = cycle;
}

/// The accesses that an instruction makes in an iteration, on average. A store's are an estimate, since the
/// cycle model counts them only by port.
double mean_accesses(const CommandProfile& profile, const isa::Parameters& parameters, std::size_t place) {
  const isa::Instruction& instruction = profile.command->body[place].instruction;
  const emu::Beats& beats = profile.beats;
  if (std::holds_alternative<isa::Load>(instruction) ||
      std::holds_alternative<isa::ExpandLoad>(instruction)) {
    return ratio(beats.loads[place - emu::first_load(*profile.command)].misses,
                 static_cast<std::int64_t>(profile.iterations));
  }
  const auto* store = std::get_if<isa::Store>(&instruction);
  if (store == nullptr) return 1;
  double accesses = 1;
  if (store->distribution == isa::StoreDistribution::Sdda) accesses = isa::lane_count;
  if (store->distribution == isa::StoreDistribution::Pdda) {
    accesses += ratio(beats.bank_cycles, beats.parallel_scatters);
  }
  for (int loop = isa::first_loop_tested(store->when); loop < isa::loop_count; ++loop) {
    accesses /= static_cast<double>(parameters.trips(loop));
  }
  return accesses;
}

void add_ports(const CommandProfile& profile, const isa::Parameters& parameters,
               std::vector<AnnotatedLine>& body) {
  for (AnnotatedLine& line : body) {
    const std::optional<isa::MemoryOperand> operand = isa::memory_operand(line.statement->instruction);
    if (!operand) continue;
    const std::optional<isa::BufferId> buffer = line.statement->buffer;
    const isa::Base start =
        buffer ? (*profile.program)[*buffer].base() : isa::Base::decode(parameters.pair(operand->base));
    line.port = static_cast<isa::Port>(emu::port_at(start.address));
  }
  for (const emu::CauseInfo& cause : emu::cause_table) {
    std::vector<double> shares(body.size());
    double sum = 0;
    for (std::size_t n = 0; n < body.size(); ++n) {
      // The cycle model counts the access of a VHST as a load.
      const bool stores = std::holds_alternative<isa::Store>(body[n].statement->instruction);
      const bool is_innocent =
          cause.kind == (stores ? emu::CauseInfo::Kind::Load : emu::CauseInfo::Kind::Store);
      if (cause.port && body[n].port == cause.port && !is_innocent) {
        shares[n] = mean_accesses(profile, parameters, n);
      }
      sum += shares[n];
    }
    const double stalls = ratio(profile.beats[cause.id], static_cast<std::int64_t>(profile.iterations));
    for (std::size_t n = 0; sum > 0 && n < body.size(); ++n) body[n].stalls += stalls * shares[n] / sum;
  }
}

/// Adds the lines that lie between two of a command's own, such as comments and the loops of Kernel-C.
void add_lines_between(const base::Source& source, base::Span above, base::Span below,
                       std::vector<AnnotatedLine>& lines) {
  constexpr std::int32_t widest_gap = 16;
  if (above.file != below.file || below.line - above.line > widest_gap) return;
  for (base::Span span{above.file, above.line + 1}; span.line < below.line; ++span.line) {
    if (!base::trimmed(source.place(span).text).empty()) lines.push_back({span});
  }
}

}  // namespace

std::vector<AnnotatedLine> annotate(const CommandProfile& command) {
  const base::Source& source = command.program->source;
  const isa::Parameters parameters = command.command->initial_parameters();
  std::vector<AnnotatedLine> body;
  body.reserve(command.command->body.size());
  for (const isa::Statement& statement : command.command->body) {
    body.push_back({.span = statement.span, .statement = &statement});
  }
  add_issue_cycles(*command.command, parameters, body);
  add_ports(command, parameters, body);
  body.insert(body.begin(), {command.command->span});

  if (command.command->origin) {
    std::ranges::stable_sort(body, {}, [&](const AnnotatedLine& line) {
      std::vector<std::pair<std::int32_t, std::int32_t>> position;
      for (const base::Span frame : call_stack(source, line.span)) {
        position.emplace_back(frame.line, frame.column);
      }
      return position;
    });
  }

  std::vector<AnnotatedLine> lines;
  std::vector<base::Span> previous;
  for (AnnotatedLine& line : body) {
    const std::vector<base::Span> stack = call_stack(source, line.span);
    // The two stacks share their calls down to `depth`, and have lines of the same text there.
    std::size_t depth = 0;
    while (depth + 1 < std::min(stack.size(), previous.size()) &&
           stack[depth + 1].expansion == previous[depth + 1].expansion) {
      ++depth;
    }
    if (depth == 0 && !previous.empty()) add_lines_between(source, previous.front(), stack.front(), lines);
    for (; depth + 1 < stack.size(); ++depth) lines.push_back({stack[depth], static_cast<int>(depth)});
    line.depth = static_cast<int>(depth);
    lines.push_back(line);
    previous = stack;
  }
  return lines;
}

}  // namespace vcop::profile
