#include <algorithm>

#include <fmt/core.h>

#include "base/words.hpp"
#include "debugger/commands/panes/parts.hpp"

namespace vcop::debugger {
namespace {

constexpr int heading_width = 8;

Line heading(std::string_view text) { return Line(text, Tone::Name).add(" ").pad(heading_width); }

std::int64_t percent(std::int64_t part, std::int64_t whole) {
  return whole == 0 ? 0 : (100 * part + whole / 2) / whole;
}

Line beat_row(const emu::Pipeline& pipeline) {
  Line row = heading("beat");
  if (pipeline.beat_count() == 0) return row.add("none has ended yet", Tone::Faint);
  row.add(base::counted(pipeline.last_beat().cycles, "cycle"));
  return row.add(fmt::format(", {:.2f} on average",
                             static_cast<double>(pipeline.totals().cycles) / pipeline.beat_count()),
                 Tone::Faint);
}

Line stall_row(const emu::Pipeline& pipeline) {
  const emu::Beat& beat = pipeline.last_beat();
  const int delay = pipeline.operations().delay;
  Line row = heading("stall");
  if (beat.stall > 0) row.add(fmt::format("{} on {}", beat.stall, name(beat.reason)), Tone::Warning);
  if (delay > 0) {
    row.add(fmt::format("{}{} on delay slots", beat.stall > 0 ? ", " : "", delay), Tone::Warning);
  }
  return beat.stall == 0 && delay == 0 ? row.add("none", Tone::Faint) : row;
}

/// The last beat, a letter for each cycle, and the port's load over the whole command.
Line port_row(const emu::Pipeline& pipeline, int port) {
  constexpr int most_cycles = 16;
  const emu::Beat& beat = pipeline.last_beat();
  const emu::Beats totals = pipeline.totals();
  Line cycles;
  cycles.repeat(U'R', beat.reads[port], Tone::Read).repeat(U'W', beat.writes[port], Tone::Written);
  cycles.repeat(U'·', beat.cycles - cycles.width(), Tone::Faint).clip(most_cycles).pad(4);
  return heading(name(static_cast<isa::Port>(port)))
      .add(cycles)
      .add(fmt::format(" {:3}% busy", percent(totals.reads[port] + totals.writes[port], totals.cycles)),
           Tone::Faint);
}

Line store_row(const emu::StoreQueue& stores) {
  std::vector<std::string> waiting;
  int coming = 0;
  for (int port = 0; port < isa::port_count; ++port) {
    coming += stores.made[port] + stores.operating[port];
    if (stores.buffered[port] == 0) continue;
    waiting.push_back(fmt::format("{} for {}", stores.buffered[port], name(static_cast<isa::Port>(port))));
  }
  Line row = heading("stores");
  row.add(waiting.empty() ? "buffer empty" : base::listed(waiting),
          waiting.empty() ? Tone::Faint : Tone::Plain);
  return coming == 0 ? row : row.add(fmt::format(", {} on the way", coming), Tone::Faint);
}

void add_load_rows(Lines& rows, const Sight& sight, const emu::Timer& timer, bool with_rates) {
  const isa::Command& command = *sight.scene.state().run().command;
  const emu::Beats totals = timer.pipeline().totals();
  for (std::size_t place = 0; place < command.body.size(); ++place) {
    const isa::Statement& statement = command.body[place];
    const auto* load = std::get_if<isa::Load>(&statement.instruction);
    if (load == nullptr && !std::holds_alternative<isa::ExpandLoad>(statement.instruction)) continue;
    const emu::LoadBuffer& buffer = timer.load_buffer(place);
    const emu::LoadCounts& counts = totals.loads[place - emu::first_load(command)];
    Line& row = rows.emplace_back(
        heading(fmt::format("load V{}", (load != nullptr ? load->target : isa::table_register).number)));
    if (!buffer.filled) {
      row.add("empty", Tone::Faint);
      continue;
    }
    const auto owner = statement.buffer ? statement.buffer : sight.program().buffer_at(buffer.first);
    const isa::Address last = buffer.first + isa::line_bytes - 1;
    row.add(buffer.hit ? "hit " : "miss", buffer.hit ? Tone::Good : Tone::Warning)
        .add(fmt::format(
            " {}..{}", sight.program().describe(buffer.first, owner),
            owner ? std::to_string(last - sight.program()[*owner].address) : fmt::format("{:#x}", last)));
    if (with_rates) {
      row.add(fmt::format(", {}% hit", percent(counts.hits, counts.hits + counts.misses)), Tone::Faint);
    }
  }
}

}  // namespace

Pane pipeline_pane(const Sight& sight, Size size) {
  const State& state = sight.scene.state();
  if (!state.sequencer().system().settings.timing) {
    return empty_pane("Pipeline", "--no-timing turned the cycle model off.");
  }
  Lines rows{heading("cycle").add(std::to_string(sight.scene.cycles()), Tone::Strong)};
  const std::optional<emu::Timer>& timer = state.sequencer().core().timer();
  if (state.running() && timer) {
    rows.push_back(beat_row(timer->pipeline()));
    rows.push_back(stall_row(timer->pipeline()));
    for (int port = 0; port < isa::port_count; ++port) rows.push_back(port_row(timer->pipeline(), port));
    rows.push_back(store_row(timer->pipeline().stores()));
    Lines whole = rows;
    add_load_rows(whole, sight, *timer, true);
    // Two columns leave no room for the hit rates.
    add_load_rows(rows, sight, *timer, std::ssize(whole) <= size.height || size.width >= 90);
  } else {
    rows.emplace_back("It is empty between commands.", Tone::Faint);
  }
  Pane pane{"Pipeline"};
  flow(pane, std::move(rows), size, 36);
  return pane;
}

}  // namespace vcop::debugger
