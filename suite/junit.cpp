#include "suite/junit.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/text.hpp"

namespace vcop::cli {
namespace {

std::string junit_totals(std::span<const Outcome> outcomes) {
  double seconds = 0;
  for (const Outcome& outcome : outcomes) seconds += outcome.seconds;
  return fmt::format(R"(tests="{}" failures="{}" errors="0" time="{:.6f}")", outcomes.size(),
                     std::ssize(outcomes) - std::ranges::count_if(outcomes, &Outcome::passed), seconds);
}

std::string junit_case(const TestCase& test, const Outcome& outcome) {
  const std::string start =
      fmt::format(R"(    <testcase name="{0}" classname="{1}" file="{1}" line="{2}" time="{3:.6f}")",
                  base::xml_text(test.name), base::xml_text(test.file), test.line, outcome.seconds);
  if (outcome.passed()) return start + "/>\n";
  const std::string& lines = outcome.complaints;
  const std::string message =
      outcome.errors.empty() ? lines.substr(2, lines.find('\n') - 2) : outcome.errors.front().message;
  return fmt::format("{}>\n      <failure message=\"{}\">{}</failure>\n    </testcase>\n", start,
                     base::xml_text(message), base::xml_text(outcome.explanation({})));
}

}  // namespace

std::string junit_report(std::span<const TestCase> cases, std::span<const Outcome> outcomes) {
  std::string xml = fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"vcop\" {}>\n",
                                junit_totals(outcomes));
  for (std::size_t first = 0, end = 0; first < cases.size(); first = end) {
    while (end < cases.size() && cases[end].file == cases[first].file) ++end;
    xml += fmt::format("  <testsuite name=\"{}\" {}>\n", base::xml_text(cases[first].file),
                       junit_totals(outcomes.subspan(first, end - first)));
    for (std::size_t index = first; index < end; ++index) xml += junit_case(cases[index], outcomes[index]);
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

}  // namespace vcop::cli
