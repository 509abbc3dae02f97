# A Kernel-C file as the program. tests/driver has the cases for its results.

$ cp "$ROOT/tests/driver/kernels.k" k.k; printf '1,2,3\n' >three.csv
$ vcop run k.k
k.k: error: the file has 8 kernels [missing-kernel]
  note: choose one of these, with --kernel NAME, or `kernel` in a test case
  note: add_one(__vptr_int16 in, __vptr_int16 V16, __vptr_int16 A0, int n)
  note: weigh(__vptr_uint8 src, __vptr_int32 dst, unsigned char n, short taps[][2])
  note: count(__vptr_uint8 src, __vptr_uint16 bins, int n)
  note: repeat(__vptr_uint16 job, __vptr_uint8 value, __vptr_uint8 dst)
  note: wrap(__vptr_uint8 other, __vptr_uint8 ring)
  note: rows(__vptr_uint8 dst, int n)
  note: sum(__vptr_int32 a, __vptr_int32 b, __vptr_int32 dst, int n)
  note: gather(__vptr_uint8_arr planes, __vptr_uint8 dst, int n)
[2]
$ vcop run k.k --kernel weight 2>&1 | head -1
k.k: error: the file has no kernel called 'weight'; did you mean weigh? [unknown-kernel]
$ vcop run k.k --kernel weigh -D tap=1
k.k:22:6: error: 'tap' is neither a parameter of 'weigh' nor a macro that the file uses; did you mean taps? [unknown-argument]
...
  note: the kernel is weigh(__vptr_uint8 src, __vptr_int32 dst, unsigned char n, short taps[][2])
k.k:22:6: error: 'weigh' needs values for n and taps [missing-argument]
...
  note: set them, with -D n=VALUE -D taps=VALUE, or `args` in a test case
  note: the kernel is weigh(__vptr_uint8 src, __vptr_int32 dst, unsigned char n, short taps[][2])
[2]
$ vcop run k.k --kernel weigh -D n=1,2 -D taps=1
k.k:22:62: error: 'n' takes one integer, and '1,2' is not an integer [bad-argument]
...
[2]
$ vcop run k.k --kernel weigh -D n=3 -D taps=1,2,3 -D src=1
k.k:22:25: error: 'src' is a vector pointer, so it takes data [bad-argument]
...
  note: supply it with --in src=FILE, or in.src in a test case
k.k:26:8: error: the kernel reads item 3 of 'taps', which was given 3 items [bad-argument]
...
[2]
$ vcop run k.k --kernel weigh -D n=0 -D taps=1,2,3,4
k.k:27:23: error: the trip count of 'i' must be 1 to 65535, but 'n' is 0 [range]
...
  note: the chip keeps the low 16 bits of the count less one, so 0 would run 65,536 trips
[2]
$ vcop run k.k --kernel weigh -D n=3 -D taps=1,2,3,4
k.k:22:25: error: 'src' is marked 'in', but nothing supplies it [missing-input]
  note: give it u8 [3] with --in src=FILE, or in.src in a test case
[2]
$ vcop run k.k --kernel count -D n=3 --in src=three.csv
k.k:45:5: error: the size of 'bins' is not known, since how far this reaches depends on data [missing-shape]
...
  note: give it a shape, with --shape bins=HxW, or shape.bins in a test case
[2]
$ vcop run k.k --kernel count -D n=3 --in src=three.csv --shape bins=4x0
k.k:37:44: error: 'bins' cannot have the shape [4, 0]: a shape is 1 to 4 positive numbers [bad-buffer]
...
[2]
$ vcop run k.k --kernel count -D n=3 --in src=three.csv --shape bin=4 2>&1 | head -1
k.k:37:6: error: 'count' has no vector pointer called 'bin'; did you mean bins? [unknown-buffer]
$ vcop run k.k --kernel count -D n=3 --in src=three.csv --shape bins=4,4
vcop: error: --shape takes a shape such as dst=64x64, not 'bins=4,4' [usage]
[2]
$ vcop run k.k --kernel count -D n=3 --in src=three.csv --place bins=DDR
vcop: error: --place takes WBUF, IBUFL, IBUFH, IBUFLA, IBUFLB, IBUFHA or IBUFHB, not 'DDR' [usage]
[2]
$ vcop run k.k --kernel sum -D n=2000
k.k:84:23: error: 'a' takes 64,000 bytes, and the largest memory has 32,768 [memory-full]
...
  note: larger data goes through in tiles, from a driver in assembly; 'vcop new' starts one
