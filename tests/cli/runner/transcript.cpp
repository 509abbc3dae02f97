#include "tests/cli/runner/transcript.hpp"

#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

#include <fnmatch.h>
#include <sys/wait.h>

namespace vcop::transcript {
namespace {

bool line_matches(std::string_view expected, const std::string& line) {
  std::string pattern;
  while (!expected.empty()) {
    const bool gap = expected.starts_with("...");
    pattern += gap ? "*" : std::string{'\\', expected[0]};
    expected.remove_prefix(gap ? 3 : 1);
  }
  return ::fnmatch(pattern.c_str(), line.c_str(), 0) == 0;
}

bool rest_matches(std::span<const std::string> expected, std::span<const std::string> output) {
  if (expected.empty()) return output.empty();
  if (!expected[0].ends_with("...") || expected[0].find_first_not_of(" .") != std::string::npos) {
    return !output.empty() && line_matches(expected[0], output[0]) &&
           rest_matches(expected.subspan(1), output.subspan(1));
  }
  for (std::size_t skipped = 0; skipped <= output.size(); ++skipped) {
    if (rest_matches(expected.subspan(1), output.subspan(skipped))) return true;
  }
  return false;
}

}  // namespace

Lines split_lines(const std::string& text) {
  Lines lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    lines.push_back(line.substr(0, line.find_last_not_of(' ') + 1));
  }
  return lines;
}

std::vector<Exchange> parse(std::span<const std::string> lines, int first_line) {
  std::vector<Exchange> exchanges;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const std::string& line = lines[index];
    if (line.starts_with("$ ")) {
      exchanges.push_back({first_line + static_cast<int>(index), line.substr(2), {}});
    } else if (!exchanges.empty()) {
      Exchange& last = exchanges.back();
      if (last.expected.empty() && (line.starts_with("> ") || line == ">")) {
        last.command += "\n" + line.substr(line == ">" ? 1 : 2);
      } else if (last.expected.empty() && last.command.ends_with('\\')) {
        last.command += "\n" + line;
      } else {
        last.expected.push_back(line);
      }
    }
  }
  return exchanges;
}

Reply run(const std::string& command) {
  ::setenv("TRANSCRIPT_COMMAND", command.c_str(), 1);
  std::FILE* pipe = ::popen(R"(bash -c "$TRANSCRIPT_COMMAND" 2>&1 </dev/null)", "r");
  if (pipe == nullptr) throw std::runtime_error("cannot start a shell");
  std::string text;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;) text += static_cast<char>(c);
  const int status = ::pclose(pipe);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), split_lines(text)};
}

bool matches(const Lines& expected, const Lines& output) { return rest_matches(expected, output); }

}  // namespace vcop::transcript
