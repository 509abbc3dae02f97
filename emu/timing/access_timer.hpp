// The cycle model for the reference engine, which reports each access.
#pragma once

#include <cstddef>
#include <cstdint>

#include "emu/access.hpp"
#include "emu/command_run.hpp"
#include "emu/timing/beats.hpp"
#include "emu/timing/pipeline.hpp"

namespace vcop::emu {

/// The cycle model of one run of a command, told of each access as it happens. It is a value, so that a
/// snapshot can hold it.
class AccessTimer {
 public:
  explicit AccessTimer(const CommandRun& run);

  /// `statement` is a place in the body.
  void access(std::size_t statement, const Access& access);
  void end_iteration() { pipeline_.beat(); }
  /// Goes on from where another timer has taken the pipeline.
  void resume(const Pipeline& pipeline) { pipeline_ = pipeline; }
  Beats finish();

  /// The buffers, the ports and the last beat.
  const Pipeline& pipeline() const { return pipeline_; }
  /// The buffer of the VLD or VLD_EXP at a place in the body.
  const LoadBuffer& load_buffer(std::size_t statement) const {
    return pipeline_.load_buffers()[statement - first_load_];
  }

  bool operator==(const AccessTimer&) const = default;

 private:
  void store(const isa::Store& instruction, std::size_t statement, const Access& access);

  const isa::Command* command_;
  std::size_t first_load_;
  Pipeline pipeline_;
  /// For a scatter or a COLLAT with no lane enabled, which has no first byte: the port of its base.
  std::array<std::uint8_t, isa::max_body> idle_ports_{};
};

}  // namespace vcop::emu
