// Histogram: bins[v] counts the pixels of value v. `copies` is 256 x 8 words of scratch.
//
// The trick: two lanes may want the same bin at once, so each lane counts in a histogram of its own. The
// hardware neither clears those copies first nor adds them up afterwards, which makes three nests.

#define BINS 256
#define LINE (VCOP_SIMD_WIDTH * sizeof(*copies))  // holds the eight counts of one value

void tally(__vptr_uint8 src, __vptr_uint32 copies, __vptr_uint32 bins, int width, int height)
{
  __vector zero, one, pixels, count, total;

  zero = 0;
  for (int v = 0; v < BINS; v++) {
    __agen at = v * LINE;
    copies[at] = zero;
  }

  _HISTOGRAM(8);
  one = 1;
  for (int i = 0; i < width * height / VCOP_SIMD_WIDTH; i++) {
    __agen at = i * VCOP_SIMD_WIDTH, table = 0;
    pixels = src[at];
    count = copies[table].hist_update(pixels, one);
  }

  for (int v = 0; v < BINS; v++) {
    total = 0;
    for (int lane = 0; lane < VCOP_SIMD_WIDTH; lane++) {
      __agen at = v * LINE + lane * sizeof(*copies);
      count = copies[at].onept();
      total += count;
    }
    __agen to = v * sizeof(*bins);
    bins[to].onept() = total;
  }
}
