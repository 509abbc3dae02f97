#include "suite/run_spec.hpp"

#include <algorithm>
#include <filesystem>

namespace vcop::suite {

driver::Inputs RunSpec::read_inputs() const {
  driver::Inputs result;
  for (const auto& [name, source] : inputs) result.emplace(name, source.read());
  return result;
}

bool RunSpec::reads(const std::string& path) const {
  const auto is_same = [&path](const std::string& other) {
    std::error_code absent;
    return std::filesystem::is_regular_file(path, absent) && std::filesystem::equivalent(path, other, absent);
  };
  return is_same(request.path) ||
         std::ranges::any_of(inputs, [&](const auto& input) { return is_same(input.second.path); });
}

}  // namespace vcop::suite
