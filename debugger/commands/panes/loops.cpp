// The loop counters, and the generators that they drive.

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "debugger/commands/panes/parts.hpp"

namespace vcop::debugger {
namespace {

/// Where a generator points, from the base of each instruction that uses it, as far as the width allows.
StyledLine targets_of(const PaneContext& context, isa::AReg agen, int width) {
  const emu::CommandRun& run = context.view.run();
  const isa::Statement* present = context.view.position().statement();
  std::vector<const isa::Statement*> users;
  for (const isa::Statement& statement : run.command->body) {
    const auto operand = isa::memory_operand(statement.instruction);
    if (operand && operand->agen == agen) {
      users.insert(&statement == present ? users.begin() : users.end(), &statement);
    }
  }
  StyledLine line;
  std::set<isa::PReg> bases;
  for (const isa::Statement* user : users) {
    const isa::PReg base = isa::memory_operand(user->instruction)->base;
    if (!bases.insert(base).second) continue;
    const isa::Address address = isa::Base::decode(run.parameters.pair(base)).at(run.agens[agen.number]);
    const StyledLine target(context.program().describe(address, user->buffer),
                            user == present ? Tone::Strong : Tone::Plain);
    if (line.width() > 0 && line.width() + 2 + target.width() > width) return line.add(", …", Tone::Faint);
    line.add(line.width() > 0 ? ", " : "").add(target);
  }
  return line;
}

}  // namespace

Pane loops_pane(const PaneContext& context, Size size) {
  const emu::CommandRun& run = context.view.run();
  if (run.command == nullptr) return empty_pane("Loops", "No command has started.");
  const auto fraction = [&](int loop) {
    return fmt::format("{}/{}", run.counters[loop], run.parameters.trips(loop));
  };
  int widest = 0;
  int name_width = 0;
  for (int loop = 0; loop < isa::loop_count; ++loop) {
    name_width = std::clamp(static_cast<int>(counter_name(*run.command, loop).size()), name_width, 8);
    widest = std::max(widest, 2 * static_cast<int>(std::to_string(run.parameters.trips(loop)).size()) + 1);
  }

  Pane pane{"Loops"};
  if (run.command->runs > 1) {
    pane.remark = fmt::format("{} {}/{}", repeat_name(*run.command), run.repeat, run.command->runs);
  }
  for (int loop = 0; loop < std::min(isa::loop_count, size.height); ++loop) {
    const std::int64_t trips = run.parameters.trips(loop);
    StyledLine row(counter_name(*run.command, loop), trips == 1 ? Tone::Faint : Tone::Name);
    row.clip(name_width).pad(name_width + 1);
    row.add(right_aligned(fraction(loop), widest, trips == 1 ? Tone::Faint : Tone::Plain)).add(" ");
    const int room = std::min(size.width - row.width(), 40);
    if (trips > 1) row.add(progress_bar(run.done ? trips : run.counters[loop], trips, room));
    pane.lines.push_back(std::move(row));
  }
  return pane;
}

Pane generators_pane(const PaneContext& context, Size size) {
  const emu::CommandRun& run = context.view.run();
  Pane pane{"Generators"};
  if (run.command == nullptr) return pane;
  const isa::Statement* present = context.view.position().statement();
  const auto in_use = present != nullptr ? isa::memory_operand(present->instruction) : std::nullopt;

  // They go in two columns if there are too many for one.
  const auto is_agen = [](const isa::Statement& s) {
    return std::holds_alternative<isa::Agen>(s.instruction);
  };
  const int width =
      std::ranges::count_if(run.command->body, is_agen) > size.height ? size.width / 2 : size.width;
  StyledLines rows;
  int focus = 0;
  for (int n = 0; n < isa::agen_count; ++n) {
    const StyledLine targets = targets_of(context, isa::AReg(n), width - 3);
    if (targets.width() == 0) continue;
    if (in_use && in_use->agen == isa::AReg(n)) focus = static_cast<int>(rows.size());
    rows.push_back(StyledLine(fmt::format("A{} ", n), Tone::Name).add(targets));
  }
  for (std::size_t place = 0; place < run.command->body.size(); ++place) {
    const isa::Statement& statement = run.command->body[place];
    const auto operand = isa::memory_operand(statement.instruction);
    if (!operand || operand->agen) continue;
    if (&statement == present) focus = static_cast<int>(rows.size());
    const isa::Address address =
        isa::Base::decode(run.parameters.pair(operand->base)).at(run.pointers[place]);
    rows.push_back(
        StyledLine(isa::stage_of(statement.instruction) == isa::Stage::Store ? "COLLAT " : "EXP ", Tone::Name)
            .add(context.program().describe(address, statement.buffer)));
  }
  flow(pane, std::move(rows), size, 22, focus);
  return pane;
}

}  // namespace vcop::debugger
