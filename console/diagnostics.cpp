#include "console/diagnostics.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"

namespace vcop::console {
namespace {

std::string location(const base::Place& place) {
  if (place.file.empty()) return "vcop:";
  std::string text = base::printable(place.file) + ":";
  if (place.line > 0) text += fmt::format("{}:{}:", place.line, std::max(place.column, 1));
  return text;
}

/// A part of a source line, as the terminal gets it.
std::string shown_source(std::string_view text) {
  std::string spaced;
  for (const char c : text) spaced.append(c == '\t' ? 4 : 1, c == '\t' ? ' ' : c);
  return base::printable(spaced);
}

/// The source line and its caret. Of a very long line, only what is near the caret.
std::string excerpt(const base::Place& place, Style style) {
  constexpr std::size_t context = 100;
  if (place.line <= 0 || place.text.empty()) return "";
  const std::string_view line = place.text;
  const std::size_t start = std::min<std::size_t>(std::max(place.column, 1) - 1, line.size());
  const std::size_t first = start > context ? start - context / 2 : 0;
  const std::string_view rest = line.substr(start, context);
  const std::string before = (first > 0 ? "..." : "") + shown_source(line.substr(first, start - first));
  const std::string gutter = fmt::format("{:5} | ", place.line);
  std::string text = gutter + before + shown_source(rest) + (start + context < line.size() ? "...\n" : "\n");
  if (place.column <= 0) return text;
  const std::size_t marked = base::display_width(shown_source(rest.substr(0, std::max(place.length, 0))));
  return text + fmt::format("{:>{}}{:{}}{}\n", "| ", gutter.size(), "", base::display_width(before),
                            style.green("^" + std::string(std::max<std::size_t>(marked, 1) - 1, '~')));
}

}  // namespace

std::string render(const base::Diagnostic& diagnostic, Style style) {
  const std::string label = fmt::format("{}:", base::name(diagnostic.severity));
  std::string text =
      fmt::format("{} {} {} [{}]\n", style.bold(location(diagnostic.place)),
                  diagnostic.severity == base::Severity::Warning ? style.magenta(label) : style.red(label),
                  style.bold(base::printable(diagnostic.message)), diagnostic.name);
  text += excerpt(diagnostic.place, style);
  for (const base::Note& note : diagnostic.notes) {
    text += fmt::format("{} {} {}\n", note.place.file.empty() ? " " : style.bold(location(note.place)),
                        style.cyan("note:"), base::printable(wording(note)));
    text += excerpt(note.place, style);
  }
  return text;
}

std::string render(const base::Diagnostics& diagnostics, Style style) {
  std::string text;
  for (const base::Diagnostic& diagnostic : diagnostics) text += render(diagnostic, style);
  return text;
}

}  // namespace vcop::console
