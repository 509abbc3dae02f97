#pragma once

#include <vector>

#include "tests/programs/harness.hpp"
#include "tests/programs/plain/images.hpp"

namespace vcop::program_tests {

/// The job of both basics/histogram and frames/histogram.
inline Arrays histogram_job(const Case& given) {
  const plain::Histogram bins = plain::histogram(given.inputs.at("src").bytes());
  return {{"bins", io::Array::from_values({256}, std::vector<std::int64_t>(bins.begin(), bins.end()))}};
}

}  // namespace vcop::program_tests
