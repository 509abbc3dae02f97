#include "tests/timing/slow_program.hpp"

#include <array>

#include <fmt/format.h>

#include "tests/support/rng.hpp"

namespace vcop::test_support {
namespace {

class SlowProgramBuilder {
 public:
  explicit SlowProgramBuilder(std::uint64_t seed) : rng_(seed), is_tiled_(rng_.below(2) == 0) {}

  std::string build() {
    std::string text = fmt::format(".const rows = 8\n.buffer src, s16, [rows, 16], IBUFL{}\n",
                                   is_tiled_ ? "" : " = each(k: 7 * k - 300)");
    text += fmt::format(".buffer dst, s16, [rows, 16], {}\n",
                        rng_.pick<const char*>({"IBUFL", "IBUFH", is_tiled_ ? "IBUFL" : "IBUFL, out"}));
    text += fmt::format(".buffer total, s16, [9, 16], {} = each(k: k)\n", is_tiled_ ? "WBUF" : memory());
    text += fmt::format(".buffer gain, s16, [8, 16], {} = each(k: k % 5 + 1)\n", memory());
    const char* width = rng_.pick<const char*>({"16", "8 + 8", "18"});
    text += fmt::format(".buffer turned, s16, [8, {}], {}\n", width, memory());
    text += ".buffer offsets, u16, [8], WBUF = each(k: k * pitch(turned))\n";
    text += ".macro step r, other\n" + operations({"\\r", "\\r", "\\other"}) + ".endm\n";
    if (is_tiled_) {
      text +=
          ".frame image, s16, [32, 16] = each(k: 3 * k - 500)\n.frame result, s16, [32, 16], out\n"
          ".tiles y: 32 / rows\nFETCH image[y * rows, 0], src\n";
    }
    text += command("dst", "rows");
    text += command("total", "8");
    if (rng_.below(2) == 0) {
      text += fmt::format(
          "VLOOP COMP, I4: 8\nVAGEN A0\nVAGEN A1, I4: 32\nVAGEN A2, I4: 2\nVLDHU_NPT offsets[A0], V0\n"
          "VLDH_NPT dst[A1], V2\nVSTH_{}_ALWS V2, turned[A2]\n",
          rng_.pick<const char*>({"SDDA", "PDDA"}));
    }
    return is_tiled_ ? text + "DRAIN dst, result[y * rows, 0]\n.endtiles\n" : text;
  }

 private:
  const char* memory() { return rng_.pick<const char*>({"WBUF", "IBUFL", "IBUFH"}); }

  std::string operations(std::initializer_list<const char*> registers) {
    std::string text;
    for (int left = 1 + rng_.below(3); left > 0; --left) {
      const std::array words{
          rng_.pick<const char*>({"VADD", "VSUB", "VXOR", "VMPY", "VMADD", "VSAD", "VMIN"}),
          rng_.pick(registers), rng_.pick(registers)};
      text += fmt::format("  {} {}, {}, {}\n", words[0], words[1], words[2], *registers.begin());
    }
    return text;
  }

  /// Works on `rows` rows, in one loop or in a repeat for each.
  std::string command(const std::string& target, const char* rows) {
    const bool repeats = rng_.below(3) == 0 && target == "total";
    const std::string row = repeats ? " + 32 * I0" : "";
    std::string text = repeats ? "VCTRL 7, RPT_END\nVLOOP COMP\nVAGEN A0\n"
                               : fmt::format("VLOOP COMP, I4: {}\nVAGEN A0, I4: 32\n", rows);
    text += fmt::format("VLDH_DINTRLV (src{})[A0], V0\n", row);
    if (target == "total")
      text += fmt::format("VLDH_DINTRLV (total{0})[A0], V2\nVLDH_DINTRLV (gain{0})[A0], V4\n", row);
    for (const char* r : {"V0", "V1"}) {
      const char* other = target == "total" ? rng_.pick<const char*>({"V2", "V3", "V4"})
                                            : rng_.pick<const char*>({"V0", "V1", "V6"});
      text += rng_.below(2) == 0 ? fmt::format("step {}, {}\n", r, other) : operations({r, r, other});
    }
    return text + fmt::format("VSTH_INTRLV_ALWS V0, ({}{}{})[A0]\n", target, row,
                              repeats ? rng_.pick<const char*>({"", " + 32"}) : "");
  }

  Rng rng_;
  bool is_tiled_;
};

}  // namespace

std::string slow_program(std::uint64_t seed) { return SlowProgramBuilder(seed).build(); }

}  // namespace vcop::test_support
