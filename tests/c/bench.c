/* Uses and misuses the device, in the scene that its argument names. It is both C and C++. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <vcop.h>

#include "kernels.h"

static int16_t *counting(int heap, int count) {
  int16_t *block = (int16_t *)vcop_malloc(heap, count * sizeof *block);
  for (int i = 0; block != NULL && i < count; i++) block[i] = (int16_t)(i + 1);
  return block;
}

static void show(const int16_t *values, int count) {
  for (int i = 0; i < count; i++) printf("%d%c", values[i], i + 1 < count ? ' ' : '\n');
}

static void heaps(void) {
  void *first = vcop_malloc(VCOP_IBUFLA, 1), *second = vcop_malloc(VCOP_IBUFLA, 1);
  printf("%p %p %p\n", first, second, vcop_memalign(VCOP_IBUFLA, 1024, 1));
  vcop_free(first);
  printf("%d %d\n", vcop_malloc(VCOP_IBUFLA, 32) == first, vcop_malloc(VCOP_IBUFLA, 16384) == NULL);
  vcop_minit();
  vcop_setview(VCOP_MEMALIASED);
  first = vcop_malloc(VCOP_IBUFHA, 16384);
  printf("%p %d %d\n", first, vcop_malloc(VCOP_IBUFHB, 1) == NULL, vcop_malloc(VCOP_WMEM, (size_t)-1) == NULL);
  VCOP_BUF_SWITCH_SET(WBUF_VCOP, IBUFHB_SYST, IBUFLB_SYST, IBUFHA_VCOP, IBUFLA_SYST);
  printf("%x", VCOP_READ_BUF_SWITCH());
  printf(" %u", VCOP_BUF_SWITCH_TOGGLE(BUF_PONG));
  printf(" %x\n", VCOP_READ_BUF_SWITCH());
}

static void patches(void) {
  int16_t *src = counting(VCOP_IBUFLA, 24), *other = counting(VCOP_WMEM, 24), dst[24] = {0};
  unsigned short copy[PARAM_SIZE_scale];
  const uint32_t moved = (uint32_t)(uintptr_t)(other + 8);
  scale_init(src, dst, 0, 2, __pblock_scale);
  poke(__pblock_scale, 6, 1);
  VCOP_BUF_SWITCH_AVCOP();
  scale_vloops(__pblock_scale);
  show(dst + 12, 8);
  memcpy(copy, __pblock_scale, sizeof copy);
  memcpy(copy + 10, &moved, sizeof moved);
  scale_vloops(copy);
  show(dst + 12, 8);
  patch_self(__pblock_patch_self, dst + 12, 2);
  show(dst + 12, 8);
  unsigned short *block = (unsigned short *)vcop_malloc(VCOP_WMEM, 2 * patch_self_param_count());
  patch_self_custom(block, dst + 12, 4, block);
  show(dst + 12, 8);
}

static void arrays(void) {
  static const int16_t mixed[8] = {1, -2, 3, -4, 5, -6, 7, -8};
  int16_t *all = counting(VCOP_IBUFLA, 8192), *dst = (int16_t *)malloc(24 * sizeof *dst);
  scale((int16_t *)mixed, dst, 1, 10);
  keep_positive((int16_t *)mixed, dst);
  show(dst, 8);
  scale(dst, dst + 8, 2, 2);
  show(dst + 16, 8);
  show(all, 8);
  free(dst);
}

/* Each copy of IBUFL holds a block of its own, at one address. */
static void aliased_blocks(void) {
  VCOP_SET_MEM_VIEW(ALIAS_128K_VIEW);
  int16_t *src = counting(VCOP_WMEM, 8), *dst = counting(VCOP_WMEM, 8);
  unsigned short *block = (unsigned short *)vcop_malloc(VCOP_IBUFLA, 2 * PARAM_SIZE_scale);
  VCOP_BUF_SWITCH_BVCOP();
  scale_init(src, dst, 1, 2, block);
  VCOP_BUF_SWITCH_AVCOP();
  scale_init(src, dst, 1, 3, block);
  scale_vloops(block);
  show(dst, 4);
  VCOP_BUF_SWITCH_BVCOP();
  scale_vloops(block);
  show(dst, 4);
}

