#ifndef ONCE
#define ONCE
#include "self"
#else
#pragma once
#define CAT(a, b) a##b
#define TEXT(...) #__VA_ARGS__
#define STEP(p) (VCOP_SIMD_WIDTH * \
  sizeof(*p))
#if defined(GIVEN) && GIVEN / 2 > 0 ? 1 : 0x0u
void f(__vptr_int8_arr p, const int lanes[][8], bool b) {
  foreach (r, b + 1, GIVEN) {
    for (int i = 0; i < __LINE__; ++i) {
      __agen g = i * STEP(p[0]) + r * 64;
      CAT(V, 2) = p[r][g].dist(lanes[r]) % CIRC_1K;
      if ((i == 0)) V3 = V2;
      V2.print(TEXT(a, 'b'));
    }
    if (V3[0] != 0) goto done;
  }
  done:;
}
#elif 1
#error no
#endif
#endif
