// Saves results for each item of a stream. Failures throw base::Error.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "driver/run.hpp"
#include "io/stream/writer.hpp"
#include "suite/stream_sources.hpp"

namespace vcop::suite {

class OutputStreams {
 public:
  /// Adds a result. Those that name planes of one file make its pictures together.
  void add(const std::string& result, io::StreamTarget target);
  /// After the last add(). A file may take the place of one of `inputs` only if nothing of that is lost.
  void open(const RunSpec& spec, const isa::Program& program, const InputStreams& inputs,
            io::OutputSet& files);

  /// Reads and encodes the results of an item. Several threads may call it at once.
  std::vector<io::PendingWrite> prepare(std::int64_t index, const driver::Run& run) const;
  /// Returns warnings.
  base::Diagnostics finish();

 private:
  struct Output {
    std::vector<std::string> results;  ///< one for each of the target's planes
    io::StreamTarget target;
    std::unique_ptr<io::StreamWriter> writer{};
  };

  std::vector<Output> outputs_;
};

}  // namespace vcop::suite
