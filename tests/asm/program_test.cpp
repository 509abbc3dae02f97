// The numbers that a source comes to. Each expected value is worked out from the manual.

#include <utility>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/asm/assembled.hpp"

namespace vcop::assembler {
namespace {

using Words = std::vector<std::uint16_t>;
using Cells = std::vector<std::int32_t>;

const std::string two_buffers = ".buffer a, u8, [64], IBUFL\n.buffer b, u8, [64], IBUFH\n";

isa::Command last_command(const std::string& text) {
  return *assembled(two_buffers + text).commands().back();
}

/// From P6 on.
Words operand_words(const isa::Command& command) {
  return {command.parameters.begin() + 4, command.parameters.end()};
}

std::vector<isa::Address> addresses(const isa::Program& program) {
  std::vector<isa::Address> found;
  found.reserve(program.buffers.size());
  for (const isa::Buffer& buffer : program.buffers) found.push_back(buffer.address);
  return found;
}

TEST(Layout, FollowsTheOrderOfTheSource) {
  const isa::Program program = assembled(R"(
    .buffer a, u8, [33], WBUF
    .buffer b, u16, [3], wbuf, tables: 8 = {1, 2, 0x304}
    .buffer c, u8, [1], WBUF, at: 201 = 7
    .buffer d, s16, [2], WBUF, at: 0 = each(k: k - 1)
    .buffer e, u8, [1], WBUF
    .buffer ring, u8, [2048], WBUF, circular
    .buffer f, u8, [1], IBUFHB, length: c
    .const base = ring
    VLOOP COMP, PL#: 3
    VCTRL 1, RPT_END
    VLOOP COMP
    VLOOP COMP)");
  EXPECT_EQ(addresses(program),
            (std::vector<isa::Address>{0x40000, 0x40040, 0x400C9, 0x40000, 0x400E0, 0x40800, 0x74000}));
  EXPECT_EQ(program.buffers[1].contents, (std::vector<std::uint8_t>{1, 0, 2, 0, 4, 3}));
  EXPECT_EQ(program.buffers[3].contents, (std::vector<std::uint8_t>{0xFF, 0xFF, 0, 0}));
  EXPECT_EQ(program.buffers[6].length, isa::BufferId{2});
  EXPECT_EQ(program.constants[0].value, 0x240800);
  EXPECT_EQ(program.commands()[0]->block, 0x41000);
  EXPECT_EQ(program.commands()[2]->block, 0x41000 + 12 + 2 * 8);
  EXPECT_EQ(last_command(".buffer full, u8, [32760], WBUF\nVLOOP COMP").block, 0x50040);
}

TEST(Layout, SharesScratchBetweenLifetimes) {
  const auto chain = [](std::string_view first, std::string_view last) {
    return assembled(fmt::format(R"(
      .buffer x, u8, [64], IBUFL, scratch {}
      .buffer fixed, u8, [8], IBUFL
      .buffer y, u8, [64], IBUFL, scratch
      .buffer z, u8, [64], IBUFL, scratch {}
      .const middle = z + 8
      .macro copy from, to
      VLOOP COMP
      VAGEN A0
      VLDB_NPT \from[A0], V0
      VSTB_NPT_ALWS V0, \to[A0]
      .endm
      copy x, y
      copy y, middle)",
                                 first, last));
  };
  const isa::Program shared = chain("", "");
  EXPECT_EQ(addresses(shared), (std::vector<isa::Address>{0x50020, 0x50000, 0x50060, 0x50020}));
  EXPECT_EQ(operand_words(*shared.commands()[1]), (Words{0x60, 5, 0x28, 5}));
  EXPECT_EQ(chain(", out", "").buffers[3].address, 0x500A0);
  EXPECT_EQ(chain("", "= 0").buffers[3].address, 0x500A0);
}

TEST(Parameters, TakeTheLowestFreePlacesWidestFirst) {
  const std::vector<std::pair<std::string, Words>> cases{
      {"VINITH_ONCE 0, V0\nVINITH_ONCE 1, V1", {}},
      {"VINITH_ONCE 7, V0\nVINITW_ONCE 1, V1", {1, 0, 7, 0}},
      {"VINITH_ONCE -1, V0\nVINITHU_ONCE 65535, V1\nVINITH_ONCE 2, V2", {0xFFFF, 2}},
      {"VINITW_ONCE -70000, V0\nVINITW_ONCE -70000, V1", {0xEE90, 0xFFFE}},
      {"VINITW_ONCE 5, V0\nVINITH_ONCE 9, V1\n.param P7 = 3", {9, 3, 5, 0}},
      {"VINITH_ONCE 9, V0\nVINITW_ONCE P6, V1", {0, 0, 9, 0}},
      {"VINITW_ONCE a, V1\nVLDB_NPT a[A0], V0\nVSTB_NPT_ALWS V0, a[A0]", {0, 5}},
      {"VLDB_CUST a[A0], V0, LANES: {7, 6, 5, 4, 3, 2, 1, 15}", {0, 5, 0x4567, 0xF123}},
      {"VMPY V0, V0, V0, RND: round(8)\nVMPY V0, V0, V0, RND: trunc(15)\nVMPY V0, V0, V0, RND: shl(1)",
       {0x28, 0x4F, 0x61, 0}},
      // 0x6300 is 4PARAM, with its bounds in P6 to P9.
      {"VSTB_NPT_ALWS V0, b[A0], RND_SAT: 0x6300", {0, 0, 0, 0, 0x4000, 5, 0x6300, 0}},
      {".param P10 = 0x2300\nVSTB_NPT_ALWS V0, b[A0], RND_SAT: P10", {0, 0, 0x4000, 5, 0x2300, 0}},
      {"VSTBU_NPT_ALWS V0, b[A0], RND_SAT: round(4) sat", {0x4000, 5, 255, 0x2424}},
      {"VSTB_NPT_ALWS V0, b[A0], RND_SAT: sat", {0x4000, 5, 127, 0x4400}},
      {"VSTB_NPT_ALWS V0, b[A0], RND_SAT: sat(-1, 1)", {0x4000, 5, 0x2080, 0}},
      {"VSTW_NPT_ALWS V0, b[A0], RND_SAT: sat(-70000, 70000)", {0x4000, 5, 0x1170, 1, 0x8400, 0}},
      {"VSTW_NPT_ALWS V0, b[A0], RND_SAT: sat", {0x4000, 5, 0xFFFF, 0x7FFF, 0xA400, 0}},
      {"VSTB_NPT_ALWS V0, b[A0], RND_SAT: trunc(1) sat(-3, 4, 5, 6)",
       {5, 6, 0xFFFD, 4, 0x4000, 5, 0x6341, 0}},
  };
  for (const auto& [body, words] : cases) {
    EXPECT_EQ(operand_words(last_command("VLOOP COMP\n" + body)), words) << body;
  }
}

TEST(Generators, TurnStridesIntoIncrements) {
  const std::string patch = "VLOOP COMP\nVSTH_1PT_ALWS V0, next.P5[A0]\nnext: ";
  const std::vector<std::pair<std::string, std::array<std::int16_t, 4>>> cases{
      {"VLOOP COMP, I1: 2, I2: 3, I3: 4, I4: 5\nVAGEN A0, I4: 8, I1: 1000, I3: 64", {776, -224, 32, 8}},
      {"VLOOP COMP, I2: 2, I4: 4\nVAGEN A0, I3: 99999, I4: -2", {0, 6, 0, -2}},
      {"VLOOP COMP\nVAGEN A0, I3: 32, I4: 8\n.param32 P4 = 0x30001", {0, 0, 8, 8}},
      {"VLOOP COMP\nVAGEN A0, [4, -3, P1, P0]", {0, 1, -3, 4}},
      {"VLOOP COMP\nVAGEN A0, I4: 8", {0, 0, 0, 0}},
      {patch + "VLOOP COMP\nVAGEN A0, I4: 8", {0, 0, 0, 8}},
  };
  for (const auto& [text, expected] : cases) {
    const isa::Command command = last_command(text);
    EXPECT_EQ(isa::increments(command, command.initial_parameters())[0], expected) << text;
  }
}

TEST(Instructions, HaveShorterSpellings) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"VMOV V1, V2", "VOR V1, V1, V2"},
      {"VCMPLT V1, V2, V3", "VCMPGT V2, V1, V3"},
      {"VCMPLE V1, V2, V3", "VCMPGE V2, V1, V3"},
      {"vmadd v1, v2, v3", "VMADD V1, V2, V3, V3, RND: P0"},
      {".reg x = V1\n.reg y = x\n.reg x = V2\nVNOT x, y", "VNOT V2, V1"},
      {"VINITHU_ALWS i3, V1", "VINITHU_ALWS P67, V1"},
      {"VAGEN A1", "VAGEN A1, [P0], [P0], [P0], [P0]"},
      {"VLDB_CUST P8[A0], V0, LANES: P10", "vldb_cust_p10 P8[A0], V0"},
      {"VSTB_SDDA_ALWS V1, P8[A0]", "VSTB_SDDA_ALWS V1, P8[A0][V0], rnd_sat: 0"},
      {"VSTB_COLLAT_ALWS V1, P8", "VSTB_COLLAT_ALWS V1, P8[A3]"},
  };
  for (const auto& [brief, full] : cases) {
    EXPECT_EQ(last_command("VLOOP COMP\n" + brief).body[0].instruction,
              last_command("VLOOP COMP\n" + full).body[0].instruction)
        << brief;
  }
  std::vector<isa::RegisterName> names =
      last_command("VLOOP COMP\n.reg x = V1\n.reg y = V1\n.reg z = V2\nVNOT x, V2").body[0].names;
  EXPECT_FALSE(std::exchange(names.at(1).is_spelled, true));  // the line says V2, and not z
  EXPECT_EQ(names, (std::vector<isa::RegisterName>{{isa::VReg(1), "x"}, {isa::VReg(2), "z"}}));
}

