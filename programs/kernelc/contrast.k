// Contrast: dst = 128 + (src - 128) * gain / 256, rounded and kept within 0 to 255.
//
// The trick: a store rounds and saturates on its way out, for nothing. One statement is one instruction, and
// the loop is one command, which finishes eight pixels in each iteration.

void contrast(__vptr_uint8 src, __vptr_uint8 dst, int width, int height, short gain)
{
  __vector pixels, sum, factor;
  factor = gain;
  for (int i = 0; i < width * height / VCOP_SIMD_WIDTH; i++) {
    __agen at = i * VCOP_SIMD_WIDTH;
    sum = 128 * (256 - gain);
    pixels = src[at];
    sum += pixels * factor;
    dst[at] = sum.round(8).saturate();
  }
}
