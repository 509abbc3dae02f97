// A session that leaps on the JIT must say and show just what one on the reference engine does.

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "isa/print/disassemble.hpp"
#include "tests/debugger/exchange.hpp"
#include "tests/support/random_program.hpp"
#include "tests/support/rng.hpp"

namespace vcop::debugger::testing {
namespace {

constexpr HistoryLimits eager{.spacing = 400, .bytes = 3'000'000, .shortest_leap = 2};

bool same_access(const std::optional<emu::Access>& a, const std::optional<emu::Access>& b) {
  if (!a || !b) return !a && !b;
  return a->enabled == b->enabled && a->start == b->start &&
         !a->find([&](int e) { return a->addresses[e] != b->addresses[e] || a->values[e] != b->values[e]; });
}

/// The first part in which two states differ; empty if there is none.
std::string state_difference(const State& a, const State& b) {
  emu::CommandRun run = b.run();
  run.tile.block = a.run().tile.block;  // each run has its own copy of a block that depends on data
  if (a.time() != b.time() || a.coarse_steps() != b.coarse_steps()) return "the time";
  if (a.position() != b.position() || a.run() != run) return "the position";
  if (a.machine() != b.machine()) return "the machine";
  if (a.diagnostics() != b.diagnostics()) return "the diagnostics";
  if (a.timer() != b.timer() || StateView(a).cycles() != StateView(b).cycles()) return "the pipeline";
  if (a.last_accessor() != b.last_accessor() ||
      !std::ranges::equal(a.accesses(), b.accesses(), same_access)) {
    return "the latest accesses";
  }
  return a.kernel_vectors() != b.kernel_vectors() ? "the kernel's vectors" : "";
}

/// A debugger on one engine.
class Side : public Rig {
 public:
  Side(const std::shared_ptr<const isa::Program>& program, const driver::Inputs& inputs,
       const emu::Settings& chosen)
      : Rig(std::string()),
        debugger(
            host(),
            {.start = std::make_shared<emu::Sequencer>(driver::Run(program, inputs, chosen).sequencer())},
            *this, eager) {}

  std::string answer(const std::string& command) {
    play(debugger, *this, command);
    return output;
  }
  const State& state() { return debugger.session().state(); }

  Debugger debugger;
};

/// Makes up commands that suit a program.
class RandomUser {
 public:
  RandomUser(const isa::Program& program, std::uint64_t seed) : program_(program), rng_(seed) {}

  std::string command() {
    const std::string count = std::to_string(rng_.between(1, rng_.percent(50) ? 40 : 1500));
    switch (rng_.between(0, 23)) {
      case 0: return "step " + count;
      case 1: return "next " + count;
      case 2: return "reverse-step " + count;
      case 3: return "reverse-next " + count;
      case 4: return "reverse-continue";
      case 5: return "finish";
      case 6: return fmt::format("finish I{}", rng_.between(1, 4));
      case 7: return "until";
      case 8: return fmt::format("until {}", line());
      case 9: return fmt::format("break {}", line());
      case 10: return fmt::format("break {} if {} == {}", line(), value(), rng_.between(0, 3));
      case 11: return "watch " + value();
      case 12: return "awatch " + value();
      case 13:
      case 14: return "delete";
      case 15: return fmt::format("set {} = {}", value(), rng_.between(0, 2));
      case 16: return fmt::format("set A{} = A0 + {}", rng_.between(0, 2), 8 * rng_.between(-2, 2));
      case 17:
      case 18: return "origin " + (rng_.percent(80) ? element() : lane());
      case 19: return "why " + (rng_.percent(80) ? element() : lane()) + " 6";
      case 20: return fmt::format("core {}", rng_.below(program_.cores));
      default: return "continue";
    }
  }

 private:
  std::int64_t line() {
    const std::vector<const isa::Command*> commands = program_.commands();
    const isa::Command& command = *commands[rng_.between(0, std::ssize(commands) - 1)];
    const std::int64_t place = rng_.between(-1, std::ssize(command.body) - 1);
    return place < 0 ? command.span.line : command.body[place].span.line;
  }
  std::string lane() { return fmt::format("V{}[{}]", rng_.between(0, 15), rng_.between(0, 7)); }
  std::string element() {
    if (program_.buffers.empty()) return lane();
    const isa::Buffer& buffer = program_.buffers[rng_.between(0, std::ssize(program_.buffers) - 1)];
    return element_name(buffer, rng_.between(0, std::min<std::int64_t>(buffer.element_count(), 200) - 1));
  }
  std::string value() { return rng_.percent(50) ? element() : rng_.percent(70) ? lane() : "I4"; }

