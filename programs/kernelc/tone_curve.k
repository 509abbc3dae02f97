// Table lookup: dst = curve[src], for a curve of 256 bytes. `copies` is 2,048 bytes of scratch.
//
// The trick: a bank serves one lane in a cycle, so each lane needs its own copy of the table in its own bank.
// A line of memory is eight banks of four bytes, so the first nest writes every four entries eight times over.

void tone_curve(__vptr_uint8 src, __vptr_uint8 curve, __vptr_uint8 copies, __vptr_uint8 dst, int width, int height)
{
  __vector entries, pixels, mapped;
  for (int line = 0; line < 256 / 4; line++) {
    __agen from = line * 4;
    entries = curve[from].dist(0, 1, 2, 3, 0, 1, 2, 3);
    for (int banks = 0; banks < 4; banks++) {
      __agen to = line * 32 + banks * 8;
      copies[to] = entries;
    }
  }

  _LOOKUP(8, 1);
  for (int i = 0; i < width * height / VCOP_SIMD_WIDTH; i++) {
    __agen from = i * VCOP_SIMD_WIDTH, table = 0, to = i * VCOP_SIMD_WIDTH;
    pixels = src[from];
    mapped = copies[table].lookup(pixels);
    dst[to].table_npt() = mapped;
  }
}