[2]
$ vcop run k.k --kernel sum -D n=1000
k.k:84:23: error: the kernel's buffers do not all fit in WBUF, which has 32 KB, and the four IBUFs, which have 16 KB each [memory-full]
...
  note: they are a (32,000 bytes), b (32,000 bytes), dst (32,000 bytes) and the parameter blocks (24 bytes)
  note: larger data goes through in tiles, from a driver in assembly; 'vcop new' starts one
[2]
$ vcop run k.k --kernel gather -D n=1
k.k:96:30: error: 'planes' is a list of pointers, so the kernel cannot run by itself [needs-driver]
...
  note: call it from a driver in assembly, which 'vcop new' writes
[2]
$ vcop run threshold --kernel sum
.../basics/threshold.vasm: error: a kernel can be given only for a Kernel-C file [usage]
[2]

# A macro, a list and a place. The listing has the slack.
$ vcop run k.k --kernel weigh -D n=3 -D 'taps=0,0;100,-1' -D BACK=2 --in src=three.csv --print dst
k.k: 58 cycles, ...
dst: s32 [3]
-1 -2 97
$ vcop asm k.k --kernel weigh -D n=3 -D taps=0,0,1,1 --place src=IBUFH --listing | grep slack
  0x54020-0x54022          3  src            u8, [3], in, slack: [1, 0]

# Bytecode and its disassembly give the same, although assembly reserves the pointers' names.
$ vcop asm k.k --kernel add_one -D n=3 --in in=three.csv --shape V16=3 --shape A0=3 && vcop run k.vbc --in in=three.csv --print V16
k.vbc: 43 cycles, ...
V16: s16 [3]
2 3 4
$ vcop disasm k.vbc >raw.vasm && grep '^.buffer' raw.vasm && vcop run raw.vasm --in in=three.csv --print A0_2
.buffer in, s16, [3], IBUFLA, at: 0, in, slack: [0, 10]
.buffer V16, s16, [3], IBUFLA, at: 32, out, slack: [0, 10]
.buffer A0_2, s16, [3], IBUFHA, at: 0, out, slack: [0, 10]
raw.vasm: 43 cycles, ...
A0_2: s16 [3]
1 2 3

# A driver takes as many cycles as the direct run.
$ vcop run k.k --kernel add_one -D n=3 --in in=three.csv
k.k: 43 cycles, ...
$ vcop new k.k --kernel add_one -D n=3 --in in=three.csv && grep -hv '^#' k.vasm k.test.toml && vcop run k.test.toml
Wrote k.vasm and k.test.toml. Now try:
  vcop test k.test.toml
  vcop debug k.test.toml
; Calls the kernel add_one. The shapes and the slack suit the arguments as they are here.

.import "k.k"

.arg n = 3

.buffer in, s16, [3], IBUFL, in, slack: [0, 10]
.buffer V16, s16, [8], IBUFL, out
.buffer A0_, s16, [8], IBUFH, out

CALL add_one(in, V16, A0_, n)
[[case]]
name = "gives what it gave at first"
program = "k.vasm"
in.in = "three.csv"
expect.V16 = [2, 3, 4, 1, 1, 1, 1, 1]
expect.A0_ = [1, 2, 3, 0, 0, 0, 0, 0]
k.vasm: 43 cycles, ...
A0_ matches k.test.toml
V16 matches k.test.toml
$ vcop new k.k --kernel sum
k.vasm: error: the file exists already [cannot-write]
  note: choose another name, or remove it first
[2]
$ rm k.vasm k.test.toml; vcop new k.k --kernel gather && grep CALL k.vasm && vcop test k.test.toml
Guessed n; change it in the driver, or give -D and --shape.
Wrote k.vasm and k.test.toml. Now try:
  vcop test k.test.toml
  vcop debug k.test.toml
CALL gather({planes_0, planes_1, planes_2, planes_3}, dst, n)
1 passed, 0 failed
$ vcop new absent.k -D n=1
absent.k: error: cannot read the file: No such file or directory [cannot-read]
[2]
$ vcop new fresh.k && vcop test fresh.test.toml --check -Werror
Wrote fresh.k and fresh.test.toml. Now try:
  vcop test fresh.test.toml
  vcop debug fresh.test.toml
1 passed, 0 failed
