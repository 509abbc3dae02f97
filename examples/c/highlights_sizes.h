/* What the kernels and the bench must agree on. */
#define TILE_PIXELS 4096
#define LIMIT 200
