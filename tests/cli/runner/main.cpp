// run_transcripts FILE SOURCE_FOLDER BUILD_FOLDER
//
// A .t file is one transcript, run in an empty folder, with $ROOT and $BUILD set. It shows all that is
// printed, and then "[N]" for a status other than 0. Lines that start with "#" are comments.
//
// A .md file is run in a copy of the repository. Each ```asm block must assemble, and each `$ vcop` line of a
// ```console block must print the lines under it, among others. So must those of cp, printf and sed.

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "base/text.hpp"
#include "io/input.hpp"
#include "io/output.hpp"
#include "tests/cli/runner/transcript.hpp"
#include "tests/support/scratch_folder.hpp"

namespace vcop::transcript {
namespace {

namespace fs = std::filesystem;

void drop_empty_tail(Lines& lines) {
  while (!lines.empty() && lines.back().empty()) lines.pop_back();
}

/// vcop itself, and the tools with which a page prepares its files.
bool is_checked(const std::string& command) {
  return std::ranges::any_of(std::array{"vcop ", "cp ", "printf ", "sed "},
                             [&](const char* tool) { return command.starts_with(tool); });
}

class Checker {
 public:
  explicit Checker(std::string path)
      : path_(std::move(path)), lines_(split_lines(io::read_text(path_, 1 << 20))) {}

  int failures() const { return failures_; }

  void check_transcript() {
    for (Exchange& exchange : parse(lines_, 1)) {
      std::erase_if(exchange.expected, [](const std::string& line) { return line.starts_with('#'); });
      Reply reply = run(exchange.command);
      if (reply.status != 0) reply.output.push_back(fmt::format("[{}]", reply.status));
      drop_empty_tail(exchange.expected);
      drop_empty_tail(reply.output);
      // "..." must not hide a status.
      const bool status_shown = reply.status == 0 || (!exchange.expected.empty() &&
                                                      exchange.expected.back() == reply.output.back());
      if (!status_shown || !matches(exchange.expected, reply.output)) fail(exchange, reply);
    }
  }

  void check_page() {
    const auto is_fence = [](const std::string& line) { return line.starts_with("```"); };
    for (auto open = std::ranges::find_if(lines_, is_fence); open != lines_.end();) {
      const auto close = std::find_if(open + 1, lines_.end(), is_fence);
      const int first_line = static_cast<int>(open - lines_.begin()) + 2;
      if (close == lines_.end()) return fail({first_line - 1, *open, {"```"}}, {});
      if (*open == "```asm") check_source({open + 1, close}, first_line);
      if (*open == "```console") check_console({open + 1, close}, first_line);
      open = std::find_if(close + 1, lines_.end(), is_fence);
    }
  }

 private:
  void check_source(std::span<const std::string> lines, int first_line) {
    std::string text(first_line - 1, '\n');
    for (const std::string& line : lines) text += line + "\n";
    io::write_file("example.vasm", text);
    const Exchange exchange{first_line, "vcop asm example.vasm", {}};
    if (const Reply reply = run(exchange.command); reply.status != 0) fail(exchange, reply);
  }

  void check_console(std::span<const std::string> lines, int first_line) {
    for (Exchange& exchange : parse(lines, first_line)) {
      if (!is_checked(exchange.command)) continue;
      const Reply reply = run(exchange.command);
      drop_empty_tail(exchange.expected);
      // A command may fail only if the page shows what it says.
      const bool status_fits = reply.status == 0 || (reply.status <= 3 && !exchange.expected.empty());
      exchange.expected.insert(exchange.expected.begin(), "...");
      exchange.expected.emplace_back("...");
      if (!status_fits || !matches(exchange.expected, reply.output)) fail(exchange, reply);
    }
  }

  void fail(const Exchange& exchange, const Reply& reply) {
    ++failures_;
    fmt::print("{}:{}: $ {}\n", path_, exchange.line, exchange.command);
    for (const std::string& line : exchange.expected) fmt::print("-{}\n", line);
    for (const std::string& line : reply.output) fmt::print("+{}\n", line);
    fmt::print("\n");
  }

  std::string path_;
  Lines lines_;
  int failures_ = 0;
};

int check_file(const fs::path& file, const fs::path& source, const fs::path& build) {
  Checker checker(file);
  const test_support::ScratchFolder scratch;
  fs::current_path(scratch.path());
  const char* path = std::getenv("PATH");
  ::setenv("PATH", fmt::format("{}:{}", build.string(), path != nullptr ? path : "").c_str(), 1);
  ::setenv("ROOT", source.c_str(), 1);
  ::setenv("BUILD", build.c_str(), 1);
  if (file.extension() == ".md") {
    for (const char* folder : {"docs", "programs", "tests"})
      fs::copy(source / folder, folder, fs::copy_options::recursive);
    checker.check_page();
  } else {
    checker.check_transcript();
  }
  return checker.failures() == 0 ? 0 : 1;
}

}  // namespace
}  // namespace vcop::transcript

int main(int argc, char** argv) try {
  using std::filesystem::canonical;
  if (argc != 4) throw std::invalid_argument("usage: run_transcripts FILE SOURCE_FOLDER BUILD_FOLDER");
  return vcop::transcript::check_file(canonical(argv[1]), canonical(argv[2]), canonical(argv[3]));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
