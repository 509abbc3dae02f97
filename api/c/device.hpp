// The device that a C test bench drives: one machine, whose registers and memory last from call to call.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>

#include "api/c/host_window.hpp"
#include "api/c/run_plan.hpp"
#include "emu/core.hpp"
#include "profile/profile.hpp"

namespace vcop::runtime {

/// It prints nothing. Misuse throws base::Error, and what goes wrong while running goes to its log.
class Device {
 public:
  /// Called around the runs of each plan, with the loans in place.
  class Listener {
   public:
    virtual ~Listener() = default;
    virtual void starting(const RunPlan& plan) = 0;
    virtual void ended(const RunPlan& plan) = 0;
  };

  explicit Device(const emu::Settings& settings);

  LoadedKernel& load(vcop_kernel& kernel);
  void init(const LoadedKernel& kernel, const vcop_argument* arguments, std::uint16_t* block,
            TripCounts trips);
  /// Runs the commands from what the block holds now, to their end or to a fault.
  void run(LoadedKernel& kernel, const std::uint16_t* block, emu::Observers observers, Listener& listener);
  void wait();

  /// The word of VCOP_READ_BUF_SWITCH().
  std::uint32_t owners();
  void set_owners(std::uint32_t word);
  void set_view(isa::View view);

  emu::System& system() { return window_.system(); }
  HostWindow& window() { return window_; }
  Heap& heap() { return heap_; }
  /// Of all calls so far.
  profile::Profile profile();

 private:
  void require_block(const LoadedKernel& kernel, const std::uint16_t* block) const;
  void bind(LoadedKernel& kernel, const PlannedRun& run);

  HostWindow window_;
  emu::Core core_;
  Heap heap_;
  BlockRegistry blocks_;
  RunPlan plan_;
  std::deque<LoadedKernel> kernels_;
};

}  // namespace vcop::runtime
