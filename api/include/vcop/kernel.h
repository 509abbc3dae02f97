/* The interface between the C that `vcop cc` generates and the device. A bench does not use it directly. Every
 * later release keeps it as it is. */
#ifndef VCOP_KERNEL_H
#define VCOP_KERNEL_H

#include <vcop/vcop.h>

/* Kernels store whole words into blocks. */
#if defined(__GNUC__)
#define VCOP_BLOCK_ALIGNMENT __attribute__((aligned(32)))
#else
#define VCOP_BLOCK_ALIGNMENT
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vcop_kernel {
  const unsigned char *bytecode; /* of all the kernels of a file */
  size_t size;
  size_t index; /* among them */
  void *loaded; /* the device's; null at first */
} vcop_kernel;

typedef struct vcop_argument {
  long long number;             /* a scalar */
  const volatile void *address; /* a vector pointer, or a list */
  size_t element_size;          /* of a list, on the host */
} vcop_argument;

/* There is one argument for each of the kernel's parameters. */
VCOP_API void vcop_kernel_init(vcop_kernel *kernel, const vcop_argument *arguments, unsigned short *block);
VCOP_API void vcop_kernel_run(vcop_kernel *kernel, const unsigned short *block);
/* Takes the memories, inits, gives them to VCOP, runs, waits, and takes them back. */
VCOP_API void vcop_kernel_call(vcop_kernel *kernel, const vcop_argument *arguments, unsigned short *block);

#ifdef __cplusplus
}
#endif

#endif
