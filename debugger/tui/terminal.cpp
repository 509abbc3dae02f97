#include "debugger/tui/terminal.hpp"

#include <chrono>
#include <csignal>
#include <map>

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include "debugger/tui/curses.hpp"
#include "debugger/tui/screen.hpp"

namespace vcop::debugger {
namespace {

// A signal handler can reach nothing else.
volatile std::sig_atomic_t interrupt_pending = 0;

/// Turns Ctrl-C into a flag, and gives the terminal back before any other signal ends the process.
class SignalGuard {
 public:
  SignalGuard() {
    handle(SIGINT, [](int) { interrupt_pending = 1; }, 0);
    for (const int fatal : {SIGTERM, SIGHUP, SIGQUIT, SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL}) {
      handle(fatal, abandon_terminal, SA_RESETHAND);
    }
  }
  SignalGuard(const SignalGuard&) = delete;
  SignalGuard& operator=(const SignalGuard&) = delete;
  ~SignalGuard() {
    for (const auto& [signal, action] : replaced_) sigaction(signal, &action, nullptr);
  }

 private:
  static void abandon_terminal(int signal) {
    Curses::abandon();
    raise(signal);
  }

  void handle(int signal, void (*handler)(int), int flags) {
    struct sigaction action{};
    action.sa_handler = handler;
    action.sa_flags = flags;
    sigaction(signal, &action, &replaced_[signal]);
  }

  std::map<int, struct sigaction> replaced_;
};

bool has_hung_up() {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  return poll(&input, 1, 0) > 0 && (input.revents & (POLLHUP | POLLERR | POLLNVAL)) != 0;
}

class TerminalSession {
 public:
  TerminalSession(Host host, Target target)
      : screen_(std::move(host), std::move(target), [this](const State& state) { return poll_run(state); }) {}

  void run(const std::string& script, const std::string& script_name) {
    // Short enough that a signal which slips in just before the wait is soon seen.
    constexpr int wait_milliseconds = 200;
    redraw();
    screen_.debugger().execute_script(script, script_name);
    for (bool stale = true; !screen_.has_quit() && !has_hung_up();) {
      // Keys that are already waiting, as after a paste, come before a redraw.
      const std::optional<Key> pressed =
          take_interrupt() ? key::control('C') : curses_.read_key(stale ? 0 : wait_milliseconds);
      drawn_at_ = Clock::now();
      if (pressed) {
        screen_.press(*pressed);
      } else if (stale || curses_.size() != shown_.size()) {
        redraw();
      }
      stale = pressed.has_value();
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  void redraw() {
    shown_ = screen_.draw(curses_.size(), curses_.palette());
    curses_.show(shown_);
    drawn_at_ = Clock::now();
  }

  /// A run that takes a while shows its progress in place of the command line.
  bool poll_run(const State& state) {
    if (Clock::now() - drawn_at_ > std::chrono::milliseconds(150)) {
      const std::string text =
          fmt::format("Running: {:.0f}%, step {}. Ctrl-C interrupts.", 100 * state.progress(), state.time());
      shown_.write({0, shown_.cursor_row, shown_.size().width, 1}, {{text, Tone::Warning}});
      shown_.cursor_column = static_cast<int>(text.size());
      curses_.show(shown_);
      drawn_at_ = Clock::now();
    }
    return take_interrupt();
  }

  SignalGuard signals_;  ///< first, so that ncurses finds the signals taken
  Curses curses_;
  Screen screen_;
  Canvas shown_{{}};
  Clock::time_point drawn_at_;
};

}  // namespace

std::string screen_unavailable_reason() { return Curses::unusable_reason(); }

void catch_interrupts() {
  std::signal(SIGINT, [](int) { interrupt_pending = 1; });
}

bool take_interrupt() {
  if (interrupt_pending == 0) return false;
  interrupt_pending = 0;
  return true;
}

void show_screen(Host host, Target target, const std::string& script, const std::string& script_name) {
  TerminalSession(std::move(host), std::move(target)).run(script, script_name);
}

}  // namespace vcop::debugger
