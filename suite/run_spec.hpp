// What to run, on what, and what should come of it. A test case gives one, and so does a command line.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "driver/load.hpp"
#include "driver/results.hpp"
#include "emu/settings.hpp"
#include "io/read_log.hpp"
#include "io/stream/picture.hpp"

namespace vcop::suite {

/// A data file, or an array that a test case spells out.
struct DataSource {
  std::string path;
  std::optional<io::Data> literal{};
  bool is_stream = false;  ///< even if its name does not say so

  /// The purpose goes into the io::ReadLog.
  io::Data read(io::Purpose purpose = io::Purpose::Golden) const;
};

/// By the buffer's name.
using DataSources = std::map<std::string, DataSource>;

/// Part of a stream. Both ends are included.
struct ItemRange {
  std::int64_t first = 0;
  std::optional<std::int64_t> last{};
};

/// When a result is saved.
enum class Saved : std::uint8_t { AtEnd, EachItem };

struct RunSpec {
  driver::Request request;
  DataSources inputs{};
  DataSources expectations{};  ///< by the result's name, which may be a probe's
  std::uint64_t tolerance = 0;
  std::set<std::string> unordered{};  ///< the results whose rows may come in any order
  emu::Settings settings{};
  base::WarningPolicy warnings{};
  /// For source that a test case holds: the line of the test file on which each of its lines starts.
  std::vector<int> source_lines{};
  ItemRange items{};
  const io::PixelFormat* pixel_format = nullptr;  ///< of .yuv files

  bool is_stream(const DataSource& input) const;
  bool is_streamed() const;
  /// Whether it expects YUV pictures, which only a StreamedRun reads, even if it has just one.
  bool expects_pictures() const;

  driver::Criterion criterion(const std::string& name) const { return {tolerance, unordered.contains(name)}; }
  /// The results that it compares. Throws if it calls another unordered.
  std::vector<std::string> compared() const;

  /// Reads the files afresh, but for streams.
  driver::Inputs read_inputs() const;
  /// driver::load(), with the expectations that may give a kernel's pointers their shapes, and with the
  /// warnings of the inputs' readers.
  driver::Loaded load(const driver::Inputs& given) const;
  /// The warnings of their readers, but for those that are silenced.
  base::Diagnostics warnings_of(const driver::Inputs& arrays) const;
  /// Records the files that it names as read, so that they are safe even from a run that ends before it reads
  /// them.
  void protect_files() const;
  /// Records the includes and tables of its program too, which only loading the program tells.
  void protect_sources() const;
  /// A buffer may be saved over its own input. One that has none may be saved over an input of its shape,
  /// which is how a filter works in place. Only a stream replaces a stream. `path` may be that of numbered
  /// files.
  std::optional<io::Purpose> may_replace(const isa::Program& program, const std::string& buffer,
                                         const std::string& path, Saved when) const;
  /// Counts the lines of a case's own source from the top of the test file.
  base::Diagnostics renumbered(base::Diagnostics diagnostics) const;
};

}  // namespace vcop::suite
