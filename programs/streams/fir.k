// Filters `count` samples, 32 at a time, with taps in Q15. `src` starts `order - 1` samples before the first.
void fir(__vptr_int16 src, __vptr_int16 taps, __vptr_int16 dst, int count, int order)
{
  for (int i = 0; i < (count + 31) / 32; i++) {
    __vector sum0 = 0, sum1 = 0, sum2 = 0, sum3 = 0;
    for (int k = 0; k < order; k++) {
      __agen from = i * 64 + k * 2, back = k * -2;
      __vector tap = (taps + 2 * (order - 1))[back].onept();
      __vector x0 = src[from], x1 = (src + 16)[from], x2 = (src + 32)[from], x3 = (src + 48)[from];
      sum0 += x0 * tap;
      sum1 += x1 * tap;
      sum2 += x2 * tap;
      sum3 += x3 * tap;
    }
    __agen to = i * 64;
    dst[to] = sum0.round(15).saturate();
    (dst + 16)[to] = sum1.round(15).saturate();
    (dst + 32)[to] = sum2.round(15).saturate();
    (dst + 48)[to] = sum3.round(15).saturate();
  }
}