static void lists(void) {
  const signed char taps[][2] = {{0, -1}, {0, -2}};
  long wide[] = {100, 200};
  int16_t ordinary[8], bias[] = {0, 10}, *rows[] = {counting(VCOP_IBUFHA, 8), ordinary};
  fill_rows(rows, taps, wide, bias, true, NULL, anything, 0.5F, 2);
  printf("%d %d %d %u\n", rows[0][7], rows[1][0], PARAM_SIZE_fill_rows, fill_rows_ctrl_count());
}

int main(int argc, char **argv) {
  const char *scene = argc > 1 ? argv[1] : "";
#define IS(name) (strcmp(scene, name) == 0)
  if (IS("taken")) mmap((void *)0x40050000, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (IS("heaps")) heaps();
  if (IS("patches")) patches();
  if (IS("arrays")) arrays();
  if (IS("aliased")) aliased_blocks();
  if (IS("lists")) lists();
  vcop_minit();

  int16_t *src = counting(VCOP_IBUFLA, 64), *dst = counting(VCOP_IBUFHA, 64), ordinary[64] = {0};
  unsigned short *block = (unsigned short *)vcop_malloc(VCOP_WMEM, 2 * PARAM_SIZE_scale);
  for (int n = 0; IS("timer") && n < 2; n++) {
    const unsigned long long start = _tsc_gettime();
    scale(src, dst, 8, 3);
    printf("%llu cycles\n", _tsc_gettime() - start);
  }
  if (IS("registers")) leave_in_register(21), store_register(dst), show(dst, 8);
  if (IS("past")) scale(src, dst, 8, 1), scale(src, dst, 9, 2), scale(src, dst, 9, 3), show(dst + 60, 4);
  if (IS("past-table")) src[0] = 70, look_up(src, counting(VCOP_WMEM, 64), dst), show(dst + 1, 7);
  if (IS("wraps")) scale(src, dst, 8, 1000);
  if (IS("fault")) scale(src, dst, 2000, 1);
  if (IS("null")) scale(src, NULL, 1, 1);
  if (IS("before-null")) scale((int16_t *)(uintptr_t)-32, dst, 1, 1);
  if (IS("full")) scale(counting(VCOP_IBUFLA, 8192), dst, 1, 1);
  if (IS("null-list")) fill_rows(&dst, NULL, NULL, src, false, NULL, 0, 0, 1);
  if (IS("null-block")) scale_init(src, dst, 1, 1, NULL);
  if (IS("freed")) scale_init(src, dst, 1, 1, block), vcop_free(dst), scale_vloops(block);
  if (IS("freed-block")) scale_init(src, dst, 1, 1, block), vcop_free(block), scale_vloops(block);
  if (IS("freed-twice")) vcop_free(dst), vcop_free(dst);
  if (IS("no-init")) scale_vloops(__pblock_scale);
  if (IS("other-block")) scale_init(src, dst, 1, 1, block), scale_vloops(__pblock_scale);
  if (IS("other-kernel")) poke_init(block, 0, 0, block), scale_vloops(block);
  if (IS("owner")) scale_init(src, dst, 1, 1, block), VCOP_BUF_SWITCH_BVCOP(), scale_vloops(block);
  if (IS("block-owner")) scale_custom(src, dst, 1, 1, block), scale_vloops(block);
  if (IS("block-at-end")) scale_init(src, dst, 1, 1, (unsigned short *)0x40047ff8);
  if (IS("small-block")) scale_init(src, dst, 1, 1, (unsigned short *)vcop_malloc(VCOP_WMEM, 8));
  if (IS("table")) look_up(src, ordinary, dst);
  if (IS("huge")) scale(ordinary, dst, 4000, 1);
  if (IS("no-trips")) scale(src, dst, 0, 1);
  if (IS("heap")) vcop_malloc(7, 1);
  return 0;
}
