// The observer that runs the checks of Settings::check.
#pragma once

#include <optional>

#include "emu/checks/arithmetic.hpp"
#include "emu/checks/blocks.hpp"
#include "emu/checks/staleness.hpp"
#include "emu/observer.hpp"
#include "emu/timing/pipeline.hpp"

namespace vcop::emu {

/// The checks that watch every lane: Settings::check. It sees the iterations that the reference engine runs.
/// `stale-read` needs the context's timer, which a run lacks only if the JIT has ruled that warning out. It
/// is a value, so that a snapshot can hold it.
class Checker : public Observer {
 public:
  void command_started(const Context& context) override;
  void executing(const Context& context, const isa::Statement& statement) override;
  void accessing(const Context& context, const isa::Statement& statement, const Access& access) override;
  void executed(const Context& context, const isa::Statement& statement) override;
  void iteration_ended(const Context& context) override;

  /// After iterations that it has not seen, in a run for which the JIT has ruled out `stale-read`.
  void resume(const Pipeline& pipeline) { staleness_ = Staleness(pipeline.issued()); }
  BlockGuard& blocks() { return blocks_; }

 private:
  Staleness staleness_;
  BlockGuard blocks_;
  /// Of the instruction that is executing.
  Operands operands_{};
  std::optional<Access> access_;
};

}  // namespace vcop::emu
