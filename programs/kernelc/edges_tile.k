// Sobel edges of one tile: min(255, |gx| + |gy|). edges.vasm calls it for each tile of a frame. `window` has a
// border of one pixel, and the first two rows of `result` are junk.
//
// The trick is algebra. A 3 x 3 window holds four overlapping 2 x 2 boxes. With their sums NW, NE, SW and SE,
//     |gx| + |gy| = 2 max(|SE - NW|, |NE - SW|).
// The kernel walks down strips of 16 pixels, two rows at a time, and keeps the boxes above in vectors. It names
// 23 vectors and finishes one result after another. Fitting them into 16 registers, and keeping both units
// busy, is left to the compiler.

#define EDGE(out, nw, ne, sw, se) \
  falling = abs(nw - se);         \
  rising = abs(ne - sw);          \
  out = max(falling, rising);     \
  out += out

void edges_tile(__vptr_uint8 window, __vptr_uint8 result, int window_pitch, int result_pitch, int width, int height)
{
  // Lane k serves the pixels 2k and 2k + 1, which need four columns of the window between them.
  __vector upper0, upper1, upper2, upper3, lower0, lower1, lower2, lower3;
  __vector pair0 = 0, pair1 = 0, pair2 = 0;  // the latest row's sums of two columns
  __vector box0 = 0, box1 = 0, box2 = 0;     // the boxes that end in the lower row
  __vector mid0, mid1, mid2;                 // the boxes that end in the upper row
  __vector falling, rising, upper_even, upper_odd, lower_even, lower_odd;

  for (int strip = 0; strip < (width + 15) / 16; strip++) {
    for (int y = 0; y < (height + 1) / 2 + 1; y++) {
      __agen from = strip * 16 + y * 2 * window_pitch;
      __agen to = strip * 16 + y * 2 * result_pitch;
      (upper0, upper1) = window[from].deinterleave();
      (upper2, upper3) = (window + 2)[from].deinterleave();
      (lower0, lower1) = (window + window_pitch)[from].deinterleave();
      (lower2, lower3) = (window + window_pitch + 2)[from].deinterleave();

      upper0 += upper1;
      mid0 = upper0 + pair0;
      upper1 += upper2;
      mid1 = upper1 + pair1;
      upper2 += upper3;
      mid2 = upper2 + pair2;
      EDGE(upper_even, box0, box1, mid0, mid1);
      EDGE(upper_odd, box1, box2, mid1, mid2);

      pair0 = lower0 + lower1;
      box0 = upper0 + pair0;
      pair1 = lower1 + lower2;
      box1 = upper1 + pair1;
      pair2 = lower2 + lower3;
      box2 = upper2 + pair2;
      EDGE(lower_even, mid0, mid1, box0, box1);
      EDGE(lower_odd, mid1, mid2, box1, box2);

      result[to].interleave() = (upper_even, upper_odd).saturate();
      (result + result_pitch)[to].interleave() = (lower_even, lower_odd).saturate();
    }
  }
}
