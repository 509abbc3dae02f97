#pragma once

#include <vector>

#include "emu/jit/lower/range_analysis.hpp"
#include "emu/jit/plan.hpp"
#include "emu/jit/x86/code.hpp"

namespace vcop::emu::jit {

/// A compiled command, with what it takes for granted.
class Kernel {
 public:
  /// Throws std::runtime_error if the host refuses the code.
  Kernel(const Job& job, const Memory& memory) : Kernel(job, lower(job), memory) {}

  /// Whether it is right for this run, and tests no bounds that the run's plan could prove.
  bool suits(const Context& context, const Outline& outline, const Plan& plan) const;
  /// Widens `facts` so that code compiled for them could take this one's place too.
  void generalise(const Shape& shape, Facts& facts) const;

  const Linkage& linkage() const { return linkage_; }
  const Code& code() const { return code_; }

 private:
  struct Assumption {
    Fact fact;
    Range range;
  };

  Kernel(const Job& job, const Lowered& lowered, const Memory& memory);

  Shape shape_;
  std::vector<Assumption> assumptions_;
  std::vector<Reach> reaches_;
  Linkage linkage_;
  Code code_;
};

}  // namespace vcop::emu::jit
