// A command as it is written. Its instructions are final but for their parameter registers, which are chosen
// once every address is known.
#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "isa/command.hpp"
#include "isa/formula.hpp"

namespace vcop::link {

inline constexpr std::array<std::string_view, isa::loop_count> loop_names{"I1", "I2", "I3", "I4"};

using ParameterSet = std::bitset<isa::parameter_count>;

/// Up to four parameters from `first`, less any past P63.
inline ParameterSet span_of_parameters(int first, int count) {
  return ParameterSet((1U << count) - 1) << first;
}

/// The bounds of `sat`. A value of `hi` or more becomes `hi_set`, and one below `lo` becomes `lo_set`.
struct Clamp {
  isa::Formula lo, lo_set, hi, hi_set;
  base::ElementType type;
  base::Span span;
};

/// A place where an instruction wants a parameter register.
struct ParameterUse {
  enum class Field : std::uint8_t { Source, Increment, Base, Pattern, RoundSat, Scale };

  Field field;
  int width = 1;  ///< in parameters
  base::Span span{};
  std::optional<isa::PReg> named{};  ///< in TI's form; else the value needs a register of its own
  isa::Formula value{};
  bool in_words = false;  ///< a RND or RND_SAT that is not raw; its value holds only the rounding
  std::shared_ptr<const Clamp> clamp{};
  std::optional<isa::Formula> stride{};  ///< of an increment that is written as a stride
  int loop = 0;                          ///< of an increment
  std::size_t statement = 0;
  ParameterSet reads{};  ///< those that it names, and the bounds of a raw RND_SAT; set when allocating
};

/// What a `.param` or a trip count puts in one parameter.
struct Setting {
  isa::Formula bits;  ///< 0 to 65535
  base::Span span;
};

/// A value of `CL#` or `PL#`.
struct Claim {
  std::int64_t value;
  base::Span span;
};

/// A generator that a COLLAT store is written with, although it uses none.
struct IdleGenerator {
  isa::AReg agen;
  base::Span span;
};

struct UnlinkedCommand {
  std::vector<ParameterUse> uses;  ///< in the order of the source; a generator's four are together, I4 first
  std::map<int, Setting> settings;
  isa::Formula skip;                 ///< in a tile block, whether a trip count is 0
  std::optional<isa::Formula> runs;  ///< how many of the command's runs happen, if that is not a constant
  std::vector<isa::Assertion> assertions;  ///< of a kernel
  std::optional<Claim> length;
  std::optional<Claim> words;
  std::vector<IdleGenerator> idle_generators;
  std::array<std::optional<base::Span>, isa::loop_count> patches;  ///< where each trip count is patched
  bool pairs = true;    ///< whether its operations are paired automatically
  bool broken = false;  ///< a line of it failed, so the whole proves nothing

  /// Throws base::Error if the parameter is set already.
  void set(int parameter, isa::Formula bits, base::Span span);
  bool is_set(int parameter) const {
    return parameter < isa::first_free_parameter || settings.contains(parameter);
  }
  /// A parameter as assembled; 0 if nothing sets it.
  isa::Formula parameter(int number) const;
  isa::Formula trips(int loop) const { return parameter(isa::first_block_parameter + loop) + 1; }
  /// What the instruction gets, in either form.
  isa::Formula value_of(const ParameterUse& use) const;
  /// The use that gives a generator its increment for a loop; null if it has no VAGEN.
  const ParameterUse* increment(const isa::Command& command, isa::AReg agen, int loop) const;
};

/// A command, with what the linker needs to finish it.
struct PendingCommand {
  isa::Command command;
  UnlinkedCommand unlinked;
};

/// The register that a use stands for.
isa::PReg& field_of(isa::Instruction& instruction, const ParameterUse& use);

}  // namespace vcop::link
