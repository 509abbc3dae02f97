#include <algorithm>

#include <fmt/format.h>

#include "base/words.hpp"
#include "debugger/commands/panes/parts.hpp"

namespace vcop::debugger {
namespace {

constexpr int heading_width = 8;

StyledLine heading(std::string_view text) { return StyledLine(text, Tone::Name).add(" ").pad(heading_width); }

std::int64_t percent(std::int64_t part, std::int64_t whole) {
  return whole == 0 ? 0 : (100 * part + whole / 2) / whole;
}

StyledLine beat_row(const emu::Pipeline& pipeline) {
  StyledLine row = heading("beat");
  if (pipeline.beat_count() == 0) return row.add("none has ended yet", Tone::Faint);
  row.add(base::counted(pipeline.last_beat().cycles, "cycle"));
  return row.add(fmt::format(", {:.2f} on average",
                             static_cast<double>(pipeline.totals().cycles) / pipeline.beat_count()),
                 Tone::Faint);
}

StyledLine stall_row(const emu::Pipeline& pipeline) {
  const emu::Beat& beat = pipeline.last_beat();
  const int delay = pipeline.operations().delay;
  StyledLine row = heading("stall");
  if (beat.stall > 0) row.add(fmt::format("{} on {}", beat.stall, name(beat.reason)), Tone::Warning);
  if (delay > 0) {
    row.add(fmt::format("{}{} on delay slots", beat.stall > 0 ? ", " : "", delay), Tone::Warning);
  }
  return beat.stall == 0 && delay == 0 ? row.add("none", Tone::Faint) : row;
}

/// The last beat, a letter for each cycle, and the port's load over the whole command.
StyledLine port_row(const emu::Pipeline& pipeline, int port) {
  constexpr int most_cycles = 16;
  const emu::Beat& beat = pipeline.last_beat();
  const emu::Beats totals = pipeline.totals();
  StyledLine cycles;
  cycles.repeat(U'R', beat.reads[port], Tone::Read).repeat(U'W', beat.writes[port], Tone::Written);
  cycles.repeat(U'·', beat.cycles - cycles.width(), Tone::Faint).clip(most_cycles).pad(4);
  return heading(name(static_cast<isa::Port>(port)))
      .add(cycles)
      .add(fmt::format(" {:3}% busy", percent(totals.reads[port] + totals.writes[port], totals.cycles)),
           Tone::Faint);
}

StyledLine store_row(const emu::StoreQueue& stores) {
  std::vector<std::string> waiting;
  int coming = 0;
  for (int port = 0; port < isa::port_count; ++port) {
    coming += stores.made[port] + stores.operating[port];
    if (stores.buffered[port] == 0) continue;
    waiting.push_back(fmt::format("{} for {}", stores.buffered[port], name(static_cast<isa::Port>(port))));
  }
  StyledLine row = heading("stores");
  row.add(waiting.empty() ? "buffer empty" : base::listed(waiting),
          waiting.empty() ? Tone::Faint : Tone::Plain);
  return coming == 0 ? row : row.add(fmt::format(", {} on the way", coming), Tone::Faint);
}

void add_load_rows(StyledLines& rows, const PaneContext& context, const emu::AccessTimer& timer,
                   bool with_rates) {
  const isa::Command& command = *context.view.state().run().command;
  const emu::Beats totals = timer.pipeline().totals();
  for (std::size_t place = 0; place < command.body.size(); ++place) {
    const isa::Statement& statement = command.body[place];
    const auto* load = std::get_if<isa::Load>(&statement.instruction);
    if (load == nullptr && !std::holds_alternative<isa::ExpandLoad>(statement.instruction)) continue;
    const emu::LoadBuffer& buffer = timer.load_buffer(place);
    const emu::LoadCounts& counts = totals.loads[place - emu::first_load(command)];
    StyledLine& row = rows.emplace_back(
        heading(fmt::format("load V{}", (load != nullptr ? load->target : isa::table_register).number)));
    if (!buffer.filled) {
      row.add("empty", Tone::Faint);
      continue;
    }
    const auto owner = statement.buffer ? statement.buffer : context.program().buffer_at(buffer.first);
    const isa::Address last = buffer.first + isa::line_bytes - 1;
    row.add(buffer.hit ? "hit " : "miss", buffer.hit ? Tone::Good : Tone::Warning)
        .add(fmt::format(
            " {}..{}", context.program().describe(buffer.first, owner),
            owner ? std::to_string(last - context.program()[*owner].address) : fmt::format("{:#x}", last)));
    if (with_rates) {
      row.add(fmt::format(", {}% hit", percent(counts.hits, counts.hits + counts.misses)), Tone::Faint);
    }
  }
}

}  // namespace

Pane pipeline_pane(const PaneContext& context, Size size) {
  const State& state = context.view.state();
  if (!state.timed()) {
    return empty_pane("Pipeline", "--no-timing turned the cycle model off.");
  }
  StyledLines rows{heading("cycle").add(std::to_string(context.view.cycles()), Tone::Strong)};
  const std::optional<emu::AccessTimer>& timer = state.timer();
  if (state.running() && timer) {
    rows.push_back(beat_row(timer->pipeline()));
    rows.push_back(stall_row(timer->pipeline()));
    for (int port = 0; port < isa::port_count; ++port) rows.push_back(port_row(timer->pipeline(), port));
    rows.push_back(store_row(timer->pipeline().stores()));
    StyledLines whole = rows;
    add_load_rows(whole, context, *timer, true);
    // Two columns leave no room for the hit rates.
    add_load_rows(rows, context, *timer, std::ssize(whole) <= size.height || size.width >= 90);
  } else {
    rows.emplace_back("It is empty between commands.", Tone::Faint);
  }
  Pane pane{"Pipeline"};
  flow(pane, std::move(rows), size, 36);
  return pane;
}

}  // namespace vcop::debugger
