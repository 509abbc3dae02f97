// Source, bytecode, disassembly and bytecode again must all be one program.

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>

#include <gtest/gtest.h>

#include "driver/load.hpp"
#include "isa/bytecode/file.hpp"
#include "isa/print/disassemble.hpp"
#include "tests/support/random_program.hpp"

namespace vcop::isa {
namespace {

/// Takes out what a disassembly does not keep: the source, the places in it, and how values are written.
struct Stripper {
  bool has_kernels = false;  ///< the disassembly labels their commands, and drops what they assert

  /// A late formula comes back as another tree, so its value on some data stands for it.
  static void sample(Formula& formula) {
    formula = formula.evaluate({.counters = {1, 2, 3}, .core = 2, .read = [](const Reference& leaf) {
                                  std::int64_t value = 1 + leaf.which;
                                  for (const std::int64_t subscript : leaf.subscripts)
                                    value = 3 * value + subscript;
                                  return value % 13;
                                }});
  }

  void operator()(Transfer& transfer) const {
    transfer.span = {};
    for (LateSlot& late : transfer.late_slots) sample(late.value);
  }
  void operator()(Assertion& assertion) const {
    assertion.span = {};
    sample(assertion.holds);
  }
  void operator()(Command& command) const {
    command.span = {};
    command.origin.reset();
    command.assertions.clear();
    if (has_kernels) command.label.clear();
    for (ParameterFormula& late : command.late_parameters) sample(late.value);
    if (command.late_runs) sample(*command.late_runs);
    for (Statement& statement : command.body) {
      statement.span = {};
      statement.names.clear();
      statement.base_names_label = statement.pattern_is_raw = false;
      statement.expanded.clear();
    }
  }
  void operator()(TileBlock& block) const {
    block.span = {};
    for (TileCounter& counter : block.counters) {
      if (counter.late_count) sample(*counter.late_count);
    }
    for (Assertion& assertion : block.assertions) (*this)(assertion);
    for (Transfer& fetch : block.fetches) (*this)(fetch);
    for (Command& command : block.commands) (*this)(command);
    for (Transfer& drain : block.drains) (*this)(drain);
  }
  void operator()(auto& other) const { other.span = {}; }
};

std::vector<std::uint8_t> stripped_bytes(Program program, Stripper strip) {
  program.source = {};
  program.constants.clear();
  for (Buffer& buffer : program.buffers) strip(buffer);
  for (Step& step : program.steps) std::visit(strip, step);
  return encode_program(program);
}

std::string first_error(const base::Diagnostics& diagnostics) {
  for (const base::Diagnostic& one : diagnostics) {
    if (one.severity != base::Severity::Warning) return one.message + "\n" + one.place.text;
  }
  return "";
}

/// Empty if the program survives.
std::string round_trip_problem(const Program& program) {
  const Decoded decoded = decode_program(encode_program(program), "trip.vbc");
  if (!decoded.program) return first_error(decoded.diagnostics);
  if (encode_program(*decoded.program) != encode_program(program)) return "the file changed it";
  const std::string text = disassemble(*decoded.program);
  const driver::Loaded again = driver::load({.path = "trip.vasm", .text = text, .cores = program.cores});
  if (!again.program) return first_error(again.diagnostics) + "\nin:\n" + text;
  const Stripper strip{std::ranges::any_of(
      program.commands(), [](const Command* command) { return command->origin.has_value(); })};
  if (stripped_bytes(*again.program, strip) == stripped_bytes(program, strip)) return "";
  return text + "\nassembles to:\n" + disassemble(*again.program);
}

std::string round_trip_problem(const driver::Request& request) {
  const driver::Loaded loaded = driver::load(request);
  return loaded.program ? round_trip_problem(*loaded.program) : first_error(loaded.diagnostics);
}

TEST(RoundTrip, RandomPrograms) {
  for (int seed = 0; seed < 300; ++seed) {
    Program program = test_support::random_program(seed, {.frames = seed % 2 == 0});
    for (Buffer& buffer : program.buffers) {  // long lists take most of the time, so only some keep theirs
      if (seed >= 20 && !buffer.contents.empty()) buffer.contents.resize(size_of(buffer.type));
    }
    ASSERT_EQ(round_trip_problem(program), "") << "seed " << seed;
  }
}

TEST(RoundTrip, ConformanceCases) {
  const std::string quotes = "'''";
  int cases = 0;
  for (const auto& entry : std::filesystem::directory_iterator(VCOP_SOURCE_DIR "/tests/conformance")) {
    std::ifstream file(entry.path());
    const std::string text(std::istreambuf_iterator<char>(file), {});
    for (std::size_t open = text.find(quotes); open != std::string::npos; ++cases) {
      const std::size_t start = open + quotes.size();
      const std::size_t close = text.find(quotes, start);
      ASSERT_EQ(round_trip_problem(driver::Request{"case.vasm", text.substr(start, close - start)}), "")
          << entry.path();
      open = text.find(quotes, close + quotes.size());
    }
  }
  EXPECT_GE(cases, 474);
}

TEST(RoundTrip, BundledPrograms) {
  int programs = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(VCOP_SOURCE_DIR "/programs")) {
    if (entry.path().extension() != ".vasm") continue;
    EXPECT_EQ(round_trip_problem(driver::Request{entry.path()}), "") << entry.path();
    ++programs;
  }
  EXPECT_GT(programs, 0);
  EXPECT_EQ(round_trip_problem(driver::Request{VCOP_SOURCE_DIR "/tests/bytecode/version1.vasm"}), "");
}

TEST(RoundTrip, SeveralCores) {
  const std::string source = R"(
.frame parts, u8, [CORES, 8], secure
.frame placed, u8, [8], at: 0xFFFFFFF8
.buffer row, u8, [8], IBUFL
.assert CORE < CORES
.tiles y: 5, SPLIT
  VLOOP COMP, I4: CORE + 1
    VINITH_ONCE y * CORE, V0
.endtiles
.tiles y: CORE
.endtiles
DRAIN row, parts[CORE, 0]
WAIT CORES
.core CORES - 1
  FETCH placed, row
.endcore
)";
  for (int cores = 1; cores <= max_cores; ++cores) {
    EXPECT_EQ(round_trip_problem(driver::Request{.path = "cores.vasm", .text = source, .cores = cores}), "");
  }
  EXPECT_EQ(round_trip_problem(
                driver::Request{.path = VCOP_SOURCE_DIR "/programs/frames/histogram.vasm", .cores = 3}),
            "");
}

