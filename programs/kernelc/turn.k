// Transpose: dst[x][y] = src[y][x]. The width is a multiple of 8, and the height of 32. `turned` is scratch, with
// 36 bytes for each column of each band of 32 rows.
//
// The trick: a column of a matrix tends to lie in one bank, which takes a cycle for each element. offset_np1()
// stores its lanes 36 bytes apart, so each has a bank of its own, and a row becomes a column in one cycle. A
// second nest closes the gaps.

#define ROWS  32
#define PITCH 36

void turn(__vptr_uint8 src, __vptr_uint8 turned, __vptr_uint8 dst, int width, int height)
{
  __vector pixels;
  for (int band = 0; band < height / ROWS; band++) {
    for (int y = 0; y < ROWS; y++) {
      for (int x = 0; x < width / VCOP_SIMD_WIDTH; x++) {
        __agen from = band * ROWS * width + y * width + x * VCOP_SIMD_WIDTH;
        __agen to = band * width * PITCH + y + x * VCOP_SIMD_WIDTH * PITCH;
        pixels = src[from];
        turned[to].offset_np1() = pixels;
      }
    }
  }

  for (int band = 0; band < height / ROWS; band++) {
    for (int x = 0; x < width; x++) {
      for (int y = 0; y < ROWS / VCOP_SIMD_WIDTH; y++) {
        __agen from = band * width * PITCH + x * PITCH + y * VCOP_SIMD_WIDTH;
        __agen to = band * ROWS + x * height + y * VCOP_SIMD_WIDTH;
        pixels = turned[from];
        dst[to] = pixels;
      }
    }
  }
}
