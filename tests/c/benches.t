# vcop cc, and the device under bench.c.

$ cp "$ROOT"/tests/c/kernels.k .; vcop cc kernels.k -o gen -Wno-host-differs; ls gen
kernels.c
kernels.h
$ flags="-Wall -Wextra -Werror -D_DEFAULT_SOURCE -Igen $(PKG_CONFIG_PATH=$BUILD pkg-config --cflags --libs vcop)"
> cc -std=c99 -pedantic "$ROOT"/tests/c/bench.c gen/kernels.c $flags -o bench
> cc -fsanitize=address,undefined -x c++ "$ROOT"/tests/c/bench.c gen/kernels.c $flags -o sanitized

# What release 1.1 generated still runs. version2.c is never made again.
$ cat > old.c <<'END'
> #include <stdio.h>
> #include "version2.c"
> int main(void) {
>   unsigned char src[8] = {1, 2, 3, 4, 5, 6, 7, 8}, dst[8];
>   multiply(src, dst, 1, 3);
>   printf("%d %d\n", dst[0], dst[7]);
> }
> END
> cc -I"$ROOT"/tests/bytecode old.c $(PKG_CONFIG_PATH=$BUILD pkg-config --cflags --libs vcop) -o old; ./old
3 24

$ ./bench heaps
0x40050000 0x40050020 0x40050400
1 1
0x40054000 1 1
10010 1 11100

# A block runs as it stands: patched by a kernel, copied, patched by the bench, or patched by its own kernel.
$ ./bench patches
26 28 30 32 0 0 0 0
42 44 46 48 0 0 0 0
2 2 2 48 0 0 0 0
4 4 4 4 4 0 0 0

# Only stored bytes go back to an array, arrays that overlap share a place, and a loan damages nothing.
$ ./bench arrays
1 -20 3 -40 5 -60 7 -80
4 -80 12 -160 20 -240 28 -320
1 2 3 4 5 6 7 8

# In the aliased view VCOP runs the block in its own copy, which the bench filled before the last switch.
$ ./bench aliased
2 4 6 8
3 6 9 12

$ ./bench lists; ./bench registers
110 209 ... 1
42 42 42 42 42 42 42 42
$ for scene in patches arrays lists; do ./sanitized $scene | diff - <(./bench $scene); done
$ if command -v valgrind >/dev/null; then valgrind -q --leak-check=full ./bench arrays | diff - <(./bench arrays); fi

# The timer agrees with vcop run.
$ printf '.import "kernels.k"\n.buffer a, s16, [64], IBUFL\n.buffer b, s16, [64], IBUFH\nCALL scale(a, b, 8, 3)\n' > call.vasm
$ { ./bench timer; vcop run call.vasm 2>/dev/null | grep -o '[0-9]* cycles'; } | uniq -c
      3 ... cycles

# Passing a block's bounds is a warning, once.
$ ./bench past 2>&1 | grep -v '^ '; ./bench past-table 2>&1 | grep -v '^ '
kernels.k:10:...: warning: this load reads past the end of 'src', which has 128 bytes [over-read]
kernels.k:12:...: warning: this store writes past the end of 'dst', which has 128 bytes [over-write]
183 186 189 192
kernels.k:...: warning: index 70 is outside 'table', whose entries are 0 to 63 [over-read]
3 4 5 6 7 8 9
$ ./bench small-block 2>&1 | grep -v '^ '
kernels.k:...: warning: the parameters of the kernel 'scale' take ... bytes, but 'pblock' has room for 8 [over-write]

