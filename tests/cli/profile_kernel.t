# The profile, advice, traces and faults of Kernel-C: called from assembly, run directly, and from bytecode.

$ cat > turn.k <<'END'
> #define SQUARE(v) v = v * v
>
> void turn(__vptr_uint8 src, __vptr_uint16 offsets, __vptr_uint32 dst, int rows, int width) {
>   __vector where, pixel, other, one;
>   __agen none = 0;
>   where = offsets[none];
>   one = 1;
>   for (int y = 0; y < rows; y++) {
>     for (int x = 0; x < width; x++) {
>       __agen from = x * 8, to = x * 4;
>       pixel = src[from];
>       other = (src + 1)[from];
>       // Two chains, one after the other.
>       SQUARE(pixel);
>       pixel = pixel + one;
>       SQUARE(other);
>       other = other + one;
>       pixel = pixel ^ other;
>       dst[to].s_scatter(where) = pixel;
>     }
>   }
> }
> END
$ cat > main.vasm <<'END'
> .import "turn.k"
> .const w = 32
> .buffer src, u8, [w + 1, 8], IBUFL = each(k: k % 200)
> .buffer dst, u32, [8, w], IBUFL, out
> .buffer offsets, u16, [8], WBUF = each(k: k * pitch(dst))
> CALL turn(src, offsets, dst, 4, w)
> END

# The lines keep the source's order, and the cycles show the scheduler's.
$ vcop profile main.vasm --annotate --cycles 60:63
...
turn:8  turn.k:8, called at main.vasm:6
...
                  75.0% of 128 loads at line 11: pixel from src
...
  14      0  first                  VMPY                   SQUARE(pixel);
  15      2  first     1.00         VADD                   pixel = pixel + one;
  16      0  second                 VMPY                   SQUARE(other);
...
  scatter with p_scatter at line 19, if its lanes never share a bank, as on this input,
    and pad the rows of dst from a pitch of 128 bytes to 132: 1,162 → 570 cycles (50.9% fewer)
      main.vasm:4: .buffer dst, u32, [8, w + 1], IBUFL, out
      turn.k:19: dst[to].p_scatter(where) = pixel;
...
       60       1  VMPY L14 || VMPY L16          .              .              .              ops
...
$ mkdir mended; sed s/s_scatter/p_scatter/ turn.k > mended/turn.k; sed 's/8, w\]/8, w + 1]/' main.vasm > mended/main.vasm
$ vcop run mended/main.vasm
main.vasm: 570 cycles...

# Bytecode holds the kernel's source.
$ mkdir away; vcop asm main.vasm -o away/main.vbc; (cd away; vcop profile main.vbc | grep 'turn.k:19')
      turn.k:19: dst[to].p_scatter(where) = pixel;

# Advice for a direct run is options, and following it takes the cycles that it promises.
$ echo 0,132,264,396,528,660,792,924 > offsets.csv; seq 257 | sed 's/..$//; s/^$/1/' | paste -sd, > src.csv
$ echo '-D rows=4 -D width=32 --shape offsets=8 --shape dst=8x33 --place src=IBUFL' > build.txt
$ echo '--in src=src.csv --in offsets=offsets.csv' > inputs.txt
$ vcop profile turn.k $(cat build.txt inputs.txt) --place dst=IBUFL --no-schedule
...
dst      u32   [8, 33]  IBUFLA             0      0
...
    and let the compiler order the operations: 1,166 → 570 cycles (51.1% fewer)
      turn.k:19: dst[to].p_scatter(where) = pixel;
      (leave out --no-schedule)
...
  move dst to IBUFH: 1,166 → 1,092 cycles (6.3% fewer)
      --place dst=IBUFH
$ vcop run turn.k $(cat build.txt inputs.txt) --place dst=IBUFH --no-schedule
turn.k: 1092 cycles...
$ vcop asm turn.k $(cat build.txt) --place dst=IBUFL --no-schedule -o turn.vbc; vcop profile turn.vbc $(cat inputs.txt) | grep -e --
...
      (leave out --no-schedule)
      --place src=IBUFH
      --place dst=IBUFH

# A macro from outside is not in the bytecode, so nothing can be tried.
$ sed 's/one = 1/one = ONE/' turn.k > macro.k; vcop asm macro.k $(cat build.txt) -D ONE=1 -o macro.vbc
$ vcop profile macro.vbc $(cat inputs.txt) | tail -n 1
  this bytecode cannot be built again from the source in it; profile the source

# The trace and faults give the kernel's own counters and vectors.
$ vcop run main.vasm --trace trace.jsonl > /dev/null; grep '"line":14' trace.jsonl | sed -n '2s/.*"kernel"/"kernel"/p'
"kernel":"turn","variables":{"y":0,"x":1,"pixel":[64,81,100,121,144,169,196,225]}}
$ sed 's/4, w)/4, w + 1)/' main.vasm > far.vasm; vcop run far.vasm -Wno-over-read
turn.k:19:7: error: this store writes past the end of 'dst', which has 1024 bytes [out-of-bounds]
...
  note: at y = 0, x = 32, lane 7, address dst + 1024
far.vasm:6:1: note: in the kernel 'turn', called here
...
[3]
$ sed 's/one = 1/one = 70000/; s/pixel + one/pixel * one/' turn.k > mended/turn.k; vcop run mended/main.vasm --check
...: warning: one holds 70000, which the multiplier reads as -61072: its inputs have 17 bits, -65536 to 65535 [multiply-range]
...
  note: scale the value down first, or split it with jus16() and multiply each half
...
