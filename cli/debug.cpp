#include <algorithm>
#include <iostream>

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
};

/// Reads every file afresh, since `reload` calls it too.
debugger::Target load_target(const Arguments& arguments) {
  const console::Invocation invocation = console::make_invocation(arguments);
  suite::OpenItem item = suite::open_item(invocation, invocation.items.first);
  return {.start = std::move(item.start),
          .diagnostics = invocation.renumbered(std::move(item.loaded.diagnostics)),
          .expected = std::move(item.expected),
          .tolerance = invocation.tolerance};
}

/// As at a prompt, a wrong command does not end the session.
bool read_commands(debugger::Debugger& debugger) {
  bool all_sound = true;
  for (std::string line; !debugger.has_quit();) {
    if (isatty(STDIN_FILENO) != 0) print_aside("(vcop) ");
    if (!std::getline(std::cin, line)) break;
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
  const std::string script = arguments.has("script") ? io::read_text(script_name, max_script_bytes) : "";
  const debugger::Host host{
      .load = [&] { return load_target(arguments); },
      .save =
          [](const std::string& path, const io::Array& array) {
            io::OutputFile file(io::path_of(path), io::Purpose::Input);
            file.write(io::encode_data(array, path));
            file.commit();
          },
      .render = [](const base::Diagnostic& diagnostic) { return console::render(diagnostic, {}); },
  };
  debugger::Target target = host.load();
  if (target.start && !batch && debugger::can_show_screen()) {
    debugger::show_screen(host, std::move(target), script, script_name);
    return Status::Success;
  }

  print_diagnostics(target.diagnostics);
  if (!target.start) return Status::BadInput;
  StreamConsole console;
  debugger::Debugger debugger(host, std::move(target), console);
  if (!debugger.execute_script(script, script_name) || (!batch && !read_commands(debugger))) {
    return Status::BadInput;
  }
  suite::RunSpec spec;
  console::apply_options(arguments, spec);
  const auto fails = [&spec](const base::Diagnostic& warning) { return spec.warnings.fails(warning); };
  const bool failed = std::ranges::any_of(debugger.target().diagnostics, fails) ||
                      std::ranges::any_of(debugger.session().warnings(), fails);
  return failed ? Status::Failed : Status::Success;
}

}  // namespace

Subcommand debug_subcommand() {
  std::vector<OptionGroup> groups =
      console::run_options({"out", "print", "diff", "report", "trace", "trace-limit"});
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
          "test case finds wrong.\n"
          "Without a terminal it reads commands from standard input. It always steps the reference engine.",
      .examples = {"vcop debug threshold --in src=photo.png",
                   "vcop debug keep.test.toml --case 'keeps bright pixels'",
                   "vcop debug keep.vbc --in src=rows.csv --script commands.txt --batch"},
      .groups = std::move(groups),
      .run = debug_program,
  };
}

}  // namespace vcop::cli
