// Smooths each row with three weights that add up to 16. A row of dst is two pixels shorter than one of src.

void smooth(__vptr_uint8 src, __vptr_uint8 dst, int width, int height, short weights[])
{
  __vector left, middle, right, w0, w1, w2, sum;
  w0 = weights[0];
  w1 = weights[1];
  w2 = weights[2];
  for (int y = 0; y < height; y++) {
    for (int x = 0; x < (width - 2 + 7) / 8; x++) {
      __agen from = y * width + x * 8;
      __agen to = y * (width - 2) + x * 8;
      left = src[from];
      middle = (src + 1)[from];
      right = (src + 2)[from];
      sum = left * w0;
      sum += middle * w1;
      sum += right * w2;
      dst[to] = sum.round(4).saturate();
    }
  }
}
