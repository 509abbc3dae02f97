/* A test bench as it would be written for the chip. It tiles an image through ping-pong buffers, and checks the
 * kernels of highlights.k against plain C. memcpy() stands for DMA. */

#include <stdio.h>
#include <string.h>
#include <vcop.h>

#include "highlights.h"
#include "highlights_sizes.h"

enum { WIDTH = 512, HEIGHT = 256, PIXELS = WIDTH * HEIGHT, TILES = PIXELS / TILE_PIXELS, GAIN = 75 };

static uint8_t image[PIXELS], actual[PIXELS], expected[PIXELS];

static size_t highlights_in_c(void) {
  size_t count = 0;
  for (size_t i = 0; i < PIXELS; i++) {
    const int value = ((image[i] - LIMIT) * GAIN + 8) / 16;
    if (image[i] > LIMIT) expected[count++] = (uint8_t)(value > 255 ? 255 : value);
  }
  return count;
}

static size_t highlights_on_vcop(void) {
  /* In the aliased view, one pointer reaches VCOP's copy of an image buffer in a kernel, and the other copy here. */
  vcop_setview(VCOP_MEMALIASED);
  VCOP_SET_MEM_VIEW(ALIAS_128K_VIEW);
  VCOP_BUF_SWITCH_SET(WBUF_SYST, IBUFHB_SYST, IBUFLB_SYST, IBUFHA_SYST, IBUFLA_SYST);
  uint8_t *tile = vcop_malloc(VCOP_IBUFLA, TILE_PIXELS);
  uint8_t *out = vcop_malloc(VCOP_IBUFHA, TILE_PIXELS + VCOP_SIMD_WIDTH);
  uint16_t *total = vcop_malloc(VCOP_IBUFHA, sizeof *total);
  uint8_t *kept = vcop_malloc(VCOP_WMEM, TILE_PIXELS + VCOP_SIMD_WIDTH);
  uint16_t *counts = vcop_malloc(VCOP_WMEM, VCOP_SIMD_WIDTH * sizeof *counts);
  unsigned short *keep_block = vcop_malloc(VCOP_WMEM, 2 * keep_bright_param_count());
  unsigned short *trips_block = vcop_malloc(VCOP_WMEM, 2 * set_trips_param_count());
  unsigned short *stretch_block = vcop_malloc(VCOP_WMEM, 2 * stretch_param_count());

  /* The blocks are filled once. The trip count of `stretch` is patched for each tile. */
  keep_bright_init(tile, kept, counts, keep_block);
  set_trips_init(counts, total, stretch_block, trips_block);
  stretch_init(kept, out, 0, GAIN, stretch_block);

  /* While VCOP works on tile n - 1, the system saves tile n - 2 and fetches tile n. */
  size_t count = 0;
  uint32_t flag = BUF_PING;
  for (int n = 0; n < TILES + 2; n++) {
    flag = VCOP_BUF_SWITCH_TOGGLE(flag);
    if (n >= 1 && n <= TILES) {
      keep_bright_vloops(keep_block);
      set_trips_vloops(trips_block);
      stretch_vloops(stretch_block);
    }
    if (n >= 2) {
      memcpy(actual + count, out, *total);
      count += *total;
    }
    if (n < TILES) memcpy(tile, image + n * TILE_PIXELS, TILE_PIXELS);
    _vcop_vloop_done();
  }
  vcop_minit();
  return count;
}

int main(void) {
  /* A gradient with a texture, so that some tiles have no bright pixel and some have many. */
  for (int i = 0; i < PIXELS; i++) image[i] = (uint8_t)(i / WIDTH * 3 / 4 + i * 37 % 64);

  _tsc_start();
  const size_t count = highlights_on_vcop();
  const unsigned long long cycles = _tsc_gettime();
  if (count != highlights_in_c() || memcmp(actual, expected, count) != 0) {
    puts("FAIL");
    return 1;
  }
  printf("PASS: %zu bright pixels in %d tiles, in %llu cycles\n", count, TILES, cycles);
  return 0;
}
