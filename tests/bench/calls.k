// The least that a call can do: one iteration.
void copy_vector(__vptr_uint8 src, __vptr_uint8 dst)
{
  __vector x;
  for (int i = 0; i < 1; i++) {
    __agen at = i * VCOP_SIMD_WIDTH;
    x = src[at];
    dst[at] = x;
  }
}
