#include "isa/bytecode/word.hpp"

#include <string>
#include <utility>

#include <gtest/gtest.h>

#include "isa/print/disassemble.hpp"
#include "isa/table.hpp"
#include "tests/support/rng.hpp"

namespace vcop::isa {
namespace {

/// The names that a field's values 0, 1, ... stand for, separated by spaces.
std::string names_by_number(std::uint32_t word, int shift, std::uint32_t count) {
  std::string names;
  for (std::uint32_t n = 0; n < count; ++n) {
    const std::optional<Instruction> instruction = decode_instruction(word | n << shift);
    names += (n == 0 ? "" : " ") + (instruction ? mnemonic(*instruction) : "-");
  }
  return names;
}

// The expected values here are those of docs/bytecode.md. Old files depend on them, so they never change.

TEST(Words, NumbersAreStable) {
  EXPECT_EQ(
      names_by_number(0, 22, 52),
      "VNOP VADD VSUB VABS VABSDIF VADDH VADDSUB VSIGN VMPY VMADD VMSUB VADD3 VADIF3 VSAD VAND VOR "
      "VXOR VANDN VNOT VAND3 VOR3 VXOR3 VSHF VSHFOR VRND VSHF16 VCMPEQ VCMPGT VCMPGE VMIN VMAX VMINSETF "
      "VMAXSETF VSORT2 VSEL VSWAP VBITC VBITR VLMBD VBINLOG VBITI VBITDI VBITPK VBITUNPK VBITTR VINTRLV "
      "VDINTRLV VINTRLV2 VDINTRLV2 VINTRLV4 VCMOV_ALWS VEXITNZ");
  EXPECT_EQ(names_by_number(50 << 22, 18, 8),
            "VCMOV_ALWS VCMOV_I4_ZERO VCMOV_I34_ZERO VCMOV_I234_ZERO VCMOV_ONCE VCMOV_LAST_I4 VCMOV_LAST_I34 "
            "VCMOV_LAST_I234");
  EXPECT_EQ(names_by_number(0xA2000000, 0, 8),
            "VLDB_EXP VLDBU_EXP VLDH_EXP VLDHU_EXP VLDW_EXP VLDWU_EXP - -");
  EXPECT_EQ(names_by_number(0xA0000000, 20, 8),
            "VLDB_NPT VLDB_1PT VLDB_CIRC2 VLDB_DS2 VLDB_US2 VLDB_DINTRLV VLDB_CUST VLDB_NBITS");
  EXPECT_EQ(names_by_number(0x40000000, 26, 9),
            "VSTB_NPT_ALWS VSTB_1PT_ALWS VSTB_DS2_ALWS VSTB_SKIP_ALWS VSTB_INTRLV_ALWS VSTB_OFFST_NP1_ALWS "
            "VSTB_SDDA_ALWS VSTB_PDDA_ALWS VSTB_COLLAT_ALWS");
}

TEST(Words, FieldsAreStable) {
  const std::pair<std::uint32_t, const char*> cases[] = {
      {0b00'1'0001001'0'000'001100'0001'0010'1111, "|| VMADD V1, V2, V15, V15, RND: P12"},
      {0b00'0'0110011'1'000'000000'0111'0000'0000, "VEXITNZ RPT, V7"},
      {0b01'0110'101'11'1001'111111'101'00100'011, "[V3] VSTHU_SDDA_LAST_I4 V9, P8[A5][V0], RND_SAT: P63"},
      {0b01'1000'000'00'0001'000000'000'11111'100, "VSTW_COLLAT_ALWS V1, P62"},
      {0b1000'0'110'000001'000111'001000'111110, "VAGEN A6, P62, P8, P7, P1"},
      {0b10010000'00000'100'1101'0'1000011'0'101, "VINITWU_ONCE P67, V13"},
      {0b10100000'0'110'1110'00101'011'00011'010, "VLDH_CUST_P10 P6[A3], V14"},
      {0b10100001'01'10'000'001001'001'00101'001, "VTLDBU_4TBL_2PT P10[A1][V2], V0, RND_SAT: P9"},
      {0b10100010'0000000000000000'00110'000, "VLDB_EXP P12, V0"},
      {0b10100011'00'11'000'000111'010'00100'011, "VHLDHU_8HIST P8[A2][V2], V0, RND_SAT: P7"},
      {0b10110000'00'11'000000000'010'00100'010, "VHSTH_8HIST V0, P8[A2][V2]"},
  };
  for (const auto& [word, text] : cases) {
    const std::optional<Instruction> instruction = decode_instruction(word);
    EXPECT_EQ(instruction ? to_text(*instruction) : "none", text);
  }
  EXPECT_EQ(encode_word(LoopWord{CommandKind::Hist, 81, 31}), 0xC002511F);
  EXPECT_EQ(encode_word(RepeatWord{4095}), 0xC1000FFF);
}

TEST(Words, MatchInstructionsOneToOne) {
  for (const Form& form : forms()) {
    ASSERT_TRUE(decode_instruction(encode_word(form.instruction)) == form.instruction) << form.mnemonic;
  }
  test_support::Rng rng(1);
  int decoded = 0;
  for (int n = 0; n < 200'000; ++n) {
    const std::uint64_t bits = rng.bits();
    const auto word = static_cast<std::uint32_t>(bits & bits >> 32);  // sparse, since spare bits must be 0
    const std::optional<Instruction> instruction = decode_instruction(word);
    if (!instruction) continue;
    ++decoded;
    ASSERT_EQ(encode_word(*instruction), word);
  }
  EXPECT_GT(decoded, 10'000);
}

}  // namespace
}  // namespace vcop::isa
