#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "base/text.hpp"
#include "base/words.hpp"
#include "console/profile/table.hpp"
#include "console/profile/view.hpp"
#include "isa/table.hpp"

namespace vcop::cli {
namespace {

/// The resource that is busy for the most cycles, by the name of the cause that it is charged as.
std::string limit_of(const emu::CommandStats& stats) {
  using enum emu::Cause;
  const emu::Beats& beats = stats.beats;
  if (stats.overhead.cycles() > beats.cycles) return "overhead";
  std::string limit = beats[Issue] > 0 ? "issue" : beats[Delay] > 0 ? "ops + delay" : "ops";
  std::int64_t most = beats[Ops] + beats[Delay] + beats[Issue];
  for (int port = 0; port < isa::port_count; ++port) {
    const std::int64_t busy = beats.reads[port] + beats.writes[port];
    if (busy <= most) continue;
    most = busy;
    const std::array causes{emu::port_cause(port, true, true), emu::port_cause(port, false, true),
                            emu::port_cause(port, true, false)};
    limit = name(*std::ranges::max_element(causes, {}, [&](emu::Cause cause) { return beats[cause]; }));
  }
  return limit;
}

std::string command_rows(const Profile& profile) {
  const std::int64_t total = profile.run.totals().vcop;
  Table table("<<>>>>>><<", {"Command", "Kind", "Runs", "Iterations", "Cycles", "Share", "Cycles/iter",
                             "Overhead", "Limit", "Engine"});
  for (const emu::CommandStats& stats : profile.commands()) {
    const auto iterations = static_cast<std::int64_t>(stats.iterations);
    const bool ran = stats.runs > 0;
    table.add({base::printable(profile::command_name(*stats.command)), std::string(name(stats.command->kind)),
               base::grouped(static_cast<std::int64_t>(stats.runs)), base::grouped(iterations),
               base::grouped(stats.cycles()), percent(stats.cycles(), total),
               fmt::format("{:.2f}", ratio(stats.beats.cycles, iterations)),
               base::grouped(stats.overhead.cycles()), ran ? limit_of(stats) : "-",
               std::string(ran ? name(stats.engine) : "-")});
  }
  return table.render(profile.style) + fmt::format("VCOP is busy for {}, or {}.\n",
                                                   base::counted(total, "cycle", base::Digits::Grouped),
                                                   format_seconds(profile.seconds(total)));
}

/// A part of the bar of causes.
struct Slice {
  std::string_view name;
  std::int64_t cycles;
  std::string_view glyph;
  std::string_view colour;
};

std::vector<Slice> slices_of(const emu::CommandStats& stats) {
  // By kind of cause: ops, delay and issue, and then a port that loads, stores or does both.
  constexpr std::array<std::string_view, 6> glyphs{"█", "▚", "█", "▒", "▓", "╳"};
  constexpr std::array<std::string_view, 6> colours{"32", "33", "32", "36", "35", "31"};
  constexpr int first_port_cause = static_cast<int>(emu::Cause::LoadWbuf);
  std::vector<Slice> slices;
  for (int n = 0; n < emu::cause_count; ++n) {
    const int kind = n < first_port_cause ? n : first_port_cause + (n - first_port_cause) / isa::port_count;
    const std::int64_t cycles = stats.beats.causes[n];
    if (cycles > 0) slices.push_back({name(static_cast<emu::Cause>(n)), cycles, glyphs[kind], colours[kind]});
  }
  slices.push_back({"overhead", stats.overhead.cycles(), "░", "2"});
  return slices;
}

std::string cause_lines(const emu::CommandStats& stats, Style style) {
  constexpr int bar_width = 60;
  const emu::Overhead& overhead = stats.overhead;
  std::string bar;
  std::string legend;
  std::int64_t so_far = 0;
  long drawn = 0;
  for (const Slice& slice : slices_of(stats)) {
    so_far += slice.cycles;
    std::string glyphs;
    for (; drawn < std::lround(bar_width * ratio(so_far, stats.cycles())); ++drawn) glyphs += slice.glyph;
    bar += style.paint(slice.colour, glyphs);
    std::string entry =
        fmt::format("{} {:<15}{:>11}{:>8}", style.paint(slice.colour, slice.glyph), slice.name,
                    base::grouped(slice.cycles), percent(slice.cycles, stats.cycles()));
    if (slice.name == "overhead") {
      entry += fmt::format("  (decode {}, fetch {}, pipeline {})", base::grouped(overhead.decode),
                           base::grouped(overhead.fetch), base::grouped(overhead.pipeline));
    }
    legend += field_line("", entry);
  }
  return field_line("causes", bar) + legend;
}

std::string port_lines(const emu::Beats& beats) {
  std::string text;
  for (int port = 0; port < isa::port_count; ++port) {
    text += field_line(port == 0 ? "ports" : "",
                       fmt::format("{:<6}{:>7} busy: {}, {}", name(static_cast<isa::Port>(port)),
                                   percent(beats.reads[port] + beats.writes[port], beats.cycles),
                                   base::counted(beats.reads[port], "read", base::Digits::Grouped),
                                   base::counted(beats.writes[port], "write", base::Digits::Grouped)));
  }
  return text;
}

std::string load_lines(const isa::Program& program, const emu::CommandStats& stats) {
  std::string text;
  const std::size_t first = emu::first_load(*stats.command);
  for (std::size_t n = 0; n < stats.beats.loads.size(); ++n) {
    const auto [hits, misses] = stats.beats.loads[n];
    if (hits + misses == 0) continue;
    const isa::Statement& load = stats.command->body[first + n];
    text +=
        field_line(text.empty() ? "hit rates" : "",
                   fmt::format("{} of {} at line {}: {} {}", percent(hits, hits + misses),
                               base::counted(hits + misses, "load", base::Digits::Grouped), load.span.line,
                               isa::mnemonic(load.instruction),
                               load.buffer ? base::printable(program[*load.buffer].name) : "(no buffer)"));
  }
  return text;
}

std::string command_details(const Profile& profile, const emu::CommandStats& stats) {
  const emu::Beats& beats = stats.beats;
  const base::Place place = profile.program().source.place(stats.command->span);
  return fmt::format("\n{}  {}\n", profile.style.bold(base::printable(profile::command_name(*stats.command))),
                     profile.style.dim(fmt::format("{}:{}", base::printable(place.file), place.line))) +
         cause_lines(stats, profile.style) + port_lines(beats) + load_lines(profile.program(), stats) +
         field_line("units", fmt::format("first {} busy, second {}", percent(beats.units[0], beats.cycles),
                                         percent(beats.units[1], beats.cycles))) +
         field_line("bank conflicts", describe_bank_conflicts(beats));
}

std::string fallback_lines(const Profile& profile) {
  std::map<std::string, std::vector<const isa::Command*>> by_reason;
  for (const emu::CommandStats& stats : profile.commands()) {
    if (!stats.fallback.empty()) by_reason[stats.fallback].push_back(stats.command);
  }
  std::string text;
  for (const auto& [reason, commands] : by_reason) {
    std::string names;
    for (const isa::Command* command : commands) {
      names += (names.empty() ? "" : ", ") + profile::command_name(*command);
    }
    if (commands.size() == profile.commands().size()) names = "every command";
    text += fmt::format("The reference engine ran {}: {}.\n", base::printable(names), reason);
  }
  return text;
}

}  // namespace

std::string describe_assumptions(const Profile& profile) {
  std::array<std::string, 2> figures;
  for (std::size_t n = 0; n < emu::dma_figures.size(); ++n) {
    const emu::DmaFigureInfo& figure = emu::dma_figures[n];
    std::string& line = figures[2 * n / emu::dma_figures.size()];
    line +=
        fmt::format("{}--{} {}", line.empty() ? "" : " ", figure.name, profile.settings().dma.*figure.field);
  }
  if (profile.settings().single_buffer) figures[1] += " --single-buffer";
  return profile.style.bold("Assumptions") + " (cycle counts are an estimate, from TI's published rules)\n" +
         field_line("clock", fmt::format("{:g} MHz", profile.clock_mhz)) +
         field_line("memory", "3 ports, each 1 access a cycle; a 32-byte buffer for each load") +
         field_line("operations", "2 units, in order; a delayed result is ready 1 cycle late") +
         field_line("DMA", figures[0]) + field_line("", figures[1]) +
         (profile.settings().check ? field_line("checks", "on, so the reference engine runs every command")
                                   : "");
}

std::string describe_commands(const Profile& profile, bool all_details) {
  constexpr std::size_t few_commands = 6;
  constexpr double noticeable_share = 0.05;
  if (profile.commands().empty()) return "The program has no commands.\n";

  const std::int64_t total = profile.run.totals().vcop;
  std::string text = command_rows(profile) + fallback_lines(profile);
  std::int64_t left_out = 0;
  for (const emu::CommandStats& stats : profile.commands()) {
    if (stats.runs == 0) continue;
    if (all_details || profile.commands().size() <= few_commands ||
        ratio(stats.cycles(), total) >= noticeable_share) {
      text += command_details(profile, stats);
    } else {
      ++left_out;
    }
  }
  if (left_out > 0) {
    text += fmt::format("\n--all adds the details of {} under 5%.\n",
                        base::counted(left_out, "command", base::Digits::Grouped));
  }
  return text;
}

std::string describe_bank_conflicts(const emu::Beats& beats) {
  if (beats.parallel_scatters == 0) return "0.0% (no parallel scatters)";
  return fmt::format("{} of {}, for {}", percent(beats.bank_conflicts, beats.parallel_scatters),
                     base::counted(beats.parallel_scatters, "parallel scatter", base::Digits::Grouped),
                     base::counted(beats.bank_cycles, "extra cycle", base::Digits::Grouped));
}

}  // namespace vcop::cli
