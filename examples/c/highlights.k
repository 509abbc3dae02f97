// Lists the pixels of a tile that are brighter than a limit, and stretches them over the whole range.
//
// The trick: how many there are is known only to VCOP. So one kernel writes that number into the parameter
// block of the next, and the scalar core never has to wait for it.

#include "highlights_sizes.h"

// Packs the bright pixels into `kept`, and leaves each lane's count in `counts`.
void keep_bright(__vptr_uint8 tile, __vptr_uint8 kept, __vptr_uint16 counts)
{
  __vector pixel, limit, is_bright, count;
  __agen still = 0;
  limit = LIMIT;
  count = 0;
  for (int once = 0; once < 1; once++) {
    for (int i = 0; i < TILE_PIXELS / VCOP_SIMD_WIDTH; i++) {
      __agen at = i * VCOP_SIMD_WIDTH;
      pixel = tile[at];
      is_bright = pixel > limit;
      count += is_bright;
      kept[collate(is_bright)] = pixel;
    }
    counts[still] = count;
  }
}

// Adds up the counts, and gives the command whose block is `block` enough trips for that many pixels.
// A block starts with the four trip counts, less one each, so the innermost loop's is at byte 6.
void set_trips(__vptr_uint16 counts, __vptr_uint16 total, __vptr_uint16 block)
{
  __vector count, sum;
  __agen still = 0;
  sum = 0;
  for (int once = 0; once < 1; once++) {
    for (int lane = 0; lane < VCOP_SIMD_WIDTH; lane++) {
      __agen at = lane * sizeof(*counts);
      count = counts[at].onept();
      sum += count;
    }
    total[still].onept() = sum;
    (block + 6)[still].onept() = sum.truncate(3);
  }
}

// Maps LIMIT to 0, and multiplies the rest by `gain`, which has four fractional bits.
void stretch(__vptr_uint8 kept, __vptr_uint8 out, int vectors, int gain)
{
  __vector pixel, limit, factor;
  limit = LIMIT;
  factor = gain;
  for (int i = 0; i < vectors; i++) {
    __agen at = i * VCOP_SIMD_WIDTH;
    pixel = kept[at];
    pixel -= limit;
    pixel *= factor;
    out[at] = pixel.round(4).saturate();
  }
}
