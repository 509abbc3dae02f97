// What to run, on what, and what should come of it. A test case gives one, and so does a command line.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "driver/load.hpp"
#include "emu/settings.hpp"

namespace vcop::suite {

/// A data file, or an array that a test case spells out.
struct DataSource {
  std::string path;
  std::optional<io::Data> literal{};

  io::Data read() const { return literal ? *literal : io::read_data(path); }
};

/// By the buffer's name.
using DataSources = std::map<std::string, DataSource>;

struct RunSpec {
  driver::Request request;
  DataSources inputs{};
  DataSources expectations{};
  std::uint64_t tolerance = 0;
  emu::Settings settings{};
  base::WarningPolicy warnings{};

  /// Reads the files afresh.
  driver::Inputs read_inputs() const;
  /// Whether `path` is the program or an input, under any name.
  bool reads(const std::string& path) const;
};

}  // namespace vcop::suite
