#include <gtest/gtest.h>

#include "driver/arrays.hpp"
#include "suite/test_case.hpp"
#include "tests/programs/harness.hpp"

namespace vcop::program_tests {
namespace {

/// In the type and the shape of each one's buffer.
Arrays arrays_for(const isa::Program& program, const std::map<std::string, suite::DataSource>& sources) {
  Arrays arrays;
  for (const auto& [name, source] : sources) {
    const isa::Buffer& buffer = program[driver::find_buffer(program, name)];
    io::Data data = source.read();
    base::Shape shape = buffer.shape;
    if (buffer.length && !buffer.length_in_rows) shape = {static_cast<std::int64_t>(data.array.size())};
    if (buffer.length_in_rows) shape[0] = data.array.shape()[0];
    arrays[name] = io::fit(std::move(data), buffer.type, shape);
  }
  return arrays;
}

}  // namespace

void expect_goldens_right(const Subject& subject) {
  const std::vector<suite::TestCase> cases =
      suite::read_cases(VCOP_SOURCE_DIR "/programs/" + subject.name + ".test.toml");
  ASSERT_FALSE(cases.empty());
  for (const suite::TestCase& test : cases) {
    SCOPED_TRACE(test.file + ": " + test.name);
    const auto program = driver::load(test.spec.request, test.spec.read_inputs()).program;
    ASSERT_TRUE(program);
    const Arrays goldens = arrays_for(*program, test.spec.expectations);
    Arrays right = subject.job({arrays_for(*program, test.spec.inputs), test.spec.request.arguments});
    std::erase_if(right, [&goldens](const auto& entry) { return !goldens.contains(entry.first); });
    expect_same(goldens, right);
  }
}

}  // namespace vcop::program_tests
