#pragma once

// The way in: a program, and the commands that act on it. It knows no screen, and opens no file itself.

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "debugger/commands/styled_line.hpp"
#include "debugger/commands/view_options.hpp"
#include "debugger/core/session.hpp"
#include "io/data.hpp"

namespace vcop::debugger {

/// A program with its inputs in place, and what it should produce.
struct Target {
  std::shared_ptr<const emu::Sequencer> start;  ///< null if the diagnostics have an error
  base::Diagnostics diagnostics{};
  std::map<std::string, io::Data> expected{};  ///< by the result's name
  std::uint64_t tolerance = 0;
  std::set<std::string> unordered{};  ///< the results whose rows may come in any order
  base::WarningPolicy warning_policy{};
  std::optional<std::int64_t> item{};  ///< of a stream
  std::string note{};                  ///< what the user should know about how the program was built
};

/// The world outside. Its functions may throw base::Error.
struct Host {
  std::function<Target()> load;
  std::function<void(const std::string& path, const io::Array& array)> save;
  std::function<std::string(const base::Diagnostic&)> render;
  // These two are only for a stream, and the second only if anything is expected of it.
  std::function<Target(std::int64_t item)> load_item{};
  /// The first item that is not as expected in the result of that name, or in any if the name is empty. It
  /// calls `poll` now and then.
  std::function<std::optional<std::int64_t>(std::string_view name, const std::function<void()>& poll)>
      find_wrong_item{};
};

/// Whoever shows what the commands say.
class Console {
 public:
  virtual ~Console() = default;

  virtual void say(const StyledLine& line) = 0;
  /// Diagnostics, and what is wrong with a command.
  virtual void complain(const StyledLine& line) { say(line); }
  /// Whether the panes are always in view, so that commands need not print them.
  virtual bool shows_panes() const { return false; }
  /// Asked now and then in a long run. True ends the run.
  virtual bool interrupted(const State& /*state*/) { return false; }
};

/// An expression that `display` shows at every stop.
struct AutoDisplay {
  int number = 0;
  std::string format;
  std::string expression;
};

/// What `why` and `origin` remember. It lasts until the run is changed or restarted.
struct ExplainedValues {
  std::optional<ValueNode> subject;  ///< what a plain `why` explains
  std::vector<ValueNode> numbered;   ///< @1, @2 and so on
};

class Debugger {
 public:
  /// `target` has a start.
  Debugger(Host host, Target target, Console& console, HistoryLimits limits = {});
  Debugger(const Debugger&) = delete;
  Debugger& operator=(const Debugger&) = delete;

  /// Runs one line. If it is wrong, the console is told why, after `where`, and the result is false.
  bool execute(std::string_view line, std::string_view where = {});
  /// Runs lines until one is wrong or quits. Complaints call the script `name`.
  bool execute_script(std::string_view script, std::string_view name);
  /// What an empty line at a prompt runs: the last command, if it is one to repeat.
  const std::string& repeatable() const { return repeatable_; }
  bool has_quit() const { return quit_; }

  Session& session() { return *session_; }
  const Session& session() const { return *session_; }
  ViewOptions& options() { return options_; }
  const ViewOptions& options() const { return options_; }
  Console& console() const { return *console_; }
  const Host& host() const { return host_; }
  const Target& target() const { return target_; }
  /// What the names in an expression mean, where the run stands.
  Scope scope() const;
  /// Throws Interrupted if the user has asked for that.
  State::Poll poll() const;
  ExplainedValues& explained() { return explained_; }
  const std::vector<AutoDisplay>& displays() const { return displays_; }
  std::vector<AutoDisplay>& displays() { return displays_; }

  void say(const StyledLine& line) const { console_->say(line); }
  void report(const base::Diagnostics& diagnostics) const;
  /// Adds a breakpoint, under the next number.
  const Breakpoint& add(Breakpoint breakpoint);
  const AutoDisplay& add(AutoDisplay display);
  /// Starts the run again, and forgets every `set`. The breakpoints stay.
  void restart();
  /// Starts on another program, with no breakpoints.
  void retarget(Target target);
  void quit() { quit_ = true; }

 private:
  void complain(std::string_view where, std::string_view message) const;

  Host host_;
  Target target_;
  Console* console_;
  HistoryLimits limits_;
  std::unique_ptr<Session> session_;
  ViewOptions options_;
  ExplainedValues explained_;
  std::vector<AutoDisplay> displays_;
  int last_number_ = 0;
  int last_display_ = 0;
  mutable bool interrupted_ = false;  ///< in the last command
  std::string repeatable_;
  bool quit_ = false;
};

}  // namespace vcop::debugger
