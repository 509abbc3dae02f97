// The cycle model, against figures worked out from docs/timing.md and against a second, slower model.

#include <algorithm>
#include <deque>
#include <map>
#include <numeric>
#include <set>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/timing/runs.hpp"

namespace vcop::emu {
namespace {

using test_support::assembled;
using test_support::drawn;
using test_support::ran;

/// The steady state of one command: the growth of each cause, as `rows` goes from 8 to 20.
std::string twelve_more_rows(const std::string& body) {
  const auto beats = [&](int rows) {
    const auto run = ran(assembled(fmt::format(R"(
      .const rows = {}
      .buffer low,  u8, [8192], IBUFL = 1
      .buffer high, u8, [8192], IBUFH = 1
      .buffer work, u8, [8192], WBUF = 1
      .buffer steps, u16, [8], WBUF = {{0, 32, 64, 4, 36, 8, 12, 16}}
      {})",
                                               rows, body)));
    EXPECT_FALSE(run->system().log.faulted()) << body;
    return run->core().stats().front().beats;
  };
  Beats growth = beats(20);
  growth.add(beats(8), -1);
  std::string text;
  for (int n = 0; n < cause_count; ++n) {
    if (growth.causes[n] != 0) text += fmt::format("{}={} ", name(static_cast<Cause>(n)), growth.causes[n]);
  }
  return text;
}

TEST(Model, TheManualsFiltersTakeOneAndFourThirdsCyclesAnIteration) {
  const std::string head =
      "VLOOP COMP, I3: rows, I4: 3\n VINITH_I4_ZERO 0, V6\n VINITH_I4_ZERO 0, V7\n VAGEN A2, I3: 16\n";
  EXPECT_EQ(twelve_more_rows(head + R"(
      VAGEN A0, I3: 16, I4: 1
      VAGEN A1, I4: 1
      VLDBU_DINTRLV low[A0], V0
      VLDB_1PT work[A1], V2
      VMADD V0, V2, V6
      || VMADD V1, V2, V7
      VSTBU_INTRLV_LAST_I4 V6, (low + 4096)[A2])"),
            "ops=36 ");
  EXPECT_EQ(twelve_more_rows(head + R"(
      VAGEN A0, I3: 16, I4: 2
      VAGEN A1, I4: 2
      VLDH_NPT low[A0], V0
      VLDH_NPT (low + 2048)[A0], V2
      VLDH_1PT work[A1], V4
      VMADD V0, V4, V6
      || VMADD V2, V4, V7
      VSTH_NPT_LAST_I4 V6, (low + 4096)[A2]
      VSTH_NPT_LAST_I4 V7, (low + 6144)[A2])"),
            "ops=36 load:IBUFL=12 ");
}

TEST(Model, ChargesEachRuleToItsCause) {
  const std::string comp = "VLOOP COMP, I4: rows\n VAGEN A0, I4: 32\n VAGEN A1\n VAGEN A2, I4: 8\n";
  const std::pair<std::string, std::string> rules[] = {
      {"", "issue=12 "},
      {"VLDW_NPT low[A0], V0\n VLDW_NPT high[A0], V2\n VSTW_NPT_ALWS V0, work[A0]", "issue=12 "},
      {"VLDW_NPT low[A0], V0\n VLDW_NPT low[A0], V2", "issue=12 load:IBUFL=12 "},
      {"VLDB_NPT low[A2], V0\n VLDB_NPT low[A2], V2", "issue=12 load:IBUFL=3 "},  // 1 in 4 misses
      {"VLDW_NPT low[A0], V0\n VLDW_NPT low[A1], V2", "issue=12 "},               // not repeated
      {"VLDW_NPT (work + 1)[A0], V0", "issue=12 load:WBUF=12 "},                  // wide
      {"VSTW_NPT_ALWS V0, (high + 2)[A0]", "issue=12 store:IBUFH=12 "},           // wide
      {"VLDW_NPT high[A0], V0\n VSTB_1PT_ALWS V0, high[A1]", "issue=12 conflict:IBUFH=12 "},
      {"VLDW_NPT high[A0], V0\n VNOP\n VNOP\n VNOP\n VSTB_1PT_ALWS V0, high[A1]", "ops=24 "},
      {"[V1] VSTB_NPT_ALWS V0, low[A0]\n [V1] VSTB_COLLAT_ALWS V0, low",
       "issue=12 store:IBUFL=12 "},  // all off
      {"VLDHU_NPT steps[A1], V0\n VSTB_SDDA_ALWS V0, low[A0]", "issue=12 store:IBUFL=84 "},
      {"VLDHU_NPT steps[A1], V0\n VSTB_PDDA_ALWS V0, low[A0]", "issue=12 store:IBUFL=24 "},  // 3 in bank 0
      {"VSTW_OFFST_NP1_ALWS V0, low[A0]", "issue=12 "},
      {"VMPY V0, V0, V1\n VADD V1, V1, V2", "ops=24 delay=12 "},
      {"VMADD V0, V0, V1\n VMADD V0, V0, V1", "ops=24 "},
      {"VMPY V1, V0, V1", "ops=12 delay=12 "},  // from the iteration before
      {"VLDW_NPT low[A0], V0\n VMPY V0, V0, V0\n VSTW_NPT_ALWS V0, high[A0]", "ops=12 "},
  };
  for (const auto& [body, causes] : rules) EXPECT_EQ(twelve_more_rows(comp + body), causes) << body;

  const std::string indices = ", I4: rows\n VAGEN A0, I4: 32\n VLDBU_NPT low[A0], V2\n";
  EXPECT_EQ(
      twelve_more_rows("VLOOP TLU" + indices + "VTLDB_8TBL_1PT low[A1][V2], V0\n VSTB_NPT_ALWS V0, high[A0]"),
      "issue=12 load:IBUFL=12 ");
  EXPECT_EQ(twelve_more_rows("VLOOP HIST" + indices +
                             "VLDBU_NPT high[A0], V4\n VHLDBU_8HIST low[A1][V2], V0\n"
                             "VADD V0, V4, V0\n VHSTBU_8HIST V0, low[A1][V2]"),
            "ops=24 load:IBUFL=12 ");
}

TEST(Model, DecodingOverlapsTheCommandBeforeAndIsNotRepeated) {
  const auto run = ran(assembled(R"(
      VLOOP COMP, I4: 2
      VCTRL 2, RPT_END
      VLOOP COMP, PL#: 9
      .rept 11
        VNOP
      .endr
      VLOOP COMP
        VNOP)"));
  const std::vector<CommandStats>& stats = run->core().stats();
  EXPECT_EQ(stats[0].overhead, (Overhead{2, 10, 17}));
  EXPECT_EQ(stats[1].overhead, (Overhead{24 - (17 + 2), 3 * 11, 3 * 17}));
  EXPECT_EQ(stats[2].overhead, (Overhead{0, 10, 17}));
}

/// The rules as they are written: one cycle at a time, and with each load's buffer as a set of bytes.
class SlowModel : public Observer {
 public:
  std::int64_t cycles = 0;

  void command_started(const Context& /*context*/) override { held_.clear(); }

  void accessing(const Context& context, const isa::Statement& statement, const Access& access) override {
    const isa::Instruction& instruction = statement.instruction;
    std::vector<isa::Address> elements;
    for (int e = 0; e < Access::max_elements; ++e) {
      if (access.is_enabled(e)) elements.push_back(access.addresses[e]);
    }
    if (const auto* store = std::get_if<isa::Store>(&instruction)) {
      add_store(*store, access, elements, context.run.parameters);
    } else if (std::holds_alternative<isa::Load>(instruction) ||
               std::holds_alternative<isa::ExpandLoad>(instruction)) {
      add_load(held_[&statement], access, elements);
    } else {
      loads_[port_at(elements[0])] += 1;  // VTLD, VHLD or VHST
    }
  }

  void iteration_ended(const Context& context) override {
    enter(stages_.front());
    stages_.pop_front();
    const bool must_empty = stages_.front() != PerPort<int>{};
    int operations = context.timer->pipeline().operations().total();
    while (operations > 0 || loads_ != PerPort<int>{} || (must_empty && buffer_ != PerPort<int>{})) {
      tick();
      --operations;
    }
    stages_.emplace_back();
  }

  void command_ended(const Context& /*context*/) override {
    for (PerPort<int>& stage : stages_) enter(stage);
    while (buffer_ != PerPort<int>{}) tick();
  }

 private:
  void add_load(std::set<isa::Address>& held, const Access& access,
                const std::vector<isa::Address>& elements) {
    const auto is_held = [&](isa::Address at) {
      return held.contains(at) && held.contains(at + size_of(access.type) - 1);
    };
    if (std::ranges::all_of(elements, is_held)) return;
    loads_[port_at(access.start)] += access.is_wide() ? 2 : 1;
    held.clear();
    for (int byte = 0; byte < 32; ++byte) held.insert(access.start / 4 * 4 + byte);
  }

  void add_store(const isa::Store& store, const Access& access, const std::vector<isa::Address>& elements,
                 const isa::Parameters& parameters) {
    using enum isa::StoreDistribution;
    PerPort<int>& made = stages_.back();
    if (elements.empty() && (is_scatter(store.distribution) || store.distribution == Collat)) {
      made[port_at(isa::Base::decode(parameters.pair(store.base)).address)] += 1;
    } else if (store.distribution == Sdda) {
      for (const isa::Address at : elements) made[port_at(at)] += 1;
    } else if (store.distribution == Pdda) {
      std::array<int, 8> banks{};
      for (const isa::Address at : elements) ++banks[at / 4 % 8];
      made[port_at(elements[0])] += std::ranges::max(banks);
    } else {
      made[port_at(access.start)] += access.is_wide() ? 2 : 1;
    }
  }

  void enter(PerPort<int>& stores) {
    for (int port = 0; port < 3; ++port) buffer_[port] += std::exchange(stores[port], 0);
  }

  void tick() {
    ++cycles;
    for (int port = 0; port < 3; ++port) {
      int& served = loads_[port] > 0 ? loads_[port] : buffer_[port];
      served = std::max(served - 1, 0);
    }
  }

  std::map<const isa::Statement*, std::set<isa::Address>> held_;
  PerPort<int> loads_{};
  PerPort<int> buffer_{};
  std::deque<PerPort<int>> stages_{{}, {}, {}};  ///< the stores of iterations i - 2, i - 1 and i
};

TEST(Model, AgreesWithTheRulesTakenCycleByCycleAndAddsUp) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    SlowModel slow;
    const auto run = ran(drawn(seed, {.faults = false}), {}, &slow);
    std::int64_t overhead = 0;
    std::int64_t charged = 0;
    for (const CommandStats& stats : run->core().stats()) {
      overhead += stats.overhead.cycles();
      charged += std::reduce(stats.beats.causes.begin(), stats.beats.causes.end());
    }
    ASSERT_EQ(charged, slow.cycles) << "seed " << seed;
    ASSERT_EQ(charged + overhead, run->totals().cycles) << "seed " << seed;
  }
}

TEST(Model, NeitherTimingNorCheckingChangesAResult) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const auto program = drawn(seed, {.frames = seed % 2 == 1});
    const auto timed = ran(program);
    const auto untimed = ran(program, {.timing = false});
    const auto checked = ran(program, {.check = true});
    ASSERT_TRUE(timed->machine() == untimed->machine()) << "seed " << seed;
    ASSERT_TRUE(timed->diagnostics() == untimed->diagnostics()) << "seed " << seed;
    if (timed->system().log.faulted()) continue;
    ASSERT_TRUE(timed->machine() == checked->machine()) << "seed " << seed;
    ASSERT_EQ(timed->totals().cycles, checked->totals().cycles) << "seed " << seed;
  }
}

}  // namespace
}  // namespace vcop::emu
