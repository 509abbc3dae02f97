// Kernels for direct.test.toml and tests/cli/direct.t.

// Its pointers have names that assembly keeps for itself, and it rounds its count up.
void add_one(__vptr_int16 in, __vptr_int16 V16, __vptr_int16 A0, int n)
{
  __vector x, y, one;
  one = 1;
  for (int i = 0; i < (n + 7) / 8; i++) {
    __agen at = i * 16;
    x = in[at];
    A0[at] = x;
    y = x + one;
    V16[at] = y;
  }
}

#ifndef BACK
#define BACK 1
#endif

// It reads before the start of src.
void weigh(__vptr_uint8 src, __vptr_int32 dst, unsigned char n, short taps[][2])
{
  __vector before, here, w0, w1, sum;
  w0 = taps[1][0];
  w1 = taps[1][1];
  for (int i = 0; i < n; i++) {
    __agen from = i, to = i * 4;
    before = (src - BACK)[from].onept();
    here = src[from].onept();
    sum = before * w0;
    sum += here * w1;
    dst[to].onept() = sum;
  }
}

void count(__vptr_uint8 src, __vptr_uint16 bins, int n)
{
  __vector x, y, w;
  _HISTOGRAM(1);
  w = 1;
  for (int i = 0; i < n; i++) {
    __agen from = i, still = 0;
    x = src[from].onept();
    y = bins[still].hist_update(x, w);
  }
}

// The scalar core reads the trip count, and a value.
void repeat(__vptr_uint16 job, __vptr_uint8 value, __vptr_uint8 dst)
{
  __vector x;
  x = *value;
  for (int i = 0; i < *job; i++) {
    __agen to = i;
    dst[to].onept() = x;
  }
}

// It starts at the end of a ring, and wraps.
void wrap(__vptr_uint8 other, __vptr_uint8 ring)
{
  __vector x;
  for (int i = 0; i < 2; i++) {
    __agen at = i * 8;
    x = other[at];
    (ring + 1016)[at] % CIRC_1K = x;
  }
}

void rows(__vptr_uint8 dst, int n)
{
  __vector x;
  foreach (r, n, 8) {
    x = r + 1;
    for (int i = 0; i < 2; i++) {
      __agen to = i;
      (dst + 2 * r)[to].onept() = x;
    }
  }
}

// Each pointer takes an access in every iteration, so each wants a port of its own.
void sum(__vptr_int32 a, __vptr_int32 b, __vptr_int32 dst, int n)
{
  __vector x, y, z;
  for (int i = 0; i < n; i++) {
    __agen at = i * 32;
    x = a[at];
    y = b[at];
    z = x + y;
    dst[at] = z;
  }
}

void gather(__vptr_uint8_arr planes, __vptr_uint8 dst, int n)
{
  __vector x;
  foreach (r, n, 4) {
    for (int i = 0; i < 1; i++) {
      __agen at = i * 8;
      x = planes[r][at];
      (dst + 8 * r)[at] = x;
    }
  }
}
