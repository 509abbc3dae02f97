#include "profile/annotation.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/words.hpp"
#include "console/profile/table.hpp"
#include "console/profile/view.hpp"
#include "isa/table.hpp"

namespace vcop::console {
namespace {

/// The line as it is written, under the call that made it; or, for a macro's line, as it was expanded.
std::string source_text(const base::Source& source, const profile::AnnotatedLine& line) {
  std::string text = source.place(line.span).text;
  std::ranges::replace(text, '\t', ' ');
  if (line.depth == 0) return base::printable(text);
  const base::Span call = base::call_stack(source, line.span).front();
  const std::string margin(
      std::min<std::size_t>(source.place(call).text.find_first_not_of(" \t"), 16) + 2 * line.depth, ' ');
  const bool is_expanded = line.statement != nullptr && !line.statement->expanded.empty();
  const auto expansion = std::ranges::find(source.expansions, line.span, &base::Expansion::call);
  if (is_expanded) text = line.statement->expanded;
  if (expansion != source.expansions.end() && !expansion->text.empty()) text = expansion->text;
  std::ranges::replace(text, '\t', ' ');
  return margin + base::printable(base::trimmed(text));
}

std::string unit_of(const profile::AnnotatedLine& line) {
  if (line.cycle) return line.unit == 0 ? "first" : "second";
  if (!line.port) return "";
  return isa::stage_of(line.statement->instruction) == isa::Stage::Load ? "load" : "store";
}

std::string describe_iteration(const profile::CommandProfile& command) {
  using enum emu::Cause;
  const emu::Beats& beats = command.beats;
  const auto each = [&](std::int64_t cycles) {
    return profile::ratio(cycles, static_cast<std::int64_t>(command.iterations));
  };
  return fmt::format(
      "An iteration takes {:.2f} cycles: {:.3g} to issue, {:.3g} in delay slots and {:.2f} waiting for "
      "ports.\n",
      each(beats.cycles), each(beats[Ops] + beats[Issue]), each(beats[Delay]),
      each(beats.cycles - beats[Ops] - beats[Issue] - beats[Delay]));
}

}  // namespace

std::string describe_annotated_source(Style style, const profile::CommandProfile& command) {
  const base::Source& source = command.program->source;
  const bool is_compiled = command.command->origin.has_value();
  Table::Row heading{"Line", "Cycle", "Unit", "Stalls", "Port", "Source"};
  if (is_compiled) heading.insert(heading.end() - 1, "Instruction");
  Table table(is_compiled ? ">><><<<" : ">><><<", heading);
  base::Span above;
  for (const profile::AnnotatedLine& line : profile::annotate(command)) {
    std::string number = std::to_string(line.span.line);
    if (line.span.file != command.command->span.file) {
      number = base::printable(base::file_name(source.place(line.span).file)) + ':' + number;
    }
    Table::Row row{number,
                   line.cycle ? std::to_string(*line.cycle) : "",
                   unit_of(line),
                   line.stalls < 0.005 ? "" : fmt::format("{:.2f}", line.stalls),
                   std::string(line.port ? name(*line.port) : ""),
                   source_text(source, line)};
    if (is_compiled) {
      const bool is_same_line = line.span.file == above.file && line.span.line == above.line &&
                                line.span.expansion == above.expansion;
      if (is_same_line) row.front() = row.back() = "";
      row.insert(row.end() - 1, line.statement != nullptr ? isa::mnemonic(line.statement->instruction) : "");
    }
    table.add(std::move(row));
    above = line.span;
  }
  return '\n' + table.render(style) + describe_iteration(command);
}

}  // namespace vcop::console