  const isa::Program& program_;
  test_support::Rng rng_;
};

/// Types the same random commands into both. Returns whether the JIT had any part.
bool expect_sessions_agree(const std::shared_ptr<const isa::Program>& program, const driver::Inputs& inputs,
                           std::uint64_t seed) {
  emu::Settings settings{.timing = seed % 7 != 0, .check = seed % 3 == 0};
  if (seed % 31 == 0) settings.max_iterations = 20 + seed % 64;
  Side jit(program, inputs, settings);
  settings.engine = emu::Engine::Reference;
  Side reference(program, inputs, settings);

  RandomUser user(*program, seed);
  std::string script;
  for (int n = 0; n < 16; ++n) {
    const std::string command = user.command();
    script += command + "\n";
    const std::string expected = reference.answer(command);
    const std::string actual = jit.answer(command);
    const std::string differs = state_difference(reference.state(), jit.state());
    if (actual == expected && differs.empty()) continue;
    ADD_FAILURE() << fmt::format("seed {}: {}\nafter:\n{}the reference engine says:\n{}the JIT says:\n{}{}",
                                 seed, differs, script, expected, actual, isa::disassemble(*program));
    break;
  }
  return jit.state().sequencer().eves()[0].core().jit()->compilations() != 0;
}

class Leaps : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!emu::jit::unavailable_reason().empty()) GTEST_SKIP() << emu::jit::unavailable_reason();
  }
};

/// --gtest_random_seed=N tries the N-th batch of seeds.
std::uint64_t first_seed(int batch) {
  return static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)) * batch;
}

TEST_F(Leaps, ChangeNoSessionOnRandomPrograms) {
  constexpr int sessions = 100;
  const std::uint64_t first = first_seed(sessions);
  int leapt = 0;
  for (std::uint64_t seed = first; seed < first + sessions && !HasFailure(); ++seed) {
    const auto program = std::make_shared<const isa::Program>(test_support::random_program(
        seed, {.max_iterations = 60, .frames = seed % 2 == 0, .filters = seed % 5 == 0}));
    leapt += expect_sessions_agree(program, {}, seed) ? 1 : 0;
  }
  EXPECT_GT(leapt, sessions / 2);
}

TEST_F(Leaps, ChangeNoSessionInKernelsOrOnSeveralCores) {
  for (const auto& [name, cores] : {std::pair{"integral", 1}, {"fast9", 1}, {"fast9", 2}, {"histogram", 3}}) {
    driver::Inputs inputs;
    std::vector<std::uint8_t> pixels(6 * 40);
    test_support::Rng rng(1);
    for (std::uint8_t& pixel : pixels) pixel = static_cast<std::uint8_t>(rng.between(0, 255));
    inputs["src"].array = io::Array(base::ElementType::U8, {6, 40}, pixels);
    const auto program =
        driver::load({.path = fmt::format(VCOP_SOURCE_DIR "/programs/frames/{}.vasm", name), .cores = cores},
                     inputs)
            .program;
    ASSERT_NE(program, nullptr);
    int leapt = 0;
    for (std::uint64_t seed = 1; seed <= 5; ++seed)
      leapt += expect_sessions_agree(program, inputs, first_seed(5) + seed) ? 1 : 0;
    EXPECT_GT(leapt, 0) << name;
  }
}

TEST_F(Leaps, PassALongRunAndAnswerAnInterruption) {
  Rig rig(R"(VLOOP COMP, I3: 1000, I4: 50000
  VINITH_ONCE 1, V0
  VINITH_ONCE 0, V1
  VADD V0, V1, V1)");
  Debugger debugger(rig.host(), rig.load(), rig);
  rig.polls_left = 3;
  play(debugger, rig, "continue");
  EXPECT_TRUE(rig.output.starts_with("Interrupted")) << rig.output;
  const State& state = debugger.session().state();
  EXPECT_GT(state.run().iterations, 1'000'000U);
  EXPECT_LT(state.run().iterations, 10'000'000U);
  EXPECT_EQ(state.machine().vectors[1][0], static_cast<std::int64_t>(state.run().iterations));
  play(debugger, rig, "continue; reverse-next 3 | print V1[0]");
  EXPECT_EQ(rig.output, "V1[0] = 49999997\n");
}

}  // namespace
}  // namespace vcop::debugger::testing
