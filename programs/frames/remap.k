// The kernels of remap.vasm. A tile has 16 x 16 places, each an x and a y in sixteenths of a pixel.

// For each of `tiles` side by side, the first and the last pixel that its places draw on. Even lanes hold x and odd
// lanes y throughout, so one vector serves both.
void find_windows(__vptr_uint16 band, int tiles, __vptr_uint16 extremes, __vptr_uint16 firsts, __vptr_uint16 lasts)
{
  __vector least, most, a, b;

  for (int t = 0; t < tiles; t++) {
    __agen to = t * 32;
    least = 65535;
    most = 0;
    for (int y = 0; y < 16; y++) {
      for (int i = 0; i < 4; i++) {
        __agen from = t * 64 + y * tiles * 64 + i * 16;
        a = band[from];
        least = min(a, least);
        most = max(a, most);
      }
    }
    extremes[to] = least;
    (extremes + 16)[to] = most;
  }

  __vector round_up;
  round_up = 15;
  for (int t = 0; t < tiles; t++) {
    __agen to = t * 16;
    least = 65535;
    most = 0;
    for (int i = 0; i < 4; i++) {
      __agen from = t * 32 + i * 4;
      a = extremes[from].circ2();
      b = (extremes + 16)[from].circ2();
      b += round_up;
      least = min(a, least);
      most = max(b, most);
    }
    firsts[to] = least.truncate(4);
    lasts[to] = most.truncate(4);
  }
}

// Where the upper left pixel of each place lies in the window. `origin` is where pixel (0, 0) would lie, negated.
void index_window(__vptr_uint16 places, int origin, int pitch, __vptr_uint16 indices)
{
  __vector to_pixels, corner, row_length;
  to_pixels = -4;
  corner = origin;
  row_length = pitch;
  for (int i = 0; i < 32; i++) {
    __vector x, y, column, row, index;
    __agen from = i * 32, to = i * 16;
    (x, y) = places[from].deinterleave();
    row = y << to_pixels;
    column = x << to_pixels;
    index = column - corner;
    index += row * row_length;
    indices[to] = index;
  }
}

// The two pixels at each index, and then the two below them.
void gather_pairs(__vptr_uint8 window, int pitch, __vptr_uint16 indices, __vptr_uint8 pairs)
{
  _LOOKUP(1, 2);
  foreach (row, 2, 2) {
    for (int i = 0; i < 256; i++) {
      __vector index, pair;
      __agen from = i * 2, table = 0, to = i * 2;
      index = indices[from].onept();
      pair = (window + row * pitch)[table].lookup(index);
      (pairs + row * 512)[to].table_npt() = pair;
    }
  }
}

#define MIX(result, from, to, weight) \
  step = to - from;                   \
  result = from * sixteen;            \
  result += step * weight

void blend_pairs(__vptr_uint8 pairs, __vptr_uint16 places, __vptr_uint8 result)
{
  __vector fraction, sixteen;
  fraction = 15;
  sixteen = 16;
  for (int i = 0; i < 32; i++) {
    __vector a, b, c, d, x, y, step, upper, lower, pixel;
    __agen pair = i * 16, place = i * 32, to = i * 8;
    (a, b) = pairs[pair].deinterleave();
    (c, d) = (pairs + 512)[pair].deinterleave();
    (x, y) = places[place].deinterleave();
    x &= fraction;
    y &= fraction;
    MIX(upper, a, b, x);
    MIX(lower, c, d, x);
    MIX(pixel, upper, lower, y);
    result[to] = pixel.round(8);
  }
}
