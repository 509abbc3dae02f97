#include <algorithm>
#include <array>
#include <fstream>
#include <future>
#include <sstream>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <vcop/vcop.hpp>

#include "tests/support/scratch_folder.hpp"

namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const vcop::Program& doubler() {
  static const vcop::Program program = vcop::Program::assemble(R"(
.arg rows = 1
.arg gain = 1
.buffer src, s16, [rows, 8], IBUFL, in
.buffer dst, s16, [rows, 8], IBUFH, out
scale: VLOOP COMP, I4: rows
  VINITH_ONCE gain, V2
  VAGEN A0, I4: 16
  VLDH_NPT src[A0], V0
  VMPY V0, V2, V1
  VSTH_NPT_ALWS V1, dst[A0]
)",
                                                               {.arguments = {{"gain", 2}}}, "scale.vasm");
  return program;
}

auto throws(const std::string& text) { return ThrowsMessage<vcop::Error>(HasSubstr(text)); }

TEST(Library, RunsWithTheShapeOfItsInput) {
  const vcop::Result result = doubler().run({{"src", {std::vector<std::int8_t>(16, -3), {2, 8}}}});
  EXPECT_TRUE(result.finished());
  EXPECT_EQ(result["dst"], vcop::Array(std::vector(16, -6), {2, 8}));
  EXPECT_EQ(result["dst"].values<std::int8_t>().back(), -6);
  const vcop::CommandReport command = result.commands().at(0);
  EXPECT_EQ(std::tuple(command.label, command.line, command.iterations), std::tuple("scale", 6, 2U));
  EXPECT_EQ(result.cycles(), command.cycles);
}

TEST(Library, RunsThroughAPointerToMember) {
  const auto run = &vcop::Program::run;
  const vcop::Result result = (doubler().*run)({{"src", {std::vector<std::int8_t>(8, 2), {1, 8}}}}, {});
  EXPECT_EQ(result["dst"], vcop::Array(std::vector(8, 4), {1, 8}));
}

TEST(Library, ComparesAndReports) {
  const vcop::Result result = doubler().run({{"src", {0, 1, 2, 3, 4, 5, 6, 20000}}}, {.check = true});
  EXPECT_EQ(result.diagnostics().at(0).name, "store-wrap");
  EXPECT_EQ(result.differences("dst", {0, 2, 4, 6, 8, 10, 13, -25536}, 1), "");
  EXPECT_THAT(result.differences("dst", {0, 2, 4, 6, 8, 10, 13, -25536}),
              HasSubstr("at [0, 6]: got 12, expected 13"));
  EXPECT_EQ(testing::PrintToString(vcop::Array{1, -2}), "[2] {1, -2}");
}

TEST(Library, RefusesWithTheCause) {
  const vcop::Array row{0, 1, 2, 3, 4, 5, 6, -7};
  EXPECT_THAT([] { vcop::Program::assemble("VLOOP COMB"); }, throws("source.vasm:1:7: error:"));
  EXPECT_THAT([] { vcop::Program::load("no such.vasm"); }, throws("no such.vasm: error:"));
  EXPECT_THAT([] { doubler().run(); },
              throws("scale.vasm:4:9: error: 'src' is marked 'in', but nothing supplies it"));
  EXPECT_THAT(([&] { doubler().run({{"scr", row}}); }), throws("no buffer called 'scr'"));
  EXPECT_THAT(([] { doubler().run({{"src", {0, 0, 0, 0, 0, 0, 0, 40000}}}); }), throws("[value-range]"));
  EXPECT_THAT(([] { doubler().run({{"src", {1, 2, 3}}}); }), throws("[shape-mismatch]"));
  EXPECT_THAT(([] { vcop::Array(std::vector{1, 2, 3}, {2, 2}); }), throws("3 values do not make"));
  EXPECT_THAT([&] { row.values<unsigned>(); }, throws("the value -7 at [7]"));
  EXPECT_THAT([&] { row.at(8); }, throws("no element 8"));
}

TEST(Library, RefusesScratchThatAnotherBufferOverwrites) {
  const auto program = vcop::Program::assemble(R"(
.buffer early, u8, [1], WBUF, scratch
.buffer late, u8, [1], WBUF, scratch
.macro bump x
VLOOP COMP
  VAGEN A0
  VLDBU_1PT \x[A0], V0
  VADD V0, V0, V0
  VSTBU_1PT_ALWS V0, \x[A0]
.endm
bump early
bump late
)");
  const vcop::Result result = program.run({{"early", {3}}}, {.check = true});
  EXPECT_EQ(result.diagnostics().size(), 1U) << "only 'late' is read before it is set";
  EXPECT_EQ(result["late"], vcop::Array{12});
  EXPECT_THAT([&] { result["early"]; },
              throws(":2:9: error: 'early' is scratch, and 'late' uses its memory later"));
  EXPECT_THAT(([&] { program.run({{"late", {3}}}); }),
              throws(":3:9: error: 'late' is scratch, and 'early' uses its memory first"));
}

TEST(Library, ViewsArraysAsBytes) {
  const std::array<std::int16_t, 8> values{1, -2, 3, 4, 5, 6, 7, 0x100};
  const auto src = vcop::Array::from_bytes(vcop::ElementType::S16, {1, 8}, std::as_bytes(std::span(values)));
  const vcop::Array dst = doubler().run({{"src", src}})["dst"];
  EXPECT_EQ(src.at(1), -2) << "a run must not take an array that has another owner";
  EXPECT_EQ(dst.type(), vcop::ElementType::S16);
  const std::array<std::int16_t, 8> doubled{2, -4, 6, 8, 10, 12, 14, 0x200};
  EXPECT_TRUE(std::ranges::equal(dst.bytes(), std::as_bytes(std::span(doubled))));
  EXPECT_THAT([&] { vcop::Array::from_bytes(vcop::ElementType::U32, {}, dst.bytes().first(3)); },
              throws("3 bytes are not a whole number of u32"));
}

