/* Runs the cases that write_c_cases wrote, each in a process of its own, so that each starts from reset. With an
 * argument, their buffers are ordinary arrays. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vcop.h>

struct test_case {
  const char *place;
  void (*run)(void);
};

static int uses_arrays;
static const char *place;

/* `address` is where the assembler put the buffer. It keeps that alignment, which rings and tables need. */
static unsigned char *make_buffer(unsigned address, const char *bytes, size_t size) {
  static _Alignas(0x8000) unsigned char ordinary[0x80000];
  const int heap = address < 0x50000   ? VCOP_WMEM
                   : address < 0x54000 ? VCOP_IBUFLA
                   : address < 0x70000 ? VCOP_IBUFHA
                   : address < 0x74000 ? VCOP_IBUFLB
                                       : VCOP_IBUFHB;
  const unsigned alignment = (address | 0x4000) & -(address | 0x4000);
  return memcpy(uses_arrays ? ordinary + address : vcop_memalign(heap, alignment, size), bytes, size);
}

static void expect(const char *name, const unsigned char *buffer, const char *bytes, size_t size) {
  if (memcmp(buffer, bytes, size) == 0) return;
  printf("%s: %s is wrong\n", place, name);
  exit(1);
}

#include "cases.h"

int main(int argc, char **argv) {
  int passed = 0, wrong = 0, aborted = 0;
  uses_arrays = argc > 1 && strcmp(argv[1], "arrays") == 0;
  vcop_minit();
  for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
    int status = 0;
    place = cases[n].place;
    if (fork() == 0) {
      cases[n].run();
      exit(0);
    }
    wait(&status);
    ++*(status == 0 ? &passed : WIFEXITED(status) ? &wrong : &aborted);
  }
  printf("%d passed, %d wrong, %d aborted\n", passed, wrong, aborted);
  return 0;
}
