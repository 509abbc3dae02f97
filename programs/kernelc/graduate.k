// A graduated filter: the picture is cut into `bands` of equal height, and band b is scaled by gains[b] / 256.
//
// The trick: a command's scalars are fixed while it runs, so no loop counter can index a list. `foreach` runs
// one command again and again, each time with a parameter block of its own, in which any scalar may differ.

#define BAND (height / bands * width)  // in bytes

void graduate(__vptr_uint8 src, __vptr_uint8 dst, int width, int height, int bands, short gains[])
{
  __vector pixels, gain, scaled;
  foreach (band, bands, 16) {
    gain = gains[band];
    for (int i = 0; i < BAND / VCOP_SIMD_WIDTH; i++) {
      __agen at = band * BAND + i * VCOP_SIMD_WIDTH;
      pixels = src[at];
      scaled = pixels * gain;
      dst[at] = scaled.round(8).saturate();
    }
  }
}
