#include <gtest/gtest.h>

#include "driver/load.hpp"
#include "isa/print/disassemble.hpp"
#include "isa/print/listing.hpp"

namespace vcop::isa {
namespace {

Program sample() {
  const driver::Loaded loaded =
      driver::load({.path = "sample.vasm", .text = R"(.frame image, u8, [40], in, out
.buffer gain, s16, [2], WBUF = {-3, 300}
.buffer window, u8, [16], IBUFL, scratch
.buffer result, u8, [16], IBUFH
.buffer spare, u8, [8], IBUFL, scratch
.tiles x: 3
  FETCH image[16 * x], window, BORDER: 7
  scale: VLOOP COMP, I4: x < 2 ? 2 : 1
    VAGEN A0, I4: 8
    VAGEN A1
    VLDBU_NPT window[A0], V0
    VLDH_1PT (gain + 2)[A1], V2
    VMPY V0, V2, V1, RND: round(8)
    VSTBU_NPT_ALWS V1, result[A0], RND_SAT: sat
  DRAIN result, image[16 * x]
.endtiles
FETCH image[0], spare
)"});
  return loaded.program ? *loaded.program : Program();
}

TEST(Text, Disassembly) {
  EXPECT_EQ(disassemble(sample()), R"(.frame image, u8, [40], in, out
.buffer gain, s16, [2], WBUF, at: 0 = {-3, 300}
.buffer window, u8, [16], IBUFLA, at: 0, scratch
.buffer result, u8, [16], IBUFHA, at: 0
.buffer spare, u8, [8], IBUFLA, at: 0, scratch

.tiles x: 3
  FETCH image[x * 16], window, BORDER: 7
  scale: VLOOP COMP, CL#: 7, PL#: 7      ; parameters at 0x40020
    .param P5 = (x == 2 ? 0 : 1)         ; I4: 2 trips
    .param32 P6 = window
    .param32 P8 = gain + 2
    .param32 P10 = result
    .param P12 = (x == 2 ? 0 : 8)        ; A0 at I4
    .param P13 = 0x0028                  ; round(8)
    .param P14 = 255                     ; bound of P15
    .param P15 = 0x2700                  ; sat(0, 255)
    VAGEN A0, P12, P0, P0, P0
    VAGEN A1, P0, P0, P0, P0
    VLDBU_NPT P6[A0], V0
    VLDH_1PT P8[A1], V2
    VMPY V0, V2, V1, RND: P13
    VSTBU_NPT_ALWS V1, P10[A0], RND_SAT: P15
  DRAIN result, image[x * 16]
.endtiles

FETCH image[0], spare
)");
}

TEST(Text, Listing) {
  EXPECT_EQ(listing(sample()), R"(Step  Line  Word      Statement
         6            .tiles x: 3
   1     7            FETCH image[x * 16], window, BORDER: 7
                        At x = 0:
                          DMA image, window, LEN: 16
                        At x = 1:
                          DMA image + 16, window, LEN: 16
                        At x = 2:
                          DMA image + 32, window, LEN: 8
                          FILL 7, window + 8, LEN: 1, COUNT: 8, DST_STRIDE: 1  ; border

   2     8  C0000707  scale: VLOOP COMP, CL#: 7, PL#: 7
         9  8000000C    VAGEN A0, P12, P0, P0, P0
        10  81000000    VAGEN A1, P0, P0, P0, P0
        11  A0000019    VLDBU_NPT P6[A0], V0                               ; window
        12  A0120122    VLDH_1PT P8[A1], V2                                ; gain
        13  0200D021    VMPY V0, V2, V1, RND: P13
        14  40027829    VSTBU_NPT_ALWS V1, P10[A0], RND_SAT: P15           ; result
                        Parameters at 0x40020:
                0001      P5  = (x == 2 ? 0 : 1)                           ; I4: 2 trips
            00050000      P6  = window
            00040002      P8  = gain + 2
            00054000      P10 = result
                0008      P12 = (x == 2 ? 0 : 8)                           ; A0 at I4
                0028      P13 = 0x0028                                     ; round(8)
                00FF      P14 = 255                                        ; bound of P15
                2700      P15 = 0x2700                                     ; sat(0, 255)

   3    15            DRAIN result, image[x * 16]
                        At x = 0:
                          DMA result, image, LEN: 16
                        At x = 1:
                          DMA result, image + 16, LEN: 16
                        At x = 2:
                          DMA result, image + 32, LEN: 8
                      .endtiles

   4    17            FETCH image[0], spare
                        DMA image, spare, LEN: 8

Memory map
WBUF: peak use 32 of 32768 bytes (0%)
  0x40000-0x40003          4  gain           s16, [2]
  0x40020-0x4003B         28  (parameters)
IBUFLA: peak use 16 of 16384 bytes (0%); sharing saves 8
  0x50000-0x5000F         16  window         u8, [16], scratch, live in steps 1-2
  0x50000-0x50007          8  spare          u8, [8], scratch, live in steps 4-4
IBUFLB: unused
IBUFHA: peak use 16 of 16384 bytes (0%)
  0x54000-0x5400F         16  result         u8, [16]
IBUFHB: unused
DDR: 40 bytes
                          40  image          u8, [40], in, out
)");
}

}  // namespace
}  // namespace vcop::isa
