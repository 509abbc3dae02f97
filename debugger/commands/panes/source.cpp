#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/words.hpp"
#include "debugger/commands/panes/highlight.hpp"
#include "debugger/commands/panes/parts.hpp"
#include "debugger/core/source_frames.hpp"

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
        breakpoint.location.line != line) {
      continue;
    }
    if (breakpoint.enabled) return {"●", Tone::Bad};
    mark = {"○", Tone::Faint};
  }
  return mark;
}

/// Whether a file is a kernel's, or a header that holds some of its statements.
bool is_kernel_c(const isa::Program& program, int file) {
  for (const isa::Command* command : program.commands()) {
    if (!command->origin) continue;
    if (command->span.file == file) return true;
    for (const isa::Statement& statement : command->body) {
      if (statement.span.file == file) return true;
    }
  }
  return program.source.files[file].name().ends_with(".k");
}

/// The last line of a command in its own file. In Kernel-C that need not be the last instruction's.
int last_line(const isa::Command& command) {
  int last = command.span.line;
  for (const isa::Statement& statement : command.body) {
    if (statement.span.file == command.span.file) last = std::max(last, statement.span.line);
  }
  return last;
}

/// A command that fits is shown whole, so that the text stands still while its loops run.
int first_line(const PaneContext& context, FileLine focus, int rows, int total) {
  const isa::Command* command = context.view.position().command();
  if (command != nullptr && !command->body.empty() && !context.options.cursor &&
      command->span.file == focus.file) {
    const int top = command->span.line;
    const int length = last_line(*command) - top + 1;
    if (length <= rows && focus.line >= top && focus.line < top + length) {
      return std::clamp(top - (rows - length) / 2, 1, std::max(total - rows + 1, 1));
    }
  }
  return 1 + static_cast<int>(window_start(focus.line - 1, rows, total));
}

/// "in twice, from line 13"
std::string caller_of(const isa::Program& program, std::span<const SourceFrame> frames) {
  if (frames.size() < 2) return {};
  const base::Span call = frames[1].span;
  return fmt::format("{}from {}", frames[0].inside.empty() ? "" : "in " + frames[0].inside + ", ",
                     call.file == frames[0].span.file ? fmt::format("line {}", call.line)
                                                      : line_name(program, call.file, call.line));
}

/// The frames from the chosen one outwards.
std::vector<SourceFrame> chosen_frames(const Session& session, const ViewOptions& options) {
  std::vector<SourceFrame> frames = source_frames(session.view().position());
  if (options.frame < frames.size()) frames.erase(frames.begin(), frames.begin() + options.frame);
  return frames;
}

}  // namespace

FileLine source_focus(const Session& session, const ViewOptions& options) {
  if (options.cursor) return *options.cursor;
  const std::vector<SourceFrame> frames = chosen_frames(session, options);
  const base::Span span = frames.empty() ? base::Span{} : frames[0].span;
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
  const std::vector<SourceFrame> frames = chosen_frames(context.session, context.options);
  const base::Span here = frames.empty() ? base::Span{} : frames[0].span;
  const isa::Statement* statement = context.view.position().statement();
  // The present line of a macro shows its text after substitution.
  const bool expands = statement != nullptr && !statement->expanded.empty() && context.options.frame == 0;
  const std::map<int, bool> happening = happening_lines(context.view, focus.file);
  std::optional<KernelHighlighter> kernel;
  if (is_kernel_c(context.program(), focus.file)) kernel.emplace(file.text());
  const int total = file.line_count() - (file.line(file.line_count()).empty() ? 1 : 0);
  const int digits = static_cast<int>(std::to_string(total).size());

  Pane pane{std::string(short_name(context.program(), focus.file)), {}, caller_of(context.program(), frames)};
  for (int n = first_line(context, focus, size.height, total);
       n <= total && std::ssize(pane.lines) < size.height; ++n) {
    const bool is_here = here.file == focus.file && here.line == n;
    const bool has_cursor = context.options.cursor && focus.line == n;
    const std::string_view text = file.line(n).substr(0, 4 * size.width);
    StyledLine code = kernel               ? kernel->highlight(text)
                      : is_here && expands ? StyledLine(text.substr(0, text.find_first_not_of(" \t")))
                                                 .add(highlight_assembly(frames[0].text))
                                           : highlight_assembly(text);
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
