// Each file of advice/ is slow in one way, and its comments that start with ";> " are the advice that it must
// get. Following any of that must take exactly the cycles that it promises.

#include "api/advice/advice.hpp"

#include <filesystem>
#include <sstream>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "io/text.hpp"
#include "tests/timing/runs.hpp"

namespace vcop::api {
namespace {

/// As a user would: retypes the lines in the file, and adds the arguments to the command.
Request follow(const Change& change, Request request) {
  std::istringstream lines(*request.text);
  request.text->clear();
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    for (const LineEdit& edit : change.edits) {
      if (edit.line == number) line = edit.text;
    }
    if (!line.empty()) *request.text += line + '\n';
  }
  request.arguments = change.arguments;
  return request;
}

std::string marked_lines(const std::string& source) {
  std::string marked;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(";> ")) marked += line.substr(3) + '\n';
  }
  return marked;
}

TEST(Advice, GivesTheCyclesThatItPromises) {
  int pieces = 0;
  for (const auto& entry : std::filesystem::directory_iterator(VCOP_SOURCE_DIR "/tests/timing/advice")) {
    const Request request{.path = entry.path(), .text = io::read_text(entry.path(), 1 << 16)};
    const auto program = test_support::assembled(request);
    const auto start = std::make_unique<emu::Sequencer>(program, emu::Settings{});
    const auto run = test_support::ran(program);
    std::string given;
    for (const Advice& advice : advise(*start, *run, request).advice) {
      const auto followed = test_support::ran(test_support::assembled(follow(advice.change, request)));
      EXPECT_FALSE(followed->system().log.faulted()) << advice.change.title;
      EXPECT_EQ(followed->totals().cycles, advice.cycles) << advice.change.title;
      EXPECT_LT(advice.cycles, run->totals().cycles) << advice.change.title;
      given += advice.change.title + '\n';
      ++pieces;
    }
    EXPECT_EQ(given, marked_lines(*request.text)) << request.path;
  }
  EXPECT_GT(pieces, 12);
}

}  // namespace
}  // namespace vcop::api
