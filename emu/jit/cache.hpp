// Finds compiled code that suits a run, and bounds how much is kept.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "emu/jit/compiled_command.hpp"
#include "emu/jit/recent_calls.hpp"

namespace vcop::emu::jit {

/// How a command's last run that had no taps was timed. Most tiles have the parameters of the one before, and
/// comparing those is much quicker than asking the AnalyticTimer.
struct LastTiming {
  isa::Parameters parameters;
  isa::Increments increments{};
  std::uint64_t iterations = 0;  ///< 0 if there has been no such run
  Beats beats;

  bool starts_like(const CommandRun& run) const {
    return iterations != 0 && parameters == run.parameters && increments == run.increments;
  }
};

/// The compiled code of one program. Commands with the same instructions share it.
class Cache {
 public:
  /// For one list of instructions, the compiled command that find_or_compile() gave longest ago goes. When
  /// all the code passes its bound, all of it goes.
  static constexpr std::size_t max_variants = 32;
  static constexpr std::size_t max_code_bytes = std::size_t{8} << 20;
  /// A packed loop is compiled for its strides. Past this many variants, new ones have none, so that a
  /// command whose strides keep changing is not compiled for ever.
  static constexpr std::size_t max_packed_variants = 16;

  struct Entry {
    CommandSummary summary;
    std::list<CompiledCommand>* variants;  ///< the latest from find_or_compile() first
    RecentCalls calls{};
    LastTiming last_timing{};
  };

  Entry& entry(const isa::Program& program, const isa::Command& command) {
    if (latest_ == nullptr || latest_->first != &command) latest_ = &find_or_add(program, command);
    return latest_->second;
  }
  /// A call of code that suits the run, which is compiled if need be. The reference lasts until the next.
  Call& call_for(const Context& context, std::span<const Tap> taps, bool stops_anywhere,
                 Workspace& workspace);

  /// Reads the bounds of a command's memory ops again.
  void rebind(const isa::Program& program, const isa::Command& command);

  std::uint64_t compilations() const { return compilations_; }
  std::size_t code_bytes() const { return code_bytes_; }

 private:
  struct Family {
    const isa::Command* example;
    std::list<CompiledCommand> variants;
  };

  using Entries = std::unordered_map<const isa::Command*, Entry>;

  Entries::value_type& find_or_add(const isa::Program& program, const isa::Command& command);
  const CompiledCommand& find_or_compile(const Entry& entry, const Context& context, const Plan& plan);
  void compile(const Entry& entry, const Context& context, const Plan& plan);

  std::list<Family> families_;
  Entries entries_;
  Entries::value_type* latest_ = nullptr;
  std::uint64_t compilations_ = 0;
  std::uint64_t generation_ = 0;  ///< counts the times that code was dropped
  std::size_t code_bytes_ = 0;
};

}  // namespace vcop::emu::jit
