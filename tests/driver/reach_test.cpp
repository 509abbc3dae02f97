#include "driver/reach.hpp"

#include <map>

#include <gtest/gtest.h>

#include "emu/context.hpp"
#include "emu/sequencer.hpp"
#include "tests/support/random_program.hpp"

namespace vcop::driver {
namespace {

/// Holds reach_of() against the addresses that the reference engine really uses.
class ReachChecker : public emu::Observer {
 public:
  int exact = 0;

  void accessing(const emu::Context& context, const isa::Statement& statement,
                 const emu::Access& access) override {
    for (int e = 0; e < emu::Access::max_elements; ++e) {
      if (!access.is_enabled(e)) continue;
      const AddressRange element{access.addresses[e], access.addresses[e] + size_of(access.type)};
      AddressRange& seen =
          seen_.emplace(&statement - context.run.command->body.data(), element).first->second;
      seen = seen.with(element);
    }
  }

  void command_ended(const emu::Context& context) override {
    const isa::Command& command = *context.run.command;
    for (const auto& [n, seen] : std::exchange(seen_, {})) {
      const std::optional<AddressRange> reach = reach_of(command, n, context.run.parameters);
      if (!reach) continue;
      EXPECT_EQ(reach->with(seen), *reach) << "statement " << n;

      const isa::Instruction& instruction = command.body[n].instruction;
      const auto* store = std::get_if<isa::Store>(&instruction);
      const auto base =
          isa::Base::decode(context.run.parameters.pair(isa::memory_operand(instruction)->base));
      if (command.can_exit_early() || base.is_circular() || (store != nullptr && store->predicate)) continue;
      EXPECT_EQ(seen, *reach) << "statement " << n;
      ++exact;
    }
  }

 private:
  std::map<std::size_t, AddressRange> seen_;
};

TEST(Reach, IsWhatRandomProgramsTouch) {
  ReachChecker checker;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    const auto program =
        std::make_shared<const isa::Program>(test_support::random_program(seed, {.faults = false}));
    const std::array<emu::Observer*, 1> observers{&checker};
    std::make_unique<emu::Sequencer>(program, emu::Settings{.timing = false})->run(observers);
  }
  EXPECT_GT(checker.exact, 200);
}

}  // namespace
}  // namespace vcop::driver
