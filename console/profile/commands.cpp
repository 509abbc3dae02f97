#include <cmath>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "base/words.hpp"
#include "console/profile/table.hpp"
#include "console/profile/view.hpp"
#include "isa/names.hpp"
#include "isa/table.hpp"

namespace vcop::console {
namespace {

using profile::ratio;

std::string command_rows(const ProfileView& view) {
  const std::int64_t total = view.profile.totals.vcop;
  Table table("<<>>>>>><<", {"Command", "Kind", "Runs", "Iterations", "Cycles", "Share", "Cycles/iter",
                             "Overhead", "Limit", "Engine"});
  for (const profile::CommandProfile& stats : view.profile.commands) {
    const auto iterations = static_cast<std::int64_t>(stats.iterations);
    const bool ran = stats.runs > 0;
    table.add({base::printable(profile::command_name(*stats.command)), std::string(name(stats.command->kind)),
               base::grouped(static_cast<std::int64_t>(stats.runs)), base::grouped(iterations),
               base::grouped(stats.cycles()), percent(stats.cycles(), total),
               fmt::format("{:.2f}", ratio(stats.beats.cycles, iterations)),
               base::grouped(stats.overhead.cycles()), std::string(ran ? stats.bottleneck() : "-"),
               std::string(ran ? name(stats.engine) : "-")});
  }
  return table.render(view.style) + fmt::format("VCOP is busy for {}, or {}.\n", figure(total, "cycle"),
                                                format_seconds(view.seconds(total)));
}

/// A part of the bar of causes.
struct Slice {
  std::string_view name;
  std::int64_t cycles;
  std::string_view glyph;
  std::string_view colour;
  std::string detail{};
};

Slice slice_of(const emu::CauseInfo& cause, std::int64_t cycles) {
  using enum emu::CauseInfo::Kind;
  switch (cause.kind) {
    case Delay: return {cause.name, cycles, "▚", "33"};
    case Load: return {cause.name, cycles, "▒", "36"};
    case Store: return {cause.name, cycles, "▓", "35"};
    case Conflict: return {cause.name, cycles, "╳", "31"};
    case Ops:
    case Issue: break;
  }
  return {cause.name, cycles, "█", "32"};
}

std::string cause_lines(const profile::CommandProfile& stats, Style style) {
  constexpr int bar_width = 60;
  const emu::Overhead& overhead = stats.overhead;
  std::vector<Slice> slices;
  for (const emu::CauseInfo& cause : emu::cause_table) {
    if (stats.beats[cause.id] > 0) slices.push_back(slice_of(cause, stats.beats[cause.id]));
  }
  slices.push_back({"overhead", overhead.cycles(), "░", "2",
                    fmt::format("  (decode {}, fetch {}, pipeline {})", base::grouped(overhead.decode),
                                base::grouped(overhead.fetch), base::grouped(overhead.pipeline))});
  std::string bar;
  std::string legend;
  std::int64_t so_far = 0;
  long drawn = 0;
  for (const Slice& slice : slices) {
    so_far += slice.cycles;
    std::string glyphs;
    for (; drawn < std::lround(bar_width * ratio(so_far, stats.cycles())); ++drawn) glyphs += slice.glyph;
    bar += style.paint(slice.colour, glyphs);
    legend += field_line(
        "", fmt::format("{} {:<15}{:>11}{:>8}{}", style.paint(slice.colour, slice.glyph), slice.name,
                        base::grouped(slice.cycles), percent(slice.cycles, stats.cycles()), slice.detail));
  }
  return field_line("causes", bar) + legend;
}

std::string port_lines(const emu::Beats& beats) {
  std::string text;
  for (int port = 0; port < isa::port_count; ++port) {
    text += field_line(port == 0 ? "ports" : "",
                       fmt::format("{:<6}{:>7} busy: {}, {}", name(static_cast<isa::Port>(port)),
                                   percent(beats.reads[port] + beats.writes[port], beats.cycles),
                                   figure(beats.reads[port], "read"), figure(beats.writes[port], "write")));
  }
  return text;
}

/// "VLDHU_NPT"; or for Kernel-C "pixel from", where that is the vector that it sets.
std::string load_name(const isa::Command& command, const isa::Statement& load) {
  if (!command.origin) return isa::mnemonic(load.instruction);
  const isa::VReg target = isa::lowest_in(isa::registers_written(load.instruction));
  return base::printable(isa::written_as(load, target, true)) + " from";
}

std::string load_lines(const profile::CommandProfile& stats) {
  std::string text;
  const std::size_t first = emu::first_load(*stats.command);
  for (std::size_t n = 0; n < stats.beats.loads.size(); ++n) {
    const auto [hits, misses] = stats.beats.loads[n];
    if (hits + misses == 0) continue;
    const isa::Statement& load = stats.command->body[first + n];
    text += field_line(
        text.empty() ? "hit rates" : "",
        fmt::format("{} of {} at line {}: {} {}", percent(hits, hits + misses), figure(hits + misses, "load"),
                    load.span.line, load_name(*stats.command, load),
                    load.buffer ? base::printable((*stats.program)[*load.buffer].name) : "(no buffer)"));
  }
  return text;
}

std::string command_details(const ProfileView& view, const profile::CommandProfile& stats) {
  const emu::Beats& beats = stats.beats;
  const auto file_and_line = [&](base::Span span) {
    return fmt::format("{}:{}", base::printable(stats.program->source.place(span).file), span.line);
  };
  std::string where = file_and_line(stats.command->span);
  const std::optional<isa::KernelOrigin>& origin = stats.command->origin;
  if (origin && origin->call.line != 0) where += ", called at " + file_and_line(origin->call);
  return fmt::format("\n{}  {}\n", view.style.bold(base::printable(profile::command_name(*stats.command))),
                     view.style.dim(where)) +
         cause_lines(stats, view.style) + port_lines(beats) + load_lines(stats) +
         field_line("units", fmt::format("first {} busy, second {}", percent(beats.units[0], beats.cycles),
                                         percent(beats.units[1], beats.cycles))) +
         field_line("bank conflicts", describe_bank_conflicts(beats));
}

std::string fallback_lines(const ProfileView& view) {
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const profile::CommandProfile& stats : view.profile.commands) {
    if (!stats.fallback.empty()) by_reason[stats.fallback].push_back(profile::command_name(*stats.command));
  }
  std::string text;
  for (const auto& [reason, commands] : by_reason) {
    const bool is_all = commands.size() == view.profile.commands.size();
    const std::string names = is_all ? "every command" : fmt::format("{}", fmt::join(commands, ", "));
    text += fmt::format("The reference engine ran {}: {}.\n", base::printable(names), reason);
  }
  return text;
}

std::string describe_figures(const profile::Profile& profile) {
  const emu::Settings& settings = profile.settings;
  const emu::DmaFigures& figures = settings.dma;
  std::array<std::vector<std::string>, 2> lines;
  for (std::size_t n = 0; n < emu::dma_figures.size(); ++n) {
    const emu::DmaFigureInfo& figure = emu::dma_figures[n];
    if (figures.dram != nullptr && figure.is_of_flat_ddr()) continue;
    if (figure.field == &emu::DmaFigures::cpu_copy && profile.totals.copies == 0) continue;
    lines[n < emu::dma_figures.size() / 2 ? 0 : 1].push_back(
        fmt::format("--{} {}", figure.name, figures.*figure.field));
  }
  if (settings.single_buffer) lines[1].emplace_back("--single-buffer");
  std::string text = field_line("DMA", fmt::to_string(fmt::join(lines[0], " "))) +
                     field_line("", fmt::to_string(fmt::join(lines[1], " ")));
  if (figures.dram == nullptr) return text;
  return text + field_line("DRAM", fmt::format("--dram {} --dram-channels {}, for a peak of {:.0f} MB/s",
                                               figures.dram->name, figures.dram_channels,
                                               figures.dram->peak() * figures.dram_channels));
}

std::string describe_assumptions(const ProfileView& view) {
  return view.style.bold("Assumptions") + " (cycle counts are an estimate, from TI's published rules)\n" +
         field_line("clock", fmt::format("{:g} MHz", view.clock_mhz())) +
         field_line("memory", "3 ports, each 1 access a cycle; a 32-byte buffer for each load") +
         field_line("operations", "2 units, in order; a delayed result is ready 1 cycle late") +
         describe_figures(view.profile) + (view.profile.settings.check ? field_line("checks", "on") : "");
}

std::string describe_commands(const ProfileView& view, Details details) {
  constexpr std::size_t few_commands = 6;
  constexpr double noticeable_share = 0.05;
  if (view.profile.commands.empty()) return "The program has no commands.\n";

  const std::int64_t total = view.profile.totals.vcop;
  std::string text = command_rows(view) + fallback_lines(view);
  std::int64_t left_out = 0;
  for (const profile::CommandProfile& stats : view.profile.commands) {
    if (stats.runs == 0) continue;
    if (details.of_every_command || view.profile.commands.size() <= few_commands ||
        ratio(stats.cycles(), total) >= noticeable_share) {
      text += command_details(view, stats);
      if (details.annotated_source) text += describe_annotated_source(view.style, stats);
    } else {
      ++left_out;
    }
  }
  if (left_out > 0) {
    text += fmt::format("\n--all adds the details of {} under 5%.\n", figure(left_out, "command"));
  }
  return text;
}

}  // namespace

std::string describe_profile(const ProfileView& view, Details details) {
  return describe_assumptions(view) + '\n' + describe_commands(view, details) +
         (view.profile.transfers.empty() ? "" : '\n' + describe_frame(view)) +
         (view.profile.core_count() == 1 ? "" : '\n' + describe_cores(view));
}

std::string describe_bank_conflicts(const emu::Beats& beats) {
  if (beats.parallel_scatters == 0) return "0.0% (no parallel scatters)";
  return fmt::format("{} of {}, for {}", percent(beats.bank_conflicts, beats.parallel_scatters),
                     figure(beats.parallel_scatters, "parallel scatter"),
                     figure(beats.bank_cycles, "extra cycle"));
}

}  // namespace vcop::console
