/* What a C test bench uses to drive VCOP: its heaps, the owners of its memories, and a timer. The bench runs
 * natively, and its kernels run on one emulated device that lasts as long as the process. */
#ifndef VCOP_VCOP_H
#define VCOP_VCOP_H

#include <stddef.h>
#include <stdint.h>

/* Benches take their path for the chip. */
#ifndef VCOP_HOST_EMULATION
#define VCOP_HOST_EMULATION 0
#endif
#ifndef VCOP_SIMD_WIDTH
#define VCOP_SIMD_WIDTH 8
#endif

#if defined(__GNUC__)
#define VCOP_API __attribute__((visibility("default")))
#else
#define VCOP_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Vector pointers, and lists of them. */
typedef int8_t *__vptr_int8, **__vptr_int8_arr;
typedef uint8_t *__vptr_uint8, **__vptr_uint8_arr;
typedef int16_t *__vptr_int16, **__vptr_int16_arr;
typedef uint16_t *__vptr_uint16, **__vptr_uint16_arr;
typedef int32_t *__vptr_int32, **__vptr_int32_arr;
typedef uint32_t *__vptr_uint32, **__vptr_uint32_arr;

/* Each memory is a heap, at its address on the chip. */
enum { VCOP_IBUFLA, VCOP_IBUFHA, VCOP_IBUFLB, VCOP_IBUFHB, VCOP_WMEM };
enum { VCOP_MEMFLAT, VCOP_MEMALIASED };

/* A block starts on 32 bytes, or on `alignment` if that is more. A full heap gives NULL. */
VCOP_API void *vcop_malloc(int heap, size_t bytes);
VCOP_API void *vcop_memalign(int heap, size_t alignment, size_t bytes);
VCOP_API void vcop_free(void *block);
/* Frees every block. */
VCOP_API void vcop_minit(void);
/* Under VCOP_MEMALIASED, a new block in one copy of an image buffer reserves its twin in the other. */
VCOP_API void vcop_setview(int view);

/* The owners of the five memories are a word with a nibble for each. VCOP owns them all at first. */
#define WBUF_SYST 0
#define WBUF_VCOP 1
#define IBUFHB_SYST 0
#define IBUFHB_VCOP 1
#define IBUFLB_SYST 0
#define IBUFLB_VCOP 1
#define IBUFHA_SYST 0
#define IBUFHA_VCOP 1
#define IBUFLA_SYST 0
#define IBUFLA_VCOP 1
#define BUF_PONG 0
#define BUF_PING 1

VCOP_API uint32_t vcop_read_owners(void);
VCOP_API void vcop_write_owners(uint32_t word);
/* Gives VCOP WBUF and the A copies for BUF_PING, or the B copies for BUF_PONG. Returns the other flag. */
VCOP_API uint32_t vcop_toggle_owners(uint32_t flag);

#define VCOP_READ_BUF_SWITCH() vcop_read_owners()
#define VCOP_WRITE_BUF_SWITCH(word) vcop_write_owners(word)
#define VCOP_BUF_SWITCH_SET(wbuf, ibufhb, ibuflb, ibufha, ibufla) \
  vcop_write_owners((wbuf) << 16 | (ibufhb) << 12 | (ibuflb) << 8 | (ibufha) << 4 | (ibufla))
#define VCOP_BUF_SWITCH_AVCOP() ((void)vcop_toggle_owners(BUF_PING))
#define VCOP_BUF_SWITCH_BVCOP() ((void)vcop_toggle_owners(BUF_PONG))
#define VCOP_BUF_SWITCH_TOGGLE(flag) vcop_toggle_owners(flag)

/* In the aliased view, the address of an A copy reaches whichever copy its user owns. */
#define FLAT_MEM_VIEW 0
#define ALIAS_128K_VIEW 0x11

VCOP_API void vcop_set_memory_view(uint32_t view);

#define VCOP_SET_MEM_VIEW(view) vcop_set_memory_view(view)

/* Wait until VCOP has finished its commands, and until it can take another. */
VCOP_API void _vcop_vloop_done(void);
VCOP_API void _vcop_vloop_ready(void);

/* The modelled VCOP cycles since _tsc_start(). The bench's own code takes none. */
VCOP_API void _tsc_start(void);
VCOP_API unsigned long long _tsc_gettime(void);

#ifdef __cplusplus
}
#endif

#endif