TEST(Library, CompilesKernelC) {
  const std::string source = R"(
void unused() { __vector x; for (int i = 0; i < 1; i++) { x = 0; } }
void scale(__vptr_uint8 src, __vptr_int16 dst, int gains[]) {
  __vector x, gain, y;
  gain = gains[WHICH];
  for (int i = 0; i < 1; i++) { __agen at = i * 8; x = src[at]; y = x * gain; dst[at] = y; }
})";
  const auto program = vcop::Program::compile(source, {.kernel = "scale",
                                                       .lists = {{"gains", {1, -3}}},
                                                       .definitions = {{"WHICH", "0 + 1"}},
                                                       .places = {{"dst", "WBUF"}}});
  const vcop::Result result = program.run({{"src", {std::vector{0, 1, 2, 3, 4, 5, 6, 7}, {2, 4}}}});
  EXPECT_EQ(result["dst"], vcop::Array(std::vector{0, -3, -6, -9, -12, -15, -18, -21}, {2, 4}));
  EXPECT_EQ(result.buffers().at(1).memory, "WBUF");
  EXPECT_EQ(result.profile().commands.at(0).name, "scale:6");
  EXPECT_THAT([&] { vcop::Program::compile(source, {.arguments = {{"WHICH", 0}}}); },
              throws("[missing-kernel]"));
}

TEST(Library, KeepsItsFiles) {
  const vcop::Program program = [] {
    const vcop::test_support::ScratchFolder folder;
    std::ofstream(folder / "main.vasm")
        << ".arg n = 1\n.buffer src, u8, [n], WBUF, in\n.include \"table.vasm\"\n";
    std::ofstream(folder / "table.vasm") << ".buffer table, u8, [2], WBUF = file(\"table.csv\")\n";
    std::ofstream(folder / "table.csv") << "5,6\n";
    return vcop::Program::load(folder / "main.vasm");
  }();
  const vcop::Result result = program.run({{"src", {1, 2, 3}}});
  EXPECT_EQ(result["src"], (vcop::Array{1, 2, 3}));
  EXPECT_EQ(result["table"], (vcop::Array{5, 6}));
}

TEST(Library, KeepsStateThroughAStream) {
  vcop::Stream stream(vcop::Program::load(VCOP_SOURCE_DIR "/programs/streams/fir.vasm"));
  const vcop::Result first = stream.run({{"taps", {16384, -8192, 3}}, {"src", {0, 16384}}});
  EXPECT_EQ(stream.run({{"src", {0, 0}}})["dst"], (vcop::Array{-4096, 2}));
  EXPECT_EQ(first["dst"], (vcop::Array{0, 8192}));
}

TEST(Library, ReportsDroppedDataOnlyIfAsked) {
  const vcop::test_support::ScratchFolder folder;
  std::ofstream(folder / "src.csv") << "l2\n1\n2\n3\n4\n5\n6\n7\n8\n";
  const std::map<std::string, vcop::Array> inputs{{"src", vcop::Array::load(folder / "src.csv")}};
  EXPECT_TRUE(doubler().run(inputs).diagnostics().empty());
  EXPECT_EQ(doubler().run(inputs, {.extra_warnings = {"all"}}).diagnostics().at(0).name, "dropped-data");
}

TEST(Library, CopiesSecureFramesInSoftware) {
  const auto program =
      vcop::Program::load(VCOP_SOURCE_DIR "/programs/tensors/concat.vasm", {.arguments = {{"secure", 1}}});
  const vcop::Array tensor(std::vector(10, 3), {1, 1, 2, 5});
  const vcop::Result result = program.run({{"a", tensor}, {"b", tensor}}, {.dma = {.cpu_copy = 65}});
  EXPECT_EQ(result.diagnostics().at(0).name, "software-copy");
  EXPECT_TRUE(result.profile().transfers.at(0).software);
  // Each tensor is fetched and drained as one row, at 10 cycles a byte.
  EXPECT_EQ(result.profile().software_cycles, 4 * (10 * 10 + 40));
  EXPECT_THROW(program.run({{"a", tensor}, {"b", tensor}}, {.dma = {.cpu_copy = 0}}), vcop::Error);
}

TEST(Library, SharesWorkBetweenCores) {
  const std::string source =
      ".frame dst, u8, [3] = 0\n.buffer one, u8, [1], WBUF = CORES\nDRAIN one, dst[CORE]";
  EXPECT_EQ(vcop::Program::assemble(source).run()["dst"], (vcop::Array{1, 0, 0}));
  EXPECT_EQ(vcop::Program::assemble(source, {.cores = 3}).run({}, {.threads = 2})["dst"],
            (vcop::Array{3, 3, 3}));
  EXPECT_THROW(vcop::Program::assemble(source, {.cores = 0}), vcop::Error);
}

TEST(Library, RunsOnSeveralThreads) {
  std::vector<std::future<std::int64_t>> runs(4);
  for (int n = 0; n < 4; ++n) {
    runs[n] = std::async(std::launch::async,
                         [n] { return doubler().run({{"src", std::vector(8, n)}})["dst"].at(7); });
  }
  for (int n = 0; n < 4; ++n) EXPECT_EQ(runs[n].get(), 2 * n);
}

}  // namespace