TEST(Instructions, PairUnlessTheSourceDecides) {
  const auto pairs = [](const std::string& body) {
    std::string marks;
    for (const isa::Statement& statement : last_command("VLOOP COMP\n" + body).body) {
      marks += std::get<isa::Operation>(statement.instruction).paired ? '|' : '-';
    }
    return marks;
  };
  const std::string two = "VNOT V0, V1\nVNOT V0, V2\n";
  EXPECT_EQ(pairs(two + two), "-|-|");
  EXPECT_EQ(pairs(two + ".nopair"), "--");
  EXPECT_EQ(pairs(two + "VNOP\n|| VNOP"), "---|");
  EXPECT_EQ(pairs(".macro m\n.reg r = V3\nVNOP\nVNOP\n.endm\nm\n|| m\nm"), "--|---");
}

TEST(Accesses, BelongToABuffer) {
  constexpr int none = -1;
  const std::vector<std::pair<std::string, int>> cases{
      {"VLDB_NPT (a + 0x4000)[A0], V0", 0},
      {"VLDB_NPT (sizeof(a) + b)[A0], V0", 1},
      {"VLDB_NPT (0 ? a : b)[A0], V0", 1},
      {".const end = a + 64\nVLDB_NPT end[A0], V0", 0},
      {".const gap = a - b\nVLDB_NPT (gap + b)[A0], V0", 1},
      {"VLDB_NPT P8[A0], V0\n.param32 P8 = b - 1", 1},
      {"VLDB_NPT 0x5403F[A0], V0", 1},
      {"VLDB_NPT 0x54040[A0], V0", none},
      {"VSTW_1PT_ALWS V0, n.P8[A0]\nn: VLOOP COMP\n.param32 P8 = b\nVLDB_NPT P8[A0], V0", none},
      {"VSTH_1PT_ALWS V0, n.P9[A0]\nn: VLOOP COMP\n.param32 P8 = 0x5403F\nVLDB_NPT P8[A0], V0", none},
      {"VSTH_1PT_ALWS V0, n.P5[A0]\nn: VLOOP COMP\n.param32 P6 = b\nVLDB_NPT P6[A0], V0", 1},
      {"VLDW_1PT n.P8[A0], V0\nn: VLOOP COMP\n.param32 P8 = b\nVLDB_NPT P8[A0], V0", 1},
  };
  for (const auto& [body, owner] : cases) {
    const std::optional<isa::BufferId> found = last_command("VLOOP COMP\n" + body).body[0].buffer;
    EXPECT_EQ(found ? static_cast<int>(*found) : none, owner) << body;
  }
  EXPECT_NO_THROW(
      last_command("VLOOP HIST\n.param32 P10 = b\nVINITH_ONCE 1, V4\nVLDB_NPT a[A0], V2\n"
                   "VHLDB_1HIST P10[A1][V2], V0\nVADD V0, V4, V0\nVHSTB_1HIST V0, b[A1][V2]"));
}

