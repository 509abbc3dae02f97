// The files that a program is made of. Each is read once, so that the program can be made again, for other
// shapes, from what its files held at first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "io/data.hpp"

namespace vcop::driver {

/// Several threads may share one. Failures throw base::Error, and are not remembered.
class FileCache {
 public:
  FileCache() = default;
  /// Has these texts to include or import, and never looks for another on disk.
  explicit FileCache(std::map<std::string, std::optional<std::string>> texts)
      : texts_(std::move(texts)), has_every_text_(true) {}

  /// The program's own file.
  const std::vector<std::uint8_t>& bytes(const std::string& path, std::size_t max_bytes);
  /// The text of a file that a source includes or imports, or none if there is no such file.
  const std::optional<std::string>& text(const std::string& path);
  /// A data file that a source names.
  const io::Data& data(const std::string& path);

 private:
  template <class Value, class Read>
  const Value& remember(std::map<std::string, Value>& known, const std::string& path, const Read& read);

  std::mutex mutex_;
  std::map<std::string, std::vector<std::uint8_t>> bytes_;
  std::map<std::string, std::optional<std::string>> texts_;
  std::map<std::string, io::Data> data_;
  bool has_every_text_ = false;
};

/// Calls `read` for a front end. That adds the place of its directive, so the cause must carry that of the
/// file.
auto with_place_in_cause(const auto& read) {
  try {
    return read();
  } catch (const base::Error& error) {
    const base::Place& place = error.location.place;
    const std::string line = place.line == 0 ? "" : fmt::format(":{}", place.line);
    base::fail(error.name, {}, "{}{}: {}", place.file, line, error.message);
  }
}

}  // namespace vcop::driver
