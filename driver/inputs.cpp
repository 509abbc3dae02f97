#include "driver/inputs.hpp"

#include <algorithm>
#include <iterator>

namespace vcop::driver {

base::Diagnostics warnings_of(const io::Data& data, bool of_shape) {
  base::Diagnostics warnings;
  std::ranges::copy_if(data.warnings, std::back_inserter(warnings),
                       [of_shape](const base::Diagnostic& warning) {
                         return (warning.name == name(base::Warning::NumberedHeading)) == of_shape;
                       });
  return warnings;
}

base::Diagnostics warnings_of(const Inputs& inputs) {
  base::Diagnostics warnings;
  for (const auto& [name, data] : inputs) std::ranges::move(warnings_of(data), std::back_inserter(warnings));
  return warnings;
}

int sample_rate_of(const Inputs& inputs) {
  const auto sound =
      std::ranges::find_if(inputs, [](const auto& input) { return input.second.sample_rate != 0; });
  return sound == inputs.end() ? 0 : sound->second.sample_rate;
}

}  // namespace vcop::driver
