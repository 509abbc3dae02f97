#include <algorithm>
#include <functional>
#include <iostream>
#include <optional>

#include <fmt/format.h>
#include <unistd.h>

#include "base/text.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal.hpp"
#include "console/invocation.hpp"
#include "debugger/tui/terminal.hpp"
#include "driver/arrays.hpp"
#include "driver/run.hpp"
#include "io/input.hpp"
#include "io/output.hpp"
#include "suite/streamed_run.hpp"

namespace vcop::cli {
namespace {

constexpr std::size_t max_script_bytes = std::size_t{16} << 20;

/// Results go to standard output, and complaints to standard error.
class StreamConsole : public debugger::Console {
 public:
  void say(const debugger::StyledLine& line) override { print(line.text(true) + "\n"); }
  void complain(const debugger::StyledLine& line) override { print_aside(line.text() + "\n"); }
  bool interrupted(const debugger::State& /*state*/) override { return debugger::take_interrupt(); }
};

/// Kernel-C keeps the order of its source, so that stepping follows it.
console::Invocation unscheduled_invocation(const Arguments& arguments) {
  console::Invocation invocation = console::make_invocation(arguments);
  invocation.request.kernel.schedule = false;
  return invocation;
}

/// `has_script` says that the commands may come from elsewhere than standard input.
void refuse_pipes(const suite::RunSpec& spec, bool has_script) {
  for (const suite::DataSources* sources : {&spec.inputs, &spec.expectations}) {
    for (const auto& [buffer, source] : *sources) {
      const io::StreamName name(source.path);
      if (source.literal || !name.is_pipe()) continue;
      if (spec.is_stream(source) || (sources == &spec.expectations && spec.is_streamed())) {
        usage_error(
            fmt::format("the debugger reads a stream again for each item, so '{}' cannot come from a pipe",
                        buffer),
            {"save it to a file first, as with ffmpeg -i FILE clip.y4m"});
      }
      if (name.is_standard_input() && !has_script) {
        usage_error(
            fmt::format("the debugger takes its commands from standard input, so '{}' cannot come from there",
                        buffer),
            {"name the file, or give the commands with --script and --batch"});
      }
    }
  }
}

/// Reads every file afresh, since `reload` and `item` call it too.
debugger::Target load_target(const Arguments& arguments, std::optional<std::int64_t> number) {
  const console::Invocation invocation = unscheduled_invocation(arguments);
  suite::OpenItem item = suite::open_item(invocation, number.value_or(invocation.items.first));
  debugger::Target target{.start = std::move(item.start),
                          .diagnostics = invocation.renumbered(std::move(item.loaded.diagnostics)),
                          .expected = std::move(item.expected),
                          .tolerance = invocation.tolerance,
                          .unordered = invocation.unordered,
                          .warning_policy = invocation.warnings};
  if (invocation.is_streamed()) target.item = number.value_or(invocation.items.first);
  const auto is_compiled = [](const isa::Command* command) { return command->origin.has_value(); };
  if (target.start && std::ranges::any_of(target.start->program().commands(), is_compiled)) {
    target.note =
        invocation.request.path.ends_with(".vbc")
            ? "Bytecode steps in the order that it was compiled to; --no-schedule keeps the source's."
            : "Kernel-C is compiled with --no-schedule here, so that steps follow the source.";
  }
  return target;
}

/// Runs a stream as far as the first item in which a result is wrong. An empty name stands for any result.
std::optional<std::int64_t> find_wrong_item(const Arguments& arguments, std::string_view name,
                                            const std::function<void()>& poll) {
  const console::Invocation invocation = unscheduled_invocation(arguments);
  suite::StreamedRun stream(invocation);
  if (!stream.load().program) base::fail("debugger", {}, "the source no longer assembles; 'reload' says why");
  driver::Run run = stream.start(invocation.compared());
  stream.open_expectations();
  for (bool goes_on = true; goes_on; poll()) {
    goes_on = stream.execute_item(run);
    if (run.faulted()) return stream.item();
    for (const std::string& result : invocation.compared()) {
      if (stream.wrong_item(result) != nullptr && (name.empty() || name == result))
        return stream.wrong_item(result)->item;
    }
  }
  // State is compared once, after the last item.
  for (const auto& [result, source] : invocation.expectations) {
    if (stream.is_per_item(result, source.path) || (!name.empty() && name != result)) continue;
    if (!run.compare(result, source.read(), invocation.criterion(result)).matches()) return stream.item();
  }
  return std::nullopt;
}

/// As at a prompt, a wrong command does not end the session.
bool read_commands(debugger::Debugger& debugger) {
  const bool is_typed = isatty(STDIN_FILENO) != 0;
  if (is_typed) debugger::catch_interrupts();
  bool all_sound = true;
  for (std::string line; !debugger.has_quit();) {
    if (is_typed) print_aside("(vcop) ");
    if (!std::getline(std::cin, line)) break;
    debugger::take_interrupt();
    all_sound &= debugger.execute(line);
  }
  return all_sound;
}

Status debug_program(const Arguments& arguments) {
  const bool batch = arguments.has("batch");
  const std::string script_name = arguments.get("script").value_or("");
  if (batch && !arguments.has("script")) {
    usage_error("--batch needs a --script", {"without either, commands may be piped to standard input"});
  }
  refuse_pipes(console::make_invocation(arguments), arguments.has("script"));
  const std::string script = arguments.has("script") ? io::read_text(script_name, max_script_bytes) : "";
  debugger::Host host{
      .load = [&] { return load_target(arguments, std::nullopt); },
      .save =
          [](const std::string& path, const io::Array& array) {
            io::OutputFile file(io::path_of(path), io::Purpose::Input);
            file.write(io::encode_data(array, path));
            file.commit();
          },
      .render = [](const base::Diagnostic& diagnostic) { return console::render(diagnostic, {}); },
      .load_item = [&](std::int64_t item) { return load_target(arguments, item); },
  };
  debugger::Target target = host.load();
  if (target.item && !console::make_invocation(arguments).expectations.empty()) {
    host.find_wrong_item = [&](std::string_view name, const std::function<void()>& poll) {
      return find_wrong_item(arguments, name, poll);
    };
  }
  if (target.start && !batch && isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0) {
    const std::string reason = debugger::screen_unavailable_reason();
    if (reason.empty()) {
      debugger::show_screen(host, std::move(target), script, script_name);
      return Status::Success;
    }
    print_aside("note: " + base::printable(reason) + ", so there is only a prompt\n" +
                "note: for the full screen, set TERM to a type that this terminal can act as, such as "
                "xterm-256color\n");
  }

  print_diagnostics(target.diagnostics);
  if (!target.start) return Status::BadInput;
  if (!target.note.empty()) print_aside(target.note + "\n");
  StreamConsole console;
  debugger::Debugger debugger(host, std::move(target), console);
  if (!debugger.execute_script(script, script_name) || (!batch && !read_commands(debugger))) {
    return Status::BadInput;
  }
  const auto fails = [&](const base::Diagnostic& warning) {
    return debugger.target().warning_policy.fails(warning);
  };
  const bool failed = std::ranges::any_of(debugger.target().diagnostics, fails) ||
                      std::ranges::any_of(debugger.session().warnings(), fails);
  return failed ? Status::Failed : Status::Success;
}

}  // namespace

Subcommand debug_subcommand() {
  std::vector<OptionGroup> groups =
      console::run_options({"out", "print", "diff", "report", "trace", "trace-limit", "jobs,j"});
  groups.insert(groups.begin(),
                {"Debugging",
                 {{"script", "FILE", "run these commands first"},
                  {"batch", "", "run the script with no screen, and exit; a wrong command is status 2"}}});
  return {
      .name = "debug",
      .operands = "PROGRAM",
      .summary = "step through a program, forwards and backwards",
      .description =
          "Opens the debugger on a program, with the same inputs as 'vcop run'. Its commands have gdb's "
          "names, "
          "and 'help' lists them. 'mismatch' goes to the store behind the first element that --expect or the "
          "test case finds wrong, and 'why' shows the values that made it.\n"
          "Without a terminal it reads commands from standard input.",
      .examples = {"vcop debug threshold --in src=photo.png",
                   "vcop debug keep.test.toml --case 'keeps bright pixels'",
                   "vcop debug keep.vbc --in src=rows.csv --script commands.txt --batch"},
      .groups = std::move(groups),
      .run = debug_program,
  };
}

}  // namespace vcop::cli