TEST(Blocks, FollowLabelsAndRepeats) {
  const isa::Program program = assembled(R"(
    VLOOP COMP
      .param32 P6 = again.P5
      VSTH_1PT_ALWS V0, again.P7[A0]
      VSTH_1PT_ALWS V0, again.P7[A0]
    VCTRL 2, RPT_END
    .const n = I0 + 1
    again:
    VLOOP COMP, I4: n
      .param P7 = pick(I0, {5, 6, -1})
      VINITH_ONCE I0, V0
      VAGEN A0, I4: 2
    VLOOP COMP
    .const n = 0)");
  EXPECT_EQ(operand_words(*program.commands()[0]),
            (Words{20 + 6, 4, 20 + 10, 4, 20 + 10, 4}));  // P2 to P11 take 20 bytes
  EXPECT_EQ(program.commands()[1]->label, "again");
  // The count of I4 is patched, so even the repeat with one trip keeps its increment.
  EXPECT_EQ(program.commands()[1]->parameters,
            (Words{0, 0, 0, 0, 0, 5, 2, 0, /**/ 0, 0, 0, 1, 1, 6, 2, 0, /**/ 0, 0, 0, 2, 2, 0xFFFF, 2, 0}));
}

TEST(Tiles, GetATableOfWhatVaries) {
  const isa::Program program = assembled(two_buffers + R"(
    .frame f, u8, [10, 100]
    .buffer window, u8, [4, 8], IBUFL
    .tiles y: 2, x: 3
      .const trips = 2 - x
      DRAIN window, f[0, 0], AT: [1, 0]
      VLOOP COMP, I4: trips
        VINITHU_ONCE 10 / trips + y, V0
        VINITHU_ONCE x * 0 + 7, V1
    .endtiles
    .tiles x: 2
      VLOOP COMP, I4: 0
        VINITHU_ONCE -1, V0
      FETCH f[x - 1, 5], window, BORDER: replicate, SHAPE: [x]
    .endtiles)");
  const auto& first = std::get<isa::TileBlock>(program.steps[0]);
  const isa::Command& command = first.commands[0];
  EXPECT_EQ(command.skipped, (std::vector{false, false, true, false, false, true}));
  EXPECT_EQ(command.parameters, (Words{0, 0, 0, 1, 5, 7}));
  EXPECT_EQ(command.columns,
            (std::vector<isa::Column>{{3, Cells{1, 0, 0, 1, 0, 0}}, {4, Cells{5, 10, 0, 6, 11, 0}}}));
  EXPECT_EQ(first.drains[0].window, (isa::Window{{0, 0, 0, 0}, {1, 1, 3, 8}, {0, 0, 1, 0}}));

  const auto& second = std::get<isa::TileBlock>(program.steps[1]);
  EXPECT_EQ(second.commands[0].skipped, (std::vector{true, true}));
  EXPECT_TRUE(second.fetches[0].replicate);
  EXPECT_EQ(second.fetches[0].window, (isa::Window{{0, 0, -1, 5}, {1, 1, 1, 0}, {}}));
  EXPECT_EQ(second.fetches[0].columns, (std::vector<isa::Column>{{2, Cells{-1, 0}}, {7, Cells{0, 1}}}));
}

