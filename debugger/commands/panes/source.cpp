#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "asm/syntax.hpp"
#include "base/words.hpp"
#include "debugger/commands/panes/parts.hpp"

namespace vcop::debugger {
namespace {

/// For each line of the running command, whether anything on it happens in this iteration.
std::map<int, bool> happening_lines(const StateView& view, int file) {
  std::map<int, bool> lines;
  if (view.position().statement() == nullptr) return lines;
  for (const isa::Statement& statement : view.run().command->body) {
    if (statement.span.file == file) lines[statement.span.line] |= view.run().happens(statement.instruction);
  }
  return lines;
}

StyledLine breakpoint_mark(const Breakpoints& breakpoints, int file, int line) {
  StyledLine mark(" ");
  for (const Breakpoint& breakpoint : breakpoints) {
    if (breakpoint.kind != Breakpoint::Kind::Break || breakpoint.location.file != file ||
        breakpoint.location.line != line)
      continue;
    if (breakpoint.enabled) return {"●", Tone::Bad};
    mark = {"○", Tone::Faint};
  }
  return mark;
}

StyledLine highlighted(std::string_view text) {
  const assembler::Line line(text);
  const std::string_view word = assembler::parse_head(line).word;
  const std::string_view code = line.text();
  return StyledLine(std::string_view(code.begin(), word.begin()))
      .add(word, word.starts_with('.') ? Tone::Name : Tone::Strong)
      .add(std::string_view(word.end(), code.end()))
      .add(text.substr(code.size()), Tone::Faint);
}

/// A command that fits is shown whole, so that the text stands still while its loops run.
int first_line(const PaneContext& context, FileLine focus, int rows, int total) {
  const isa::Command* command = context.view.position().command();
  if (command != nullptr && !command->body.empty() && !context.options.cursor &&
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

FileLine source_focus(const Session& session, const ViewOptions& options) {
  if (options.cursor) return *options.cursor;
  const base::Span span = session.view().position().span();
  const auto& files = session.program().source.files;
  if (span.line == 0 && !files.empty()) return {0, files[0].line_count()};
  return {span.file, span.line};
}

Pane source_pane(const PaneContext& context, Size size) {
  const FileLine focus = source_focus(context.session, context.options);
  const auto& files = context.program().source.files;
  if (focus.file < 0 || focus.file >= std::ssize(files)) {
    return empty_pane("Source", "The program has no source.");
  }
  const base::SourceFile& file = files[focus.file];
  const base::Span here = context.view.position().span();
  const std::map<int, bool> happening = happening_lines(context.view, focus.file);
  const int total = file.line_count() - (file.line(file.line_count()).empty() ? 1 : 0);
  const int digits = static_cast<int>(std::to_string(total).size());

  Pane pane{std::string(short_name(file)), {}, caller_of(context.program(), here)};
  for (int n = first_line(context, focus, size.height, total);
       n <= total && std::ssize(pane.lines) < size.height; ++n) {
    const bool is_here = here.file == focus.file && here.line == n;
    const bool has_cursor = context.options.cursor && focus.line == n;
    StyledLine code = highlighted(file.line(n).substr(0, 4 * size.width));
    if (const auto found = happening.find(n); found != happening.end() && !found->second) {
      code.restyle(Tone::Faint);
    }
    StyledLine row = breakpoint_mark(context.session.breakpoints, focus.file, n);
    row.add(right_aligned(std::to_string(n), digits, has_cursor ? Tone::Marked : Tone::Faint));
    if (is_here) {
      row.add(
          StyledLine(context.view.is_after() ? "◀" : "▶").add(code).pad(size.width).restyle(Tone::Current));
    } else {
      row.add(" ").add(code);
    }
    pane.lines.push_back(std::move(row));
  }
  return pane;
}

}  // namespace vcop::debugger
