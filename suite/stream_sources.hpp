// The streams that a run reads, as its inputs or as what it expects. Failures throw base::Error.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/stream/reader.hpp"
#include "suite/run_spec.hpp"

namespace vcop::suite {

/// One file or pipe, and the buffers that take their items from it.
class StreamSource {
 public:
  StreamSource(const DataSource& source, const io::PixelFormat* pixel_format, io::Purpose purpose);

  void add_buffer(const std::string& name, io::Plane plane) { planes_.emplace(name, plane); }
  /// Whether cut_for() must come before anything is read.
  bool needs_program() const { return reader_->needs_buffer(); }
  void cut_for(const isa::Program& program);

  /// Moves on to an item, which is not before the present one. Returns false if the stream ends first.
  bool move_to(std::int64_t item);
  /// The present item, for each buffer.
  driver::Inputs item() const;

  /// The items that have been read, or skipped.
  std::int64_t passed() const { return passed_; }
  const io::StreamReader& reader() const { return *reader_; }
  const base::Place& place() const { return place_; }

 private:
  io::Purpose purpose_;
  std::unique_ptr<io::StreamReader> reader_;
  base::Place place_;
  std::map<std::string, io::Plane> planes_;
  std::int64_t passed_ = 0;
  bool has_ended_ = false;
};

/// Buffers that name the same file share one source, since a pipe can be read only once.
std::vector<StreamSource> open_sources(const DataSources& sources, const io::PixelFormat* pixel_format,
                                       io::Purpose purpose);

}  // namespace vcop::suite
