// Each file of advice/ and advice-dram/ is slow in one way, and its comments that start with ";> " are the
// advice that it must get. Following any of that must take exactly the cycles that it promises, and change no
// result.

#include "profile/advice/advice.hpp"

#include <algorithm>
#include <filesystem>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "base/text.hpp"
#include "io/input.hpp"
#include "isa/print/disassemble.hpp"
#include "tests/timing/runs.hpp"
#include "tests/timing/slow_program.hpp"

namespace vcop::profile {
namespace {

/// As a user would: retypes the lines in the file, and adds the arguments to the command.
driver::Request follow(const Change& change, driver::Request request) {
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

/// Every buffer must hold what it did, but for the padding of its rows. Only where the change gives a buffer
/// new contents or a new shape may it differ, and then it must not be a result.
void expect_same_contents(const emu::Sequencer& run, const emu::Sequencer& followed, const Change& change) {
  for (const isa::Buffer& buffer : run.program().buffers) {
    const isa::BufferId id = *run.program().find_buffer(buffer.name);
    const isa::BufferId same = followed.program().find_buffer(buffer.name).value();
    const isa::Buffer& edited = followed.program()[same];
    const auto padding = std::ranges::find(change.paddings, buffer.name, &Padding::buffer);
    const bool is_padded = padding != change.paddings.end();
    if (!is_padded && (edited.shape != buffer.shape || edited.contents != buffer.contents)) {
      EXPECT_TRUE(buffer.is_local() && !buffer.output && change.resizes) << buffer.name;
      continue;
    }
    const std::int64_t columns = is_padded ? padding->columns : 1;
    const std::int64_t new_columns = is_padded ? padding->new_columns : 1;
    for (std::int64_t n = 0; n < buffer.element_count(); ++n) {
      if (n % columns >= new_columns) continue;
      ASSERT_EQ(followed.machine().element(followed.program(), same, n / columns * new_columns + n % columns),
                run.machine().element(run.program(), id, n))
          << buffer.name << ", element " << n;
    }
  }
}

std::string marked_lines(const std::string& source) {
  std::string marked;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(";> ")) marked += line.substr(3) + '\n';
  }
  return marked;
}

/// Follows each piece of advice, and returns their titles.
std::string follow_all(const driver::Request& request, const emu::Settings& settings = {}) {
  const auto program = test_support::assembled(request);
  const auto start = std::make_unique<emu::Sequencer>(program, settings);
  const auto run = test_support::ran(program, settings);
  std::string titles;
  for (const Advice& advice : advise(*start, *run, request).advice) {
    const std::string title = fmt::format("{}", fmt::join(advice.change.actions, ", and "));
    SCOPED_TRACE(request.path + ": " + title);
    const auto followed =
        test_support::ran(test_support::assembled(follow(advice.change, request)), settings);
    EXPECT_FALSE(followed->system().log.faulted());
    EXPECT_EQ(followed->totals().cycles, advice.totals.cycles);
    EXPECT_LT(advice.totals.cycles, run->totals().cycles);
    expect_same_contents(*run, *followed, advice.change);
    titles += title + '\n';
  }
  return titles;
}

/// Returns the number of files.
int expect_marked_advice(const char* folder, const emu::Settings& settings) {
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const driver::Request request{.path = entry.path(), .text = io::read_text(entry.path(), 1 << 16)};
    EXPECT_EQ(follow_all(request, settings), marked_lines(*request.text)) << request.path;
    ++files;
  }
  return files;
}

TEST(Advice, GivesTheCyclesThatItPromises) {
  EXPECT_GT(expect_marked_advice(VCOP_SOURCE_DIR "/tests/timing/advice", {}), 12);
}

TEST(Advice, LaysFramesOutForDram) {
  EXPECT_GT(expect_marked_advice(VCOP_SOURCE_DIR "/tests/timing/advice-dram",
                                 {.dma = {.dram = emu::dram_devices.data()}}),
            3);
}

TEST(Advice, KeepsItsPromisesOnRandomPrograms) {
  int advised = 0;
  for (std::uint64_t seed = 0; seed < test_support::seed_count(3); ++seed) {
    const auto program = test_support::drawn(seed, {.faults = false, .frames = seed % 4 == 0});
    if (!follow_all({.path = fmt::format("seed {}", seed), .text = isa::disassemble(*program)}).empty())
      ++advised;
  }
  EXPECT_GT(advised, 0);
}

TEST(Advice, KeepsItsPromisesOnSlowPrograms) {
  const std::uint64_t seeds = test_support::seed_count(12);
  std::string titles;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    titles += follow_all({.path = fmt::format("seed {}", seed), .text = test_support::slow_program(seed)});
  }
  RecordProperty("pieces", static_cast<int>(std::ranges::count(titles, '\n')));
  for (const char* kind : {"move ", "reorder ", "fold ", "pad ", "PDDA", "raise "}) {
    EXPECT_NE(titles.find(kind), std::string::npos) << kind;
  }
}

}  // namespace
}  // namespace vcop::profile
