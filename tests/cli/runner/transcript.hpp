#pragma once

// A transcript shows commands, each after "$ ", and under each what it prints. A command goes on in lines
// that start with "> ", or after a backslash. In what is printed, "..." stands for any text, and alone for
// any lines.

#include <span>
#include <string>
#include <vector>

namespace vcop::transcript {

using Lines = std::vector<std::string>;

struct Exchange {
  int line = 0;
  std::string command;
  Lines expected;
};

struct Reply {
  int status = 0;
  Lines output;  ///< standard output and standard error together
};

/// Blanks at the ends of lines are dropped.
Lines split_lines(const std::string& text);

/// `first_line` is the number of lines[0]. What comes before the first command is left out.
std::vector<Exchange> parse(std::span<const std::string> lines, int first_line);

/// Runs a command in bash, with nothing on standard input.
Reply run(const std::string& command);

/// Whether `expected` accounts for all of `output`.
bool matches(const Lines& expected, const Lines& output);

}  // namespace vcop::transcript
