// Updates a model of the background with `count` pixels, and marks those that differ from it by more than `far`.
void update_background(__vptr_uint8 src, __vptr_uint16 model, __vptr_uint8 mask, int count, unsigned short far)
{
  __vector a_byte = 8, seven = 7;
  for (int i = 0; i < (count + 7) / 8; i++) {
    __agen bytes = i * 8, halfwords = i * 16;
    __vector pixel = src[bytes], old = model[halfwords];
    __vector sum = pixel << a_byte;
    __vector distance = abs(sum - old);
    sum += old * seven;
    mask[bytes] = distance.saturate(far + 1, 0, far + 1, 255);
    model[halfwords] = sum.truncate(3);
  }
}
