#include <algorithm>
#include <filesystem>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/threads.hpp"
#include "base/words.hpp"
#include "cli/progress.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal.hpp"
#include "console/invocation.hpp"
#include "console/outcome.hpp"
#include "io/output.hpp"
#include "suite/junit.hpp"
#include "suite/pool.hpp"
#include "suite/update.hpp"

namespace vcop::cli {
namespace {

using suite::Outcome;
using suite::TestCase;

/// Shards are dealt cases in turn, as cards are, so each gets a share of every file.
struct Shard {
  std::int64_t number = 1;
  std::int64_t count = 1;

  static Shard parse(const std::string& word) {
    const std::size_t slash = std::min(word.find('/'), word.size());
    const Shard shard{console::read_integer(word.substr(0, slash)).value_or(0),
                      console::read_integer(word.substr(std::min(slash + 1, word.size()))).value_or(0)};
    if (shard.number >= 1 && shard.number <= shard.count) return shard;
    console::reject_value("I/N, with I from 1 to N", word);
  }

  bool holds(std::int64_t index) const { return index % count == number - 1; }
};

void adapt_to_options(const Arguments& arguments, TestCase& test) {
  const auto system_of = [](const suite::RunSpec& spec) {
    const emu::Settings& settings = spec.settings;
    return std::tuple(settings.single_buffer, spec.request.cores.value_or(1), settings.dma.dram,
                      settings.dma.dram_channels);
  };
  const auto own = system_of(test.spec);
  console::apply_options(arguments, test.spec);
  // A case's range is for its own way of buffering, its own cores and its own DDR.
  if (test.cycles && system_of(test.spec) != own) test.cycles = {0, INT64_MAX};
  test.spec.settings.timing |= test.cycles.has_value();
}

struct Selection {
  std::vector<TestCase> chosen;
  std::vector<TestCase> others;  ///< those that --filter or --shard leaves out
};

Selection select_cases(const Arguments& arguments) {
  if (arguments.operands().empty()) {
    usage_error("no path is given", {"'vcop test .' runs every test under this folder"});
  }
  const auto shard = arguments.get<Shard>("shard").value_or(Shard());
  const std::string filter = arguments.get("filter").value_or("");
  Selection selection;
  std::int64_t found = 0;
  std::int64_t matching = 0;
  for (const std::string& file : suite::find_test_files(arguments.operands())) {
    for (TestCase& test : suite::read_cases(file)) {
      ++found;
      adapt_to_options(arguments, test);
      test.spec.protect_files();
      const bool is_chosen = test.name.find(filter) != std::string::npos && shard.holds(matching++);
      (is_chosen ? selection.chosen : selection.others).push_back(std::move(test));
    }
  }
  if (matching > 0) return selection;
  if (found > 0) {
    throw base::Error("no-tests", {}, fmt::format("no case has '{}' in its name, out of {}", filter, found));
  }
  throw base::Error("no-tests", {}, "there is no test case in " + base::listed(arguments.operands()),
                    {"cases are [[case]] tables in files named *.test.toml; 'vcop new NAME' writes one"});
}

/// With the options that can change what a case does.
std::string debug_command(const TestCase& test, const Arguments& arguments) {
  std::string command = fmt::format("vcop debug {} --case{}{}", console::shell_word(test.file),
                                    test.name.starts_with('-') ? "=" : " ", console::shell_word(test.name));
  const std::set<std::string> passed_on{"D",
                                        "I",
                                        "cores",
                                        "tolerance",
                                        "check",
                                        "fill",
                                        "max-iterations",
                                        "single-buffer",
                                        "dram",
                                        "dram-channels"};
  for (const auto& [option, value] : arguments.given()) {
    if (passed_on.contains(option)) {
      command += " " + console::dashed(option) + (value.empty() ? "" : " " + console::shell_word(value));
    }
  }
  return base::printable(command);
}

std::string describe_outcome(const TestCase& test, const Outcome& outcome, const Arguments& arguments) {
  const console::Style style = console::Style::of(console::Stream::Output);
  std::string text;
  for (const std::string& file : outcome.updated_files) {
    text += fmt::format("updated {}\n", base::printable(file));
  }
  if (outcome.passed() && !arguments.has("verbose")) return text;
  text += fmt::format("{} {}:{}: {}\n", outcome.passed() ? style.green("PASS") : style.red("FAIL"),
                      base::printable(test.file), test.line, style.bold(base::printable(test.name)));
  text += console::describe(outcome, style);
  if (outcome.passed()) return text;
  return text + (outcome.loaded ? "  " + debug_command(test, arguments) + "\n\n" : "\n");
}

Status run_tests(const Arguments& arguments) {
  const std::size_t threads = arguments.get<std::int64_t>("jobs").value_or(base::usable_threads());
  if (suite::is_test_file(arguments.get("junit").value_or(""))) {
    usage_error("--junit would replace a test file", {"give it a name such as results.xml"});
  }
  const Selection selection = select_cases(arguments);
  const std::vector<TestCase>& cases = selection.chosen;
  std::optional<io::OutputFile> junit;
  if (const std::optional path = arguments.get("junit")) {
    // A case that is left out, or that fails early, never reads its program's includes.
    if (std::error_code error; std::filesystem::is_regular_file(*path, error)) {
      for (const TestCase& test : cases) test.spec.protect_sources();
      for (const TestCase& test : selection.others) test.spec.protect_sources();
    }
    junit.emplace(*path);
  }

  const bool update = arguments.has("update");
  ProgressBar bar("testing");
  const auto show = [&](std::size_t index, const Outcome& outcome) {
    const std::string text = describe_outcome(cases[index], outcome, arguments);
    if (!text.empty()) bar.clear();
    print(text);
  };
  const auto on_outcome = [&](std::size_t index, const Outcome& outcome) {
    if (!update) show(index, outcome);
    bar.show(static_cast<double>(index + 1) / static_cast<double>(cases.size()));
  };
  std::vector<Outcome> outcomes =
      suite::run_cases(cases, threads, update ? suite::Goal::Update : suite::Goal::Judge, on_outcome);
  if (update) {
    suite::update_goldens(cases, outcomes, selection.others, threads);
    for (std::size_t index = 0; index < cases.size(); ++index) show(index, outcomes[index]);
  }
  bar.clear();

  const auto passed = std::ranges::count_if(outcomes, &Outcome::passed);
  const auto warned = std::ranges::count_if(
      outcomes, [](const Outcome& outcome) { return outcome.passed() && !outcome.warnings.empty(); });
  if (warned > 0 && !arguments.has("verbose")) {
    print_aside(fmt::format("vcop: {} raised warnings, which --verbose shows\n",
                            base::counted(warned, "case", base::Digits::Grouped)));
  }
  if (junit) {
    junit->write(suite::junit_report(cases, outcomes,
                                     [](const Outcome& outcome) { return console::describe(outcome, {}); }));
    junit->commit();
  }
  print(fmt::format("{} passed, {} failed\n", passed, std::ssize(cases) - passed));
  return passed == std::ssize(cases) ? Status::Success : Status::Failed;
}

}  // namespace

Subcommand test_subcommand() {
  std::vector<OptionGroup> groups =
      console::run_options({"case", "in", "stream", "items", "pixel-format", "out", "print", "expect", "diff",
                            "report", "trace", "trace-limit", "clock", "kernel", "shape", "place", "jobs,j"});
  groups.insert(groups.begin(),
                {"Cases",
                 {
                     {"jobs,j", "[N]", "run this many at once (one for each processor)",
                      console::one<console::Integer<1, 1024>>},
                     {"filter", "TEXT", "run only those that have TEXT in their names"},
                     {"shard", "I/N", "run the I-th of N shares, counting from 1", console::one<Shard>},
                     {"junit", "OUT.xml", "write the results as JUnit XML"},
                     {"update", "", "rewrite the golden files that do not match"},
                     {"verbose,v", "", "also list those that pass, with their warnings"},
                 }});
  return {
      .name = "test",
      .operands = "PATH...",
      .summary = "run the cases in *.test.toml files",
      .description =
          "Runs every *.test.toml file under the paths. A case that fails shows why, and the command that "
          "opens it in "
          "the debugger. The last line is 'N passed, N failed'.",
      .examples = {"vcop test kernels/", "vcop test kernels/ --check -Werror --fill random",
                   "vcop test kernels/ --shard 2/8 --junit shard-2.xml",
                   "vcop test keep.test.toml --filter bright --update"},
      .groups = groups,
      .run = run_tests,
  };
}

}  // namespace vcop::cli
