#include "debugger/commands/debugger.hpp"

#include "debugger/commands/table.hpp"
#include "debugger/core/error.hpp"

namespace vcop::debugger {

Debugger::Debugger(Host host, Target target, Console& console, HistoryLimits limits)
    : host_(std::move(host)), console_(&console), limits_(limits) {
  retarget(std::move(target));
}

bool Debugger::execute(std::string_view line, std::string_view where) {
  repeatable_.clear();
  interrupted_ = false;
  try {
    const ParsedCommand parsed = parse_command(line);
    if (parsed.command == nullptr) return true;
    parsed.command->run(*this, parsed);
    if (parsed.command->repeats) repeatable_ = line;
    return true;
  } catch (const Interrupted&) {
    say({"Interrupted.", Tone::Warning});
    return true;
  } catch (const base::Error& error) {
    const std::string& file = error.location.place.file;
    complain(where, file.empty() ? error.what() : fmt::format("{}: {}", file, error.what()));
    for (const base::Remark& note : error.notes) console_->complain(StyledLine("note: " + note.message));
  }
  return false;
}

bool Debugger::execute_script(std::string_view script, std::string_view name) {
  const base::SourceFile file{std::string(name), std::string(script)};
  for (int n = 1; n <= file.line_count() && !quit_; ++n) {
    if (!execute(file.line(n), fmt::format("{}:{}: ", name, n))) return false;
    if (interrupted_) break;
  }
  return true;
}

void Debugger::report(const base::Diagnostics& diagnostics) const {
  for (const base::Diagnostic& diagnostic : diagnostics) {
    const base::SourceFile text("", host_.render(diagnostic));
    const Tone tone = diagnostic.severity == base::Severity::Warning ? Tone::Warning : Tone::Bad;
    for (int n = 1; n <= text.line_count(); ++n) {
      if (!text.line(n).empty()) console_->complain(StyledLine(text.line(n), n == 1 ? tone : Tone::Plain));
    }
  }
}

const Breakpoint& Debugger::add(Breakpoint breakpoint) {
  breakpoint.number = ++last_number_;
  return session_->breakpoints.emplace_back(std::move(breakpoint));
}

const AutoDisplay& Debugger::add(AutoDisplay display) {
  display.number = ++last_display_;
  return displays_.emplace_back(std::move(display));
}

Scope Debugger::scope() const {
  const StateView view = session_->view();
  // A name from `.reg` outlasts its command, but a kernel's names hide others only while it runs.
  const isa::Command* last = view.run().command;
  const bool has_left_kernel = last != nullptr && last->origin && view.position().command() == nullptr;
  return {.view = view, .command = has_left_kernel ? nullptr : last, .poll = poll()};
}

State::Poll Debugger::poll() const {
  return [this](const State& state) {
    if (!console_->interrupted(state)) return;
    interrupted_ = true;
    throw Interrupted{};
  };
}

void Debugger::restart() {
  Breakpoints kept = session_ ? std::move(session_->breakpoints) : Breakpoints{};
  for (Breakpoint& breakpoint : kept) breakpoint.hits = 0;
  session_.reset();
  session_ = std::make_unique<Session>(*target_.start, limits_, poll());
  session_->warning_policy = target_.warning_policy;
  explained_ = {};
  session_->breakpoints = std::move(kept);
  options_.element.reset();
  options_.cursor.reset();
  options_.frame = 0;
}

void Debugger::retarget(Target target) {
  if (options_.buffer) {
    options_.buffer = target.start->program().find_buffer(session_->program()[*options_.buffer].name);
  }
  session_.reset();
  target_ = std::move(target);
  restart();
}

void Debugger::complain(std::string_view where, std::string_view message) const {
  console_->complain(StyledLine(where).add("error: ", Tone::Bad).add(message));
}

}  // namespace vcop::debugger