# Misuse names the kernel and the parameter, and aborts.
$ ulimit -c 0; for scene in null before-null full null-list null-block freed freed-block freed-twice no-init other-block other-kernel owner block-owner block-at-end table huge no-trips heap fault; do
>   ./bench $scene 2>&1 | sed -n 's/.*error: //p'; echo ${PIPESTATUS[0]} >> statuses
> done 2>/dev/null; sort -u statuses
in the kernel 'scale', 'dst' is a null pointer [null-pointer]
in the kernel 'scale', 'src' is a null pointer [null-pointer]
in the kernel 'scale', 'src' is a null pointer [null-pointer]
in the kernel 'fill_rows', '...' is a null pointer [null-pointer]
the parameter block of the kernel 'scale', 'pblock', is a null pointer [null-pointer]
in the kernel 'scale', 'dst' points into a block that has been freed [freed-block]
the parameter block of the kernel 'scale', 'pblock', lies in a block that has been freed [freed-block]
vcop_free() is given 0x40054000, which has been freed already [bad-free]
the parameter block of the kernel 'scale', 'pblock', was never initialised [uninitialised-block]
the parameter block of the kernel 'scale', 'pblock', was never initialised [uninitialised-block]
the parameter block of the kernel 'scale', 'pblock', was initialised for the kernel 'poke' [uninitialised-block]
in the kernel 'scale', 'src' is out of reach: VCOP does not own IBUFLA [not-owner]
the parameter block of the kernel 'scale', 'pblock', is out of reach: VCOP does not own WBUF [not-owner]
the parameter block of the kernel 'scale', 'pblock', is at 0x40047ff8, and does not lie within one memory [unmapped]
in the kernel 'look_up', 'table' is an ordinary array, and how far the kernel reaches into it depends on data [needs-vcop-malloc]
in the kernel 'scale', 'src' is an ordinary array of which it reaches 64000 bytes, and no memory that VCOP owns has room for them [memory-full]
...'vectors'...
there is no heap 7 [bad-argument]
there is no memory at 0x58000 [unmapped]
134
$ ulimit -c 0; { ./bench full 2>&1 | grep NULL; } 2>/dev/null
  note: vcop_malloc() gave NULL earlier, when IBUFLA had no room for 16384 bytes
$ ./bench taken
vcop: error: VCOP's memories cannot be mapped at their addresses on the chip, 0x40040000 to 0x40078000: something else is there [cannot-map]
...
[2]

# VCOP_OPTIONS.
$ for options in '' --check '--check -Werror' '--check -Werror -Wno-store-wrap' '--in a=b' '--report absent/r.json'; do
>   VCOP_OPTIONS=$options ./bench wraps 2>errors; echo $? $(grep -o '\[[a-z-]*\]$' errors)
> done
0
0 [store-wrap]
1 [store-wrap]
0
2 [usage]
2 [cannot-write]
$ VCOP_OPTIONS="--profile --report 'my report.json' --trace trace.jsonl" ./bench timer 2>&1 | grep -m 1 -o '^ *scale'; grep -E '"(runs|iterations)"' 'my report.json'; grep -c VMPY trace.jsonl
...scale
      "runs": 2,
      "iterations": 16,
16

# The first call of each kernel is recorded, and any call that raises a diagnostic.
$ VCOP_OPTIONS='--record calls' ./bench past 2>&1 | grep debug; ls calls/*.toml
vcop: to see the call: vcop debug .../calls/scale-2.test.toml...
calls/scale-1.test.toml
calls/scale-2.test.toml
$ rm kernels.k; printf 'break kernels.k:11\ncontinue\nprint gain\n' | vcop debug calls/scale-2.test.toml 2>/dev/null | tail -n 1
gain = {2...
$ for scene in registers arrays lists patches; do VCOP_OPTIONS="--record calls/$scene" ./bench $scene >/dev/null; done; vcop test calls | tail -n 1
... passed, 0 failed
$ vcop run calls/registers/store_register-1.test.toml --print dst | sed -n 3p; vcop run calls/arrays/scale-1.test.toml --print dst | sed -n 3p
42 42 42 42 42 42 42 42 ...
 10 -20  30 -40  50 -60  70 -80

# vcop cc takes macros and folders, lists what it read, and leaves a user's own C alone.
$ mkdir 'my headers'; echo '#define NAME chosen' > 'my headers/name.h'
> printf '#include "name.h"\nvoid NAME() { for (int i = 0; i < TRIPS; i++) { V0 = 1; } }\n' > 'a"b.k'
$ vcop cc 'a"b.k' -I 'my headers' -D TRIPS --depfile deps; cc -c 'a"b.c' -I"$ROOT"/api/include; grep 'void chosen(' 'a"b.h'; cat deps
void chosen(void);
.../a"b.c: .../a"b.k .../my\ headers/name.h
$ echo 'int main(void);' > 'a"b.c'; vcop cc 'a"b.k' -I 'my headers' -D TRIPS=2
./a"b.c: error: the file exists already, and vcop cc did not write it [cannot-write]
  note: name another folder with -o
[2]
