// Machine code for a command, and the test of whether it suits a run.
#pragma once

#include <optional>
#include <vector>

#include "emu/jit/lower/range_analysis.hpp"
#include "emu/jit/pack/packing.hpp"
#include "emu/jit/plan.hpp"
#include "emu/jit/x86/code.hpp"

namespace vcop::emu::jit {

/// A compiled command, with what it takes for granted.
class CompiledCommand {
 public:
  /// With `may_pack`, it gets a packed loop if it can, which suits only the strides of the present run.
  /// Throws std::runtime_error if the host refuses the code.
  CompiledCommand(const CompileRequest& request, const Context& context, const Plan& plan, bool may_pack)
      : CompiledCommand(request, lower(request), context, plan, may_pack) {}

  /// Whether it is right for this run, and tests no bounds that the run's plan could prove.
  bool suits(const Context& context, const CommandSummary& summary, const Plan& plan) const;
  /// The part of suits() that may change under one plan: the ranges of the registers and the coefficients.
  bool suits_data(const Context& context, const CommandSummary& summary, const Plan& plan) const;
  /// Widens `facts` so that code compiled for them could take this one's place too.
  void generalise(const SpecializationKey& key, Facts& facts) const;

  const Linkage& linkage() const { return linkage_; }
  const std::optional<Packing>& packing() const { return packing_; }
  const Code& code() const { return code_; }

 private:
  struct Assumption {
    Fact fact;
    Range range;
  };

  CompiledCommand(const CompileRequest& request, Lowered&& lowered, const Context& context, const Plan& plan,
                  bool may_pack);

  SpecializationKey key_;
  std::vector<Assumption> assumptions_;
  std::vector<Reach> reaches_;
  Linkage linkage_;
  std::optional<Packing> packing_;
  Code code_;
};

}  // namespace vcop::emu::jit
