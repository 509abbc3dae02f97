#include "tests/programs/harness.hpp"

#include <algorithm>
#include <random>
#include <set>
#include <utility>

#include <gtest/gtest.h>

#include "driver/run.hpp"

namespace vcop::program_tests {
namespace {

std::string path_of(const std::string& file) { return VCOP_SOURCE_DIR "/programs/" + file; }

std::string describe(const Subject& subject, const Case& given) {
  std::string text = subject.name;
  for (const auto& [name, array] : given.inputs) text += " " + name + base::format_shape(array.shape());
  for (const auto& [name, value] : given.arguments) text += " " + name + "=" + std::to_string(value);
  return text;
}

void expect_none(const base::Diagnostics& diagnostics) {
  for (const base::Diagnostic& diagnostic : diagnostics) {
    ADD_FAILURE() << diagnostic.message << " [" << diagnostic.name << "]";
  }
}

void expect_same_array(const std::string& name, const io::Array& actual, const io::Array& expected) {
  if (actual == expected) return;
  ASSERT_EQ(base::format_shape(actual.shape()), base::format_shape(expected.shape())) << name;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    ASSERT_EQ(actual.get(i), expected.get(i)) << name << base::format_position(actual.shape(), i);
  }
}

/// A list's order is not part of its job, so it is held against the job in sorted order.
io::Array sorted_rows(const io::Array& list) {
  const std::vector<std::int64_t> values = list.values();
  const auto width = static_cast<std::size_t>(list.shape()[1]);
  std::multiset<std::vector<std::int64_t>> rows;
  for (std::size_t at = 0; at < values.size(); at += width) rows.emplace(&values[at], &values[at] + width);
  io::Array sorted(list.type(), list.shape());
  std::size_t at = 0;
  for (const std::vector<std::int64_t>& row : rows) {
    for (const std::int64_t value : row) sorted.set(at++, value);
  }
  return sorted;
}

}  // namespace

std::int64_t Case::argument(const std::string& name, std::int64_t fallback) const {
  const auto found = arguments.find(name);
  return found == arguments.end() ? fallback : found->second;
}

Outcome run_program(const std::string& name, const Case& given, const emu::Settings& settings) {
  driver::Inputs inputs;
  for (const auto& [buffer, array] : given.inputs) inputs[buffer].array = array;
  const driver::Loaded loaded = driver::load(
      {.path = path_of(name + ".vasm"), .arguments = given.arguments, .cores = given.cores}, inputs);
  expect_none(loaded.diagnostics);
  if (!loaded.program) return {};

  driver::Run run(loaded.program, std::move(inputs), settings);
  run.execute();
  expect_none(run.diagnostics());
  Outcome outcome{.totals = run.sequencer().totals()};
  for (const isa::Buffer& buffer : loaded.program->buffers) {
    if (!buffer.output) continue;
    const io::Array result = run.read(buffer.name);
    outcome.outputs[buffer.name] = buffer.length_in_rows ? sorted_rows(result) : result;
  }
  return outcome;
}

void expect_same(const Arrays& actual, const Arrays& expected) {
  ASSERT_EQ(actual.size(), expected.size()) << "the number of outputs";
  for (const auto& [name, array] : expected) expect_same_array(name, actual.at(name), array);
}

Outcome expect_right(const Subject& subject, const Case& given) {
  SCOPED_TRACE(describe(subject, given));
  Outcome outcome = run_program(subject.name, given);
  expect_same(outcome.outputs, subject.job(given));
  return outcome;
}

void expect_right_and_clean(const Subject& subject, const Case& given) {
  const Arrays outputs = expect_right(subject, given).outputs;
  SCOPED_TRACE(describe(subject, given) + ", with checks or a single buffer");
  expect_same(run_program(subject.name, given, {.check = true, .fill = {.seed = 1}}).outputs, outputs);
  expect_same(run_program(subject.name, given, {.single_buffer = true}).outputs, outputs);
}

io::Array photograph(const std::string& file) { return io::read_data(path_of("images/" + file)).array; }

io::Array noise(base::ElementType type, base::Shape shape, std::uint64_t seed) {
  io::Array array(type, std::move(shape));
  std::mt19937_64 random(seed);
  std::ranges::generate(array.bytes(), [&random] { return static_cast<std::uint8_t>(random()); });
  return array;
}

}  // namespace vcop::program_tests
