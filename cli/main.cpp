#include <algorithm>
#include <csignal>
#include <new>
#include <tuple>

#include <fmt/format.h>
#include <unistd.h>

#include "base/suggest.hpp"
#include "cli/heap.hpp"
#include "cli/help.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal.hpp"
#include "io/output.hpp"

namespace vcop::cli {
namespace {

std::vector<Subcommand> all_subcommands() {
  return {
      run_subcommand(),      //
      profile_subcommand(),  //
      debug_subcommand(),    //
      test_subcommand(),     //
      asm_subcommand(),      //
      disasm_subcommand(),   //
      cc_subcommand(),       //
      list_subcommand(),     //
      new_subcommand(),      //
  };
}

const Subcommand& find_subcommand(const std::vector<Subcommand>& subcommands, const std::string& name) {
  std::vector<std::string> known;
  for (const Subcommand& subcommand : subcommands) {
    if (subcommand.name == name) return subcommand;
    known.push_back(subcommand.name);
  }
  usage_error(fmt::format("there is no command '{}'", name),
              base::suggest(name, known, "'vcop --help' lists the commands"));
}

bool asks_for_help(const std::string& word) { return word == "--help" || word == "-h"; }

Status dispatch(const std::vector<std::string>& words) {
  const std::vector<Subcommand> subcommands = all_subcommands();
  if (words.empty()) {
    print_aside(overview(subcommands));
    return Status::BadInput;
  }
  if (words[0] == "--version") {
    print(version() + "\n");
  } else if (words[0] == "--man-page") {
    print(man_page(subcommands));
  } else if (words[0] == "help" || asks_for_help(words[0])) {
    print(words.size() > 1 ? help(find_subcommand(subcommands, words[1])) : overview(subcommands));
  } else if (std::ranges::any_of(words, asks_for_help)) {
    print(help(find_subcommand(subcommands, words[0])));
  } else {
    const Subcommand& subcommand = find_subcommand(subcommands, words[0]);
    return subcommand.run(
        Arguments(subcommand.groups, std::span(words).subspan(1), "vcop " + subcommand.name));
  }
  return Status::Success;
}

/// Dying of the signal, instead of exiting, also stops the shell loop that runs us.
void on_fatal_signal(int number) {
  io::remove_temporary_files();
  constexpr std::string_view message = "\nvcop: interrupted\n";
  if (number == SIGINT) std::ignore = ::write(STDERR_FILENO, message.data(), message.size());
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void handle_signals() {
  // A closed pipe and a file size limit then fail as a full disk does, with a message.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    if (std::signal(number, on_fatal_signal) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

Status run_reporting_errors(const std::vector<std::string>& words) {
  io::ReadLog files_read;
  const io::ReadLog::Scope scope(&files_read);
  try {
    return dispatch(words);
  } catch (const EarlyExit& early) {
    return early.status;
  } catch (const base::Error& error) {
    print_diagnostics({error.diagnostic()});
  } catch (const std::bad_alloc&) {
    print_diagnostics({{.name = "out-of-memory", .message = "there is not enough memory"}});
  } catch (const std::exception& error) {
    print_diagnostics({{.name = "unexpected", .message = error.what()}});
  }
  return Status::BadInput;
}

}  // namespace
}  // namespace vcop::cli

int main(int argc, char** argv) {
  vcop::cli::prepare_heap();
  vcop::cli::handle_signals();
  return static_cast<int>(vcop::cli::run_reporting_errors({argv + 1, argv + argc}));
}
