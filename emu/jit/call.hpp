#pragma once

// One call of compiled code: the run's state goes into a CallFrame, and comes back out of it.

#include <cstdint>
#include <vector>

#include "emu/jit/compiled_command.hpp"

namespace vcop::emu::jit {

/// Memory that calls use one after another.
struct Workspace {
  std::vector<std::uint8_t> staging;
  std::vector<isa::LaneMask> tapped_masks;
  std::vector<std::int32_t> tapped_lanes;
};

/// A call of compiled code, with its arguments. Once prepared for one run, it can be made for any run that
/// has the same RecentCalls::Circumstances, unless the command has streams.
class Call {
 public:
  /// The code, the summary and the plan must outlast the calls.
  void prepare(const CompiledCommand& compiled, const CommandSummary& summary, const Plan& plan,
               const Context& context, Workspace& workspace);
  /// Runs `budget` iterations, or to the end of the row that they end in, unless the run stops or a test
  /// fails sooner. It gives how many it completed, and leaves their taps' record in the workspace.
  std::uint64_t make(const Context& context, std::uint64_t budget, Workspace& workspace);

  const CompiledCommand& compiled() const { return *compiled_; }
  /// Whether the packed loop ran in the latest call.
  bool has_packed() const { return frame_.has_packed != 0; }

 private:
  const CompiledCommand* compiled_ = nullptr;
  const CommandSummary* summary_ = nullptr;
  const Plan* plan_ = nullptr;
  bool may_pack_ = false;  ///< as far as the addresses tell
  CallFrame frame_{};
};

}  // namespace vcop::emu::jit
