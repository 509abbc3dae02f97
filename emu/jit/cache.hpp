// Finds compiled code that suits a run, and bounds how much is kept.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <unordered_map>
#include <vector>

#include "emu/jit/compiled_command.hpp"
#include "emu/jit/recent_plans.hpp"

namespace vcop::emu::jit {

/// The compiled code of one program. Commands with the same instructions share it.
class Cache {
 public:
  /// For one list of instructions, the least recently used compiled command goes. When all the code passes
  /// its bound, all of it goes.
  static constexpr std::size_t max_variants = 32;
  static constexpr std::size_t max_code_bytes = std::size_t{8} << 20;
  /// A packed loop is compiled for its strides. Past this many variants, new ones have none, so that a
  /// command whose strides keep changing is not compiled for ever.
  static constexpr std::size_t max_packed_variants = 16;

  struct Entry {
    CommandSummary summary;
    std::list<CompiledCommand>* variants;  ///< the most recently used first
    RecentPlans plans{};
  };

  /// The entry of the command that is running.
  Entry& entry(const Context& context);
  /// Code that suits the run, which is compiled if need be. The reference lasts until the next call.
  const CompiledCommand& find_or_compile(const Entry& entry, const Context& context, const Plan& plan);

  /// Reads the bounds of a command's memory ops again.
  void rebind(const isa::Program& program, const isa::Command& command);

  std::uint64_t compilations() const { return compilations_; }
  std::size_t code_bytes() const { return code_bytes_; }

 private:
  struct Family {
    const isa::Command* example;
    std::list<CompiledCommand> variants;
  };

  void compile(const Entry& entry, const Context& context, const Plan& plan);

  std::list<Family> families_;
  std::unordered_map<const isa::Command*, Entry> entries_;
  std::uint64_t compilations_ = 0;
  std::size_t code_bytes_ = 0;
};

}  // namespace vcop::emu::jit
