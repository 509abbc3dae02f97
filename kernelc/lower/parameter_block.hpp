// A command's parameter block, laid out exactly as TI's compiler does it, since real code patches blocks at
// fixed offsets. docs/kernel-c.md states the rule.
//
// A parameter's place depends on the requests that follow it. So a request gives a provisional register,
// which final_register() translates once the block has been laid out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "isa/command.hpp"
#include "isa/formula.hpp"

namespace vcop::kernelc {

struct ParameterRequest {
  /// Requests share if they have the same use, size and text.
  enum class Use : std::uint8_t { Init, Base, Pattern, Bounds, Scale, RoundSat, Increment };

  Use use;
  std::string text;
  std::vector<isa::Formula> halfwords;  ///< one, two or four
  base::Span span;
  /// For a RND_SAT word that saturates: the provisional register of its bounds, whose number the word holds.
  std::optional<isa::PReg> bounds{};
};

/// The two halfwords of a 32-bit value.
std::vector<isa::Formula> halves(const isa::Formula& word);

class ParameterBlock {
 public:
  /// Throws base::Error once there are more parameters than the machine has.
  isa::PReg request(ParameterRequest wanted);

  /// Places the requests, and returns what to write from P6 on. Throws base::Error if they do not fit.
  std::vector<isa::ParameterFormula> lay_out();
  /// Registers that no request gave, such as P0, stay as they are.
  isa::PReg final_register(isa::PReg provisional) const;

 private:
  void place(std::size_t index, int lowest);
  [[noreturn]] void fail_full(base::Span span) const;

  std::vector<ParameterRequest> requests_;
  std::vector<isa::PReg> places_;  ///< of each request
  std::uint64_t taken_ = 0;        ///< bit n stands for Pn
};

}  // namespace vcop::kernelc
