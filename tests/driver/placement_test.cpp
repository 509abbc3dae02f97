#include <algorithm>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "driver/run.hpp"
#include "tests/support/rng.hpp"

namespace vcop::driver {
namespace {

/// Loads from all but two of its pointers, at strides of their own, and stores to those two.
Request random_kernel(std::uint64_t seed, int pointers) {
  test_support::Rng rng(seed);
  std::string parameters;
  std::string body;
  for (int n = 0; n < pointers; ++n) {
    parameters += fmt::format("{}__vptr_int16 p{}", n == 0 ? "" : ", ", n);
    body += fmt::format("__agen g{} = i * {};\n", n, 4 << rng.between(0, 3));
    body += n < pointers - 2 ? fmt::format("__vector v{0} = p{0}[g{0}];\n", n)
                             : fmt::format("p{0}[g{0}] = v0;\n", n);
  }
  return {.path = "random.k",
          .text = fmt::format("void k({}) {{ for (int i = 0; i < 40; i++) {{\n{}}} }}\n", parameters, body)};
}

std::int64_t cycles_of(const Request& request) {
  const Loaded loaded = load(request);
  if (!loaded.program) throw std::runtime_error(loaded.diagnostics.at(0).message);
  const auto run =
      std::make_unique<emu::Sequencer>(loaded.program, emu::Settings{.engine = emu::Engine::Reference});
  run->run();
  return run->totals().cycles;
}

/// The digits of `code`, in base 3, choose the ports.
Request placed(Request request, int pointers, int code) {
  constexpr std::array memories{isa::Region::Wbuf, isa::Region::IbufLA, isa::Region::IbufHA};
  for (int n = 0; n < pointers; ++n, code /= 3)
    request.kernel.places[fmt::format("p{}", n)] = memories[code % 3];
  return request;
}

TEST(Placement, IsAsFastAsAnyThatCanBeRun) {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const Request request = random_kernel(seed, 4);
    std::vector<std::int64_t> cycles(27);  // the ports are alike, so the last pointer can stay in one
    for (int code = 0; code < 27; ++code) cycles[code] = cycles_of(placed(request, 4, code));
    EXPECT_EQ(cycles_of(request), std::ranges::min(cycles)) << "seed " << seed;
    EXPECT_LT(std::ranges::min(cycles), cycles[0]);
  }
}

TEST(Placement, OfManyPointersBeatsRandomOnes) {
  const Request request = random_kernel(1, 8);
  const std::int64_t chosen = cycles_of(request);
  test_support::Rng rng(2);
  for (int trial = 0; trial < 20; ++trial)
    EXPECT_LE(chosen, cycles_of(placed(request, 8, rng.between(0, 6560))));
}

}  // namespace
}  // namespace vcop::driver