TEST(Steps, ScheduleByHand) {
  const isa::Program program = assembled(R"(
    .frame f, u8, [1000]
    .view v, f, [10, 100]
    .buffer t, u8, [64], IBUFL, scratch
    switch IBUFL: system, IBUFHB: VCOP
    DMA v + 200 + 3, 8 + t, LEN: 4, COUNT: 2, SRC_STRIDE: -100, DST_STRIDE: 4, COUNT2: 3, SRC_STRIDE2: 5, DST_STRIDE2: 8
    WAIT VCOP
    VIEW ALIASED)");
  using Owners = decltype(isa::Switch::owners);
  EXPECT_EQ(std::get<isa::Switch>(program.steps[0]).owners,
            (Owners{{{}, isa::Owner::System, {}, {}, isa::Owner::Vcop}}));
  EXPECT_EQ(std::get<isa::Dma>(program.steps[1]).descriptor,
            (isa::Descriptor{{isa::BufferId{1}, 203, {-100, 5}}, {isa::BufferId{2}, 8, {4, 8}}, 4, {2, 3}}));
  EXPECT_EQ(std::get<isa::Wait>(program.steps[2]).unit, isa::Wait::Unit::Vcop);
  EXPECT_EQ(std::get<isa::SetView>(program.steps[3]).view, isa::View::Aliased);
}

}  // namespace
}  // namespace vcop::assembler
