// The kernels of integral.vasm. A tile is `width` x `rows` pixels.

// quads[y][x] is the sum of four pixels from x on. Its rows are 8 longer than the tile's.
void add_fours(__vptr_uint8 window, int pitch, __vptr_uint16 quads, int width, int rows)
{
  for (int y = 0; y < rows; y++) {
    for (int x = 0; x < width / 8 + 1; x++) {
      __vector a, b, c, d, sum;
      __agen from = y * pitch + x * 8, to = y * (2 * width + 16) + x * 16;
      a = window[from];
      b = (window + 1)[from];
      c = (window + 2)[from];
      d = (window + 3)[from];
      sum = a + b;
      sum += c + d;
      quads[to] = sum;
    }
  }
}

// The running sums along each row. They start from the row's vector in `before`, and end in `after`.
void sum_rows(__vptr_uint16 quads, __vptr_uint32 before, __vptr_uint32 after, __vptr_uint32 sums, int width, int rows)
{
  for (int y = 0; y < rows; y++) {
    __vector sum;
    __agen edge = y * 32;
    sum = before[edge];
    for (int x = 0; x < width / 8; x++) {
      __vector first, second;
      __agen from = y * (2 * width + 16) + x * 16, to = y * 4 * width + x * 32;
      first = quads[from];
      second = (quads + 8)[from];
      sum += first + second;
      sums[to] = sum;
    }
    after[edge] = sum;
  }
}

// The running sums down each column, in place. They start from `above`, and end there.
void sum_columns(__vptr_uint32 sums, __vptr_uint32 above, int width, int rows)
{
  for (int x = 0; x < width / 8; x++) {
    __vector sum;
    __agen edge = x * 32;
    sum = above[edge];
    for (int y = 0; y < rows; y++) {
      __vector row;
      __agen at = x * 32 + y * 4 * width;
      row = sums[at];
      sum += row;
      sums[at] = sum;
    }
    above[edge] = sum;
  }
}