TEST(RoundTrip, AwkwardSources) {
  const std::string declarations = R"(
.frame image, u8, [6, 8]
.frame line, u8, [40]
.buffer ring, u8, [1024], WBUF, circular
.buffer first, u8, [32], WBUF
.buffer second, u8, [32], WBUF
.buffer alias, s16, [16], WBUF, at: 1024
.buffer window, u8, [2, 8], IBUFL
)";
  // Each paragraph is a case.
  const std::string cases = R"(
; Equal bases that belong to different buffers.
VLOOP COMP
  VAGEN A0
  VLDB_NPT (first + 32)[A0], V0
  VLDB_NPT second[A0], V2
  VLDB_NPT first[A0], V4
  VLDB_NPT alias[A0], V6

; A ring without its code, and a base in two halves.
VLOOP COMP
  .param P8 = 0x408
  .param P9 = 4
  VAGEN A0
  VLDB_NPT 0x40008[A0], V0
  VLDB_NPT P8[A0], V2

; Patched bases, which lie in a buffer but belong to none.
VLOOP COMP
  VAGEN A0
  VSTW_1PT_ALWS V0, next.P8[A0]
  VSTH_1PT_ALWS V0, next.P11[A0]
VCTRL 2, RPT_END
next: VLOOP COMP
  .param32 P8 = first
  .param32 P10 = ring + I0 * I0
  VAGEN A0
  VSTB_NPT_ALWS V0, P8[A0]
  VSTB_NPT_ALWS V0, P10[A0]

; Parameters that nothing names, that nothing sets, and that are named in two ways.
VLOOP COMP, PL#: 31
  .param P63 = -1
  .param32 P6 = -70000
  VINITH_ONCE P7, V0
  VINITW_ONCE P6, V1
  VINITW_ONCE P2, V2
  VINITH_ONCE P20, V3

VCTRL 0, RPT_END
VLOOP COMP
  .nopair
  VNOP
  VNOP

VCTRL 40, RPT_END
VLOOP COMP, I4: I0 * I0 + 1
  VINITW_ONCE -I0 * 70000, V0

; No tiles.
.tiles y: 0
  FETCH image[y, 0], window
  VLOOP COMP, I4: y + 1
    VAGEN A0
    VLDB_NPT (window + y)[A0], V0
.endtiles

; Every tile skipped; the first one skipped, with no loop of one trip; and skips with repeats.
.tiles y: 3, x: 2
  VLOOP COMP, I2: y * 0
    VAGEN A0
    VLDB_NPT (ring + y)[A0], V0
  VLOOP COMP, I1: 2 * y, I2: 2, I3: 2, I4: 2
    VAGEN A0
    VLDB_NPT (ring + y * x)[A0], V0
  VCTRL 2, RPT_END
  VLOOP COMP, I3: y
    VINITH_ONCE y * I0, V0
.endtiles

; Ranks that differ, and a descriptor that moves nothing.
FETCH line[3], window, SHAPE: [1, 5], AT: [1, 2]
FETCH image[1, 0], first, BORDER: 9
.allow dma-stride
DMA line + 30, image + 1, LEN: 0, COUNT2: 3, SRC_STRIDE2: -4, DST_STRIDE2: 0

)";
  for (std::size_t start = 0, end = 0; (end = cases.find("\n\n", start)) != std::string::npos;
       start = end + 1) {
    const std::string steps = cases.substr(start, end - start);
    EXPECT_EQ(round_trip_problem(driver::Request{"awkward.vasm", declarations + steps}), "") << steps;
  }
}

}  // namespace
}  // namespace vcop::isa
