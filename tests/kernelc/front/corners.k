// Corners of the language that the cases of tests/kernel-c do not reach.

// Statements after the last nest run once, operations too.
void trailing(__vptr_int16 src, __vptr_int16 dst)
{
  __vector x, sum, k;
  __agen still = 0;
  sum = 0;
  for (int i = 0; i < 2; i++) {
    __agen at = i * 16;
    x = src[at];
    sum += x;
  }
  k = 3;
  x = sum;
  x *= k;
  dst[still] = x;
}

// An init after the inner loop acts as one before it, and a store before the nest happens in its last iteration.
void places(__vptr_int16 src, __vptr_int16 dst, __vptr_int16 first)
{
  __vector x, k, y, seed;
  __agen still = 0;
  seed = src[still];
  first[still] = seed;
  for (int r = 0; r < 2; r++) {
    for (int c = 0; c < 1; c++) {
      __agen at = r * 16 + c * 0;
      x = src[at];
      y = x + k;
      dst[at] = y;
    }
    k = 100;
  }
}

// A lookup in a foreach, with bits for indices, which are also the predicate of a store outside the nest.
void lookup_of_bits(__vptr_uint8 bits, __vptr_uint8 tables, __vptr_uint8 dst)
{
  __vector x, y;
  __agen entry = 0;
  foreach (r, 2, 2) {
    _LOOKUP(8, 1, 1);
    __agen from = r, to = r * 8;
    x = bits[from].nbits();
    for (int i = 0; i < 1; i++) {
      y = tables[entry].lookup(x);
    }
    dst[to] = y.predicate(x);
  }
}

// The result of a lookup may replace its index, and the marker may stand before the foreach.
void lookup_in_place(__vptr_uint8 data, __vptr_int16 table)
{
  __vector x;
  _LOOKUP(1, 1);
  foreach (r, 2, 3) {
    for (int i = 0; i < 2; i++) {
      __agen from = i, entry = r * 8, to = i;
      x = (data + 2 * r)[from].onept();
      x = table[entry].lookup(x.saturate(2));
      (data + 2 * r)[to].table_npt() = x;
    }
  }
}

// The weight is a counter, and another init beside it serves a later nest.
void weighted_by_position(__vptr_uint8 src, __vptr_uint16 bins, __vptr_uint16 dst)
{
  __vector x, y, w, k;
  _HISTOGRAM(1);
  k = 9;
  for (int i = 0; i < 4; i++) {
    __agen from = i, bin = 0;
    w = i;
    x = src[from].onept();
    y = bins[bin].hist_update(x, w);
  }
  for (int i = 0; i < 1; i++) {
    __agen at = 0;
    dst[at].onept() = k;
  }
}

// Names hide one another, terms in one counter add up, and both sides of a pair may change places.
void names_and_terms(__vptr_int16 src, __vptr_int16 dst, int x)
{
  __vector k = x;
  for (int i = 0; i < 2; i++) {
    __agen at = i * 6 + 10 * i;
    __vector x = src[at], i = k;
    (x, i) = (i, x).addsub();
    dst[at] = i;
  }
}

// Each row of a list of lists is a pattern.
void patterns_by_repeat(__vptr_uint8 src, __vptr_uint8 dst, const int lanes[][8])
{
  foreach (r, 2, 2) {
    for (int i = 0; i < 1; i++) {
      __agen from = 0 * i, to = r * 8;
      __vector x = src[from].dist(lanes[r]);
      dst[to] = x;
    }
  }
}

void nothing() {}

void empty_nest()
{
  for (int i = 0; i < 3; i++) {
    __vector unused;
  }
}
