// Holds the JIT against the reference engine on as many random programs as there is time for.

#include <charconv>
#include <cstdio>
#include <optional>
#include <string_view>

#include <fmt/format.h>

#include "tests/jit/rig/random.hpp"

namespace {

std::optional<std::uint64_t> to_number(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

}  // namespace

int main(int argc, char** argv) {
  const auto first = argc == 3 ? to_number(argv[1]) : std::nullopt;
  const auto count = argc == 3 ? to_number(argv[2]) : std::nullopt;
  if (!first || !count) {
    fmt::print(stderr, "usage: jit_soak FIRST_SEED COUNT\n");
    return 2;
  }
  std::uint64_t failures = 0;
  vcop::jit_tests::Coverage coverage;
  for (std::uint64_t done = 1; done <= *count; ++done) {
    const std::string problem = vcop::jit_tests::try_seed(*first + done - 1, coverage);
    failures += problem.empty() ? 0 : 1;
    fmt::print("{}", problem);
    if (done % 10'000 == 0 || done == *count) {
      fmt::print(
          "{} programs, {} failed; {} used 8-bit lanes, {} used 16-bit lanes, {} packed rows, and {} ran "
          "wholly on the JIT with the checks on\n",
          done, failures, coverage.in_bytes, coverage.in_halfwords, coverage.across_rows,
          coverage.checked_on_jit);
    }
    std::fflush(stdout);
  }
  for (const auto& [name, runs] : coverage.warnings) fmt::print("  {} of those raised {}\n", runs, name);
  return failures == 0 ? 0 : 1;
}
