#include <algorithm>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "base/words.hpp"
#include "console/profile/table.hpp"
#include "console/profile/view.hpp"

namespace vcop::console {
namespace {

/// Where a line becomes several, the others stand below the first.
std::string describe_edit(Style style, const base::Source& source, const profile::LineEdit& edit) {
  const std::string place = fmt::format("{}:{}:", base::printable(source.files[edit.file].name()), edit.line);
  if (edit.text.empty()) return fmt::format("      {} (delete this line)\n", style.dim(place));
  std::string text;
  std::istringstream lines(edit.text);
  for (std::string line; std::getline(lines, line);) {
    std::ranges::replace(line, '\t', ' ');
    text += fmt::format("      {} {}\n",
                        text.empty() ? style.dim(place) : std::string(base::display_width(place), ' '),
                        base::printable(base::trimmed(line)));
  }
  return text;
}

/// A long list of actions gets a line for each.
std::string title_of(const profile::Change& change) {
  constexpr std::size_t longest = 72;
  const std::string title = fmt::format("{}", fmt::join(change.actions, ", and "));
  return base::printable_lines(
      title.size() <= longest ? title : fmt::format("{}", fmt::join(change.actions, ",\n    and ")));
}

std::string describe_piece(const ProfileView& view, const isa::Program& program,
                           const profile::Advice& advice) {
  const emu::Totals& before = view.profile.totals;
  const emu::Totals& after = advice.totals;
  std::string text =
      fmt::format("  {}: {} → {} cycles ({} fewer)\n", view.style.green(title_of(advice.change)),
                  base::grouped(before.cycles), base::grouped(after.cycles),
                  percent(before.cycles - after.cycles, before.cycles));
  if (after.dma > after.vcop && after.vcop < before.vcop) {
    text += fmt::format("      VCOP's {} become {}, and DMA is then the limit\n",
                        figure(before.vcop, "cycle"), base::grouped(after.vcop));
  }
  for (const profile::LineEdit& edit : advice.change.edits) {
    text += describe_edit(view.style, program.source, edit);
  }
  for (const auto& [argument, value] : advice.change.arguments) {
    text += fmt::format("      -D {}={}\n", base::printable(argument), value);
  }
  for (const profile::Padding& padding : advice.change.paddings) {
    const isa::Buffer& buffer = program[*program.find_buffer(padding.buffer)];
    if (buffer.is_local() || (!buffer.input && !buffer.output)) continue;
    text += fmt::format("      (the data of {} then has {} of padding)\n", base::printable(buffer.name),
                        figure(padding.new_columns - padding.columns, "column"));
  }
  for (const auto& [pointer, port] : advice.change.places) {
    text += fmt::format("      --place {}={}\n", base::printable(pointer), name(port));
  }
  return advice.change.schedules ? text + "      (leave out --no-schedule)\n" : text;
}

std::string describe_short_loop(const profile::ShortLoop& loop) {
  return fmt::format(
      "  {} is so short that overhead is {} of it: it runs {} at a time, and about {} would make that 10%\n",
      base::printable(profile::command_name(*loop.command->command)),
      percent(loop.command->overhead.cycles(), loop.command->cycles()), figure(loop.iterations, "iteration"),
      base::grouped(loop.iterations_needed));
}

std::string describe_misaligned(const profile::TransferProfile& transfer, const emu::DmaFigures& figures) {
  const std::int64_t wasted = transfer.burst_bytes - transfer.ddr_bytes;
  return fmt::format(
      "  {} wastes {} of its bursts, or {} of DDR: its rows average {} [{}]\n"
      "      make the rows longer, and start and end them on multiples of {} bytes\n",
      transfer.name, percent(wasted, transfer.burst_bytes),
      figure(static_cast<std::int64_t>(static_cast<double>(wasted) / figures.ddr_peak()), "cycle"),
      figure(transfer.bytes / transfer.rows, "byte"), name(base::Warning::DmaAlign), figures.burst_bytes);
}

}  // namespace

std::string describe_advice(const ProfileView& view, const profile::AdviceReport& report) {
  std::string text;
  for (const profile::Advice& advice : report.advice) text += describe_piece(view, *report.program, advice);
  if (text.empty() && report.tried > 0) {
    text = fmt::format("  no gain from the {} tried\n", figure(report.tried, "change"));
  }
  if (!report.can_rebuild) {
    text += "  this bytecode cannot be built again from the source in it; profile the source\n";
  }
  if (report.untried > 0) {
    text += fmt::format("  the run is too long to try {}; profile a smaller input\n",
                        figure(report.untried, "other change"));
  }
  for (const profile::ShortLoop& loop : short_loops(view.profile)) text += describe_short_loop(loop);
  for (const profile::TransferProfile& transfer : misaligned_transfers(view.profile)) {
    text += describe_misaligned(transfer, view.profile.settings.dma);
  }
  const std::string_view method =
      report.advice.empty()
          ? ""
          : " (each change was assembled and timed, and gives the same results on this input)";
  return fmt::format("{}{}\n{}", view.style.bold("Advice"), method, text.empty() ? "  none\n" : text);
}

}  // namespace vcop::console
