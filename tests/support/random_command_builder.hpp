// The operands and parameters of one random command.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "isa/command.hpp"
#include "tests/support/parameter_rows.hpp"
#include "tests/support/random_program_builder.hpp"

namespace vcop::test_support {

/// A command that is being made. It hands out operands that stay in bounds, unless the program may fault.
class RandomCommandBuilder {
 public:
  /// `tiles` is 0 outside a tile block.
  RandomCommandBuilder(RandomProgramBuilder& builder, Scope scope, int tiles);

  /// The bytes that an access touches around its address.
  struct Reach {
    int after = 0;
    int before = 0;
    bool by_element = false;  ///< whether it wraps in a ring element by element
  };
  struct Operand {
    isa::PReg base;
    isa::AReg agen;
    std::optional<isa::BufferId> buffer;
  };
  /// Of a table or of bins: indices from 0 to `length - 1` are in bounds.
  struct TableOperand : Operand {
    int length = 0;
  };

  RandomProgramBuilder& builder() const { return *builder_; }
  const Scope& scope() const { return scope_; }
  ParameterRows& parameters() { return parameters_; }

  /// Keeps the body in stage order.
  void add(const isa::Instruction& instruction, std::optional<isa::BufferId> buffer = std::nullopt);
  /// A VINIT from a parameter, whose value is random unless given.
  void add_init(isa::VReg target, base::ElementType type, isa::Condition when,
                std::optional<std::int64_t> value = {});

  Operand operand(base::ElementType type, Reach reach, bool writes);
  /// For COLLAT and EXP.
  Operand stream(base::ElementType type);
  TableOperand table(base::ElementType type, int tables, bool bins);

  isa::PReg round_sat(base::ElementType type);
  /// One that keeps an index between 0 and `last`.
  isa::PReg index_round_sat(int last);
  isa::PReg scale();

  /// Adds a store that changes one of `victim`'s parameters, if there is room.
  void patch(const RandomCommandBuilder& victim);
  /// Every command is placed before any is finished, since a patch needs its victim's address.
  isa::Address place(isa::Address block);
  isa::Command finish(isa::CommandKind kind);

 private:
  /// Where a generator goes.
  struct Walk {
    isa::AReg agen;
    int lowest = 0;
    int highest = 0;
    int stride_bits = 0;  ///< the strides, or'ed
  };
  struct Access {
    Walk walk;
    isa::BufferId buffer{};
    int offset = 0;
    bool writes = false;
  };
  struct Patch {
    isa::PReg base;
    const RandomCommandBuilder* victim = nullptr;
    isa::PReg parameter;
  };

  void choose_trips(int tiles);
  Walk add_walk(std::array<int, isa::loop_count> strides);
  Walk some_walk(int element_bytes);
  Walk strip_walk(int element_bytes);
  isa::BufferId some_data(bool writes);
  Operand based(const Access& access, int slack = 0);
  isa::PReg bounded(isa::Scale scale, isa::Saturation mode, const isa::Bounds& bounds);

  RandomProgramBuilder* builder_;
  Scope scope_;
  ParameterRows parameters_;
  isa::Command command_;
  std::array<int, isa::loop_count> trips_{1, 1, 1, 1};
  int outer_loop_ = isa::loop_count - 1;  ///< no loop around it turns, so it is safe to shorten
  std::vector<Walk> walks_;
  std::vector<Access> accesses_;
  std::vector<isa::PReg> init_values_;
  std::optional<Patch> patch_;
};

}  // namespace vcop::test_support
