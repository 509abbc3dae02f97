// Kernels for bench.c.

// P5, at byte 6 of the block, is the count less one, and P12, at byte 20, is `src`.
void scale(__vptr_int16 src, __vptr_int16 dst, int vectors, int factor)
{
  __vector x, gain;
  gain = factor;
  for (int i = 0; i < vectors; i++) {
    __agen at = i * 16;
    x = src[at];
    x *= gain;
    dst[at] = x;
  }
}

void poke(__vptr_uint16 block, int at, int value)
{
  __vector x;
  __agen still = 0;
  x = value;
  for (int i = 0; i < 1; i++) {
    (block + at)[still].onept() = x;
  }
}

// The first command has a block of 16 bytes, and sets the trips of the second.
void patch_self(__vptr_uint16 own_block, __vptr_int16 dst, int last_trip)
{
  __vector x;
  __agen still = 0;
  x = last_trip;
  for (int i = 0; i < 1; i++) {
    (own_block + 22)[still].onept() = x;
  }
  for (int i = 0; i < 1; i++) {
    __agen at = i * 2;
    dst[at].onept() = x;
  }
}

// Stores only the positive elements.
void keep_positive(__vptr_int16 src, __vptr_int16 dst)
{
  __vector x, zero, is_positive;
  zero = 0;
  for (int i = 0; i < 1; i++) {
    __agen at = i * 16;
    x = src[at];
    is_positive = x > zero;
    dst[at] = x.predicate(is_positive);
  }
}

void look_up(__vptr_int16 index, __vptr_int16 table, __vptr_int16 dst)
{
  __vector x, y;
  _LOOKUP(1, 1);
  for (int i = 0; i < 8; i++) {
    __agen from = i * 2, at = 0, to = i * 2;
    x = index[from].onept();
    y = table[at].lookup(x);
    dst[to].table_npt() = y;
  }
}

// Row r of `rows` gets taps[r][1] + wide[r] + element 1 of `bias`. The other parameters test the declarations.
void fill_rows(__vptr_int16_arr rows, const signed char taps[][2], long *restrict wide, __vptr_int16 bias,
               register bool new, struct Context *context, Options options, float unused, int count)
{
  __vector x;
  foreach (r, count, 4) {
    x = taps[r][1] + wide[r] + *(bias + 1) + new;
    for (int i = 0; i < 1; i++) {
      __agen at = i * 16;
      rows[r][at] = x;
    }
  }
}

void leave_in_register(int value)
{
  V5 = value;
  for (int i = 0; i < 1; i++) {
    V5 += V5;
  }
}

void store_register(__vptr_int16 dst)
{
  for (int i = 0; i < 1; i++) {
    __agen at = i * 16;
    dst[at] = V5;
  }
}
