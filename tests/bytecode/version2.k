// The kernel of version2.vasm and of version2.c.
void multiply(__vptr_uint8 src, __vptr_uint8 dst, int groups, short gain)
{
  __vector pixels, factor, product;
  factor = gain;
  for (int i = 0; i < groups; i++) {
    __agen at = i * VCOP_SIMD_WIDTH;
    pixels = src[at];
    product = pixels * factor;
    dst[at] = product;
  }
}
