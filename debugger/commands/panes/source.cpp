#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "base/words.hpp"
#include "debugger/commands/panes/parts.hpp"

namespace vcop::debugger {
namespace {

/// For each line of the running command, whether anything on it happens in this iteration.
std::map<int, bool> happening_lines(const Scene& scene, int file) {
  std::map<int, bool> lines;
  if (scene.position().statement() == nullptr) return lines;
  for (const isa::Statement& statement : scene.run().command->body) {
    if (statement.span.file == file) lines[statement.span.line] |= scene.run().happens(statement.instruction);
  }
  return lines;
}

Line breakpoint_mark(const Breakpoints& breakpoints, int file, int line) {
  Line mark(" ");
  for (const Breakpoint& point : breakpoints) {
    if (point.kind != Breakpoint::Kind::Break || point.spot.file != file || point.spot.line != line) continue;
    if (point.enabled) return {"●", Tone::Bad};
    mark = {"○", Tone::Faint};
  }
  return mark;
}

Line highlighted(std::string_view text) {
  const std::size_t comment = std::min({text.find(';'), text.find("//"), text.size()});
  const std::string_view code = text.substr(0, comment);
  // The mnemonic or directive follows any label, `||` and predicate.
  std::size_t start = 0;
  std::string_view word;
  while (start < code.size()) {
    start = std::min(code.find_first_not_of(" \t|", start), code.size());
    word = code.substr(start, code.find_first_of(" \t", start) - start);
    if (!word.ends_with(':') && !word.starts_with('[')) break;
    start += std::exchange(word, {}).size();
  }
  return Line(code.substr(0, start))
      .add(word, word.starts_with('.') ? Tone::Name : Tone::Strong)
      .add(code.substr(start + word.size()))
      .add(text.substr(comment), Tone::Faint);
}

/// A command that fits is shown whole, so that the text stands still while its loops run.
int first_line(const Sight& sight, SourceLine focus, int rows, int total) {
  const isa::Command* command = sight.scene.position().command();
  if (command != nullptr && !command->body.empty() && !sight.display.cursor &&
      command->span.file == focus.file) {
    const int top = command->span.line;
    const int length = command->body.back().span.line - top + 1;
    if (length <= rows && focus.line >= top && focus.line < top + length) {
      return std::clamp(top - (rows - length) / 2, 1, std::max(total - rows + 1, 1));
    }
  }
  return 1 + static_cast<int>(window_start(focus.line - 1, rows, total));
}

std::string caller_of(const isa::Program& program, base::Span span) {
  if (span.expansion < 0 || span.expansion >= std::ssize(program.source.expansions)) return {};
  const base::Span call = program.source.expansions[span.expansion].call;
  return call.file == span.file ? fmt::format("from line {}", call.line)
                                : "from " + line_name(program, call.file, call.line);
}

}  // namespace

SourceLine source_focus(const Session& session, const Display& display) {
  if (display.cursor) return *display.cursor;
  const base::Span span = session.scene().position().span();
  const auto& files = session.program().source.files;
  if (span.line == 0 && !files.empty()) return {0, files[0].line_count()};
  return {span.file, span.line};
}

Pane source_pane(const Sight& sight, Size size) {
  const SourceLine focus = source_focus(sight.session, sight.display);
  const auto& files = sight.program().source.files;
  if (focus.file < 0 || focus.file >= std::ssize(files)) {
    return empty_pane("Source", "The program has no source.");
  }
  const base::SourceFile& file = files[focus.file];
  const base::Span here = sight.scene.position().span();
  const std::map<int, bool> happening = happening_lines(sight.scene, focus.file);
  const int total = file.line_count() - (file.line(file.line_count()).empty() ? 1 : 0);
  const int digits = static_cast<int>(std::to_string(total).size());

  Pane pane{std::string(short_name(file)), {}, caller_of(sight.program(), here)};
  for (int n = first_line(sight, focus, size.height, total);
       n <= total && std::ssize(pane.lines) < size.height; ++n) {
    const bool is_here = here.file == focus.file && here.line == n;
    const bool has_cursor = sight.display.cursor && focus.line == n;
    Line code = highlighted(file.line(n).substr(0, 4 * size.width));
    if (const auto found = happening.find(n); found != happening.end() && !found->second) {
      code.restyle(Tone::Faint);
    }
    Line row = breakpoint_mark(sight.session.breakpoints, focus.file, n);
    row.add(right_aligned(std::to_string(n), digits, has_cursor ? Tone::Marked : Tone::Faint));
    if (is_here) {
      row.add(Line(sight.scene.is_after() ? "◀" : "▶").add(code).pad(size.width).restyle(Tone::Current));
    } else {
      row.add(" ").add(code);
    }
    pane.lines.push_back(std::move(row));
  }
  return pane;
}

}  // namespace vcop::debugger
