#include <algorithm>

#include <fmt/core.h>

#include "base/text.hpp"
#include "base/words.hpp"
#include "console/profile/table.hpp"
#include "console/profile/view.hpp"

namespace vcop::cli {
namespace {

std::string describe_edit(const Profile& profile, const profile::LineEdit& edit) {
  const base::Place place = profile.program().source.place({.file = edit.file, .line = edit.line});
  std::string text = edit.text.substr(std::min(edit.text.find_first_not_of(" \t"), edit.text.size()));
  std::ranges::replace(text, '\t', ' ');
  return fmt::format("      {} {}\n",
                     profile.style.dim(fmt::format("{}:{}:", base::printable(place.file), edit.line)),
                     text.empty() ? "(delete this line)" : base::printable(text));
}

/// A long list of changes gets a line for each.
std::string wrapped_title(std::string title) {
  constexpr std::size_t longest = 72;
  if (title.size() <= longest) return title;
  for (std::size_t at = 0; (at = title.find(", and ", at)) != std::string::npos;)
    title.replace(++at, 1, "\n    ");
  return title;
}

std::string describe_piece(const Profile& profile, const profile::Advice& advice) {
  const std::int64_t cycles = profile.run.totals().cycles;
  std::string text = fmt::format("  {}: {} → {} cycles ({} fewer)\n",
                                 profile.style.green(wrapped_title(base::printable(advice.change.title))),
                                 base::grouped(cycles), base::grouped(advice.cycles),
                                 percent(cycles - advice.cycles, cycles));
  for (const profile::LineEdit& edit : advice.change.edits) text += describe_edit(profile, edit);
  for (const auto& [argument, value] : advice.change.arguments) {
    text += fmt::format("      -D {}={}\n", base::printable(argument), value);
  }
  return text;
}

/// For commands that matter, and that spend more cycles on overhead than on their beats.
std::string describe_short_loops(const Profile& profile) {
  const std::int64_t total = profile.run.totals().vcop;
  std::string text;
  for (const emu::CommandStats& stats : profile.commands()) {
    const std::int64_t overhead = stats.overhead.cycles();
    if (overhead <= stats.beats.cycles || overhead * 10 < total) continue;
    const auto iterations = static_cast<std::int64_t>(stats.iterations / stats.runs);
    text += fmt::format(
        "  {} is so short that overhead is {} of it: it runs {} at a time, and about {} would make that "
        "10%\n",
        base::printable(profile::command_name(*stats.command)), percent(overhead, stats.cycles()),
        base::counted(iterations, "iteration", base::Digits::Grouped),
        base::grouped(9 * overhead * iterations / stats.beats.cycles));
  }
  return text;
}

/// `dma-align`, for transfers that waste a third of their bursts or more, and a twentieth of all bursts.
std::string describe_wasted_bursts(const Profile& profile) {
  constexpr base::Warning warning = base::Warning::DmaAlign;
  if (profile.settings().silenced.contains(warning)) return "";
  std::int64_t all_bursts = 0;
  for (const emu::TransferStats& stats : profile.transfers()) all_bursts += stats.burst_bytes;

  const emu::DmaFigures& figures = profile.settings().dma;
  std::string text;
  for (const emu::TransferStats& stats : profile.transfers()) {
    const std::int64_t wasted = stats.burst_bytes - stats.ddr_bytes;
    if (wasted == 0 || wasted * 3 < stats.burst_bytes || wasted * 20 < all_bursts ||
        stats.allowed.contains(warning)) {
      continue;
    }
    text += fmt::format(
        "  {} wastes {} of its bursts, or {} of DDR: its rows average {} [{}]\n"
        "      make the rows longer, and start and end them on multiples of {} bytes\n",
        profile.transfer_name(stats.span), percent(wasted, stats.burst_bytes),
        base::counted(wasted / figures.ddr_bytes, "cycle", base::Digits::Grouped),
        base::counted(stats.bytes / stats.rows, "byte", base::Digits::Grouped), name(warning),
        figures.burst_bytes);
  }
  return text;
}

}  // namespace

std::string describe_advice(const Profile& profile, const profile::Consultation& consultation) {
  std::string text;
  for (const profile::Advice& advice : consultation.advice) text += describe_piece(profile, advice);
  if (text.empty() && consultation.tried > 0) {
    text = fmt::format(
        "  no gain from the {} tried\n",
        base::counted(static_cast<std::int64_t>(consultation.tried), "change", base::Digits::Grouped));
  }
  if (consultation.untried > 0) {
    text += fmt::format("  the run is too long to try {}; profile a smaller input\n",
                        base::counted(static_cast<std::int64_t>(consultation.untried), "other change",
                                      base::Digits::Grouped));
  }
  text += describe_short_loops(profile) + describe_wasted_bursts(profile);
  const std::string_view method =
      consultation.advice.empty()
          ? ""
          : " (each change was assembled and timed, and gives the same results on this input)";
  return fmt::format("{}{}\n{}", profile.style.bold("Advice"), method, text.empty() ? "  none\n" : text);
}

}  // namespace vcop::cli
