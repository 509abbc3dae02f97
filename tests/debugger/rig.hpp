#pragma once

// A debugger on a source that is held in memory. It reaches no file.

#include <map>
#include <optional>
#include <set>
#include <string>

#include "base/words.hpp"
#include "debugger/commands/debugger.hpp"
#include "driver/run.hpp"

namespace vcop::debugger::testing {

/// src[r, c] is 16r + c + 1. Line numbers matter to the tests.
inline const std::string keep = R"(.arg limit = 20
.buffer src, u8, [4, 16], IBUFL = each(k: k + 1)
.buffer dst, u8, [4, 16], IBUFH, out = 0
.buffer total, s32, [8], WBUF, out
.reg pixels = V0
keep: VLOOP COMP, I3: 4, I4: 2
  VINITHU_ONCE limit, V2
  VAGEN A0, I3: 16, I4: 8
  VLDBU_NPT src[A0], pixels
  VCMPGT pixels, V2, V1
  [V1] VSTBU_NPT_ALWS pixels, dst[A0], RND_SAT: trunc(1) sat(0, 30)
add: VLOOP COMP, I3: 2, I4: 4
  VINITW_ONCE 0, V4
  VAGEN A0, I3: 32, I4: 8
  VAGEN A1
  VLDBU_NPT src[A0], V0
  VADD V0, V4, V4
  VSTW_NPT_LAST_I4 V4, total[A1]
)";

/// dst is twice src, and src[r, c] is 16r + c.
inline const std::string tiled = R"(.frame src, u8, [4, 16] = each(k: k)
.frame dst, u8, [4, 16], out
.buffer window, u8, [2, 8], IBUFL
.buffer result, u8, [2, 8], IBUFH
.macro twice from, to
  VADD \from, \from, \to
.endm
.tiles y: 2, x: 2
  FETCH src[2 * y, 8 * x], window
double: VLOOP COMP, I4: 2
  VAGEN A0, I4: 8
  VLDBU_NPT window[A0], V0
  twice V0, V1
  VSTBU_NPT_ALWS V1, result[A0]
  DRAIN result, dst[2 * y, 8 * x]
.endtiles
)";

/// The load leaves its buffer when I4 is 2, and the store when I4 is 3.
inline const std::string faulty = R"(.buffer src, u8, [16], IBUFL = each(k: k + 1)
.buffer dst, u8, [24], IBUFH = 0
VLOOP COMP, I4: 4
  VAGEN A0, I4: 8
  VLDBU_NPT src[A0], V0
  VSTBU_NPT_ALWS V0, dst[A0]
)";

/// Two histograms of 0, 1, 2, 3, 0, ..., and a walk round a ring.
inline const std::string tables = R"(.buffer data, u8, [16], IBUFL = each(k: k % 4)
.buffer bins, u16, [4], WBUF, tables: 2 = 0
.buffer ring, s16, [512], IBUFH, circular = each(k: -k)
VLOOP HIST, I4: 4
  VINITHU_ONCE 1, V4
  VAGEN A0, I4: 2
  VLDBU_NPT data[A0], V2
  VHLDHU_2HIST bins[A1][V2], V0
  VADD V0, V4, V0
  VHSTH_2HIST V0, bins[A1][V2]
VLOOP COMP, I4: 3
  VAGEN A0, I4: 16
  VLDH_NPT (ring + 1008)[A0], V0
)";

class Rig : public Console {
 public:
  explicit Rig(std::string text) : source(std::move(text)) {}
  explicit Rig(driver::Request other) : request(std::move(other)) {}

  Host host() {
    return {.load = [this] { return load(); },
            .save = [this](const std::string& path, const io::Array& array) { saved[path] = array; },
            .render = [](const base::Diagnostic& diagnostic) { return "[" + diagnostic.name + "]\n"; }};
  }
  Target load() const {
    const driver::Loaded loaded =
        driver::load(request.value_or(driver::Request{.path = "k.vasm", .text = source}));
    if (!loaded.program) return {nullptr, loaded.diagnostics};
    const auto start = std::make_shared<emu::Sequencer>(loaded.program, settings);
    driver::add_probes(*start, base::names_in(expected, [](const auto& entry) { return entry.first; }));
    return {.start = start, .diagnostics = loaded.diagnostics, .expected = expected, .unordered = unordered};
  }

  void say(const StyledLine& line) override { output += line.text(true) + "\n"; }
  bool interrupted(const State& /*state*/) override { return --polls_left == 0; }

  std::string source;
  std::optional<driver::Request> request;  ///< in place of the source
  emu::Settings settings;
  std::set<std::string> unordered;
  std::map<std::string, io::Data> expected;
  std::map<std::string, io::Array> saved;
  std::string output;
  std::int64_t polls_left = 0;  ///< before it interrupts a run; 0 for never
};

}  // namespace vcop::debugger::testing
