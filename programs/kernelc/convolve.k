// An FIR filter: dst[n] = the sum of taps[k] * src[n + k], shifted right with rounding. `src` has
// length + order - 1 samples, and `length` is a multiple of 8.
//
// The trick: where a statement stands is its condition. The nest is still one command with no branches, in
// which the init happens on the inner loop's first trip, and the store on its last.

void convolve(__vptr_int16 src, __vptr_int16 taps, __vptr_int16 dst, int length, int order, int shift)
{
  __vector samples, tap, sum;
  for (int n = 0; n < length / VCOP_SIMD_WIDTH; n++) {
    sum = 0;
    for (int k = 0; k < order; k++) {
      __agen window = n * VCOP_SIMD_WIDTH * sizeof(*src) + k * sizeof(*src);
      __agen which = k * sizeof(*taps);
      samples = src[window];
      tap = taps[which].onept();
      sum += samples * tap;
    }
    __agen to = n * VCOP_SIMD_WIDTH * sizeof(*dst);
    dst[to] = sum.round(shift).saturate();
  }
}
