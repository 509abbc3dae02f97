# vcop profile, and --trace. docs/tuning.md pins the layout of a command's details.

$ cat > copy.vasm <<'END'
> .frame src, u8, [4, 64] = 1
> .frame dst, u8, [4, 64], out
> .buffer window, u8, [2, 8], IBUFL
> .buffer result, u8, [2, 8], IBUFH
> .tiles y: 2
>   FETCH src[2 * y, 28], window
> copy: VLOOP COMP, I4: 2
>   VAGEN A0, I4: 8
>   VLDBU_NPT window[A0], V0
>   VSTBU_NPT_ALWS V0, result[A0]
> .allow dma-align
>   DRAIN result, dst[2 * y, 0]
> .endtiles
> END

# A fetch is 100 + 2 rows x 2 bursts x 8 cycles, and a drain 100 + 2 x 8. With 4 switches, the run is
# 132 + 132 + 116 + 116 + 80. A command is 27 + 4, and the first also decodes for 8.
$ vcop profile copy.vasm --clock 500 --budget 2us --timeline t.json --roofline r.svg
Assumptions ...
  clock           500 MHz
...
  DMA             --dma-bytes 16 --dma-period 2 --ddr-bytes 4
                  --ddr-burst 32 --dma-latency 100 --switch-cycles 20
...
copy     COMP     2           4      70  100.0%         2.00        62  overhead  ...
...
Transfer          Descriptors  Rows  Bytes  DDR bytes  Burst use  Path
FETCH at line 6             2     4     32         32      12.5%  hardware
DRAIN at line 12            2     4     32         32      25.0%  hardware

Frame
  frame time      1.15 us (576 cycles), 868055.6 frames a second
  VCOP            busy 70 cycles (12.2%), waited 426 for DMA (74.0%)
  DMA             busy 496 cycles (86.1%), waited 0 for VCOP (0.0%)
  switches        80 cycles (13.9%)
  DDR bandwidth   64 bytes at 56 MB/s, 2.8% of the peak
  DMA bandwidth   64 bytes at 56 MB/s, 0.7% of the peak
  bank conflicts  0.0% (no parallel scatters)
  roofline        transfer-bound, at 0 lane operations a DDR byte and 0 a cycle (of 16)

Advice
...
  copy is so short that overhead is 88.6% of it: it runs 2 iterations at a time, and about 139 would make that 10%
  FETCH at line 6 wastes 87.5% of its bursts, or 56 cycles of DDR: its rows average 8 bytes [dma-align]
      make the rows longer, and start and end them on multiples of 32 bytes

Step                         Cycles     Time  Of the budget  Path
FETCH at line 6                 264   528 ns          26.4%  hardware
copy                             70   140 ns           7.0%
DRAIN at line 12                232   464 ns          23.2%  hardware
whole run, overlap included     576  1.15 us          57.6%
Within the budget of 2.00 us, with 848 ns to spare.
$ cat t.json
{"displayTimeUnit":"ns","traceEvents":[
...
{"name":"thread_name","ph":"M","pid":1,"tid":2,"ts":0,"args":{"name":"compute"}},
{"name":"FETCH at line 6","cat":"fetch","ph":"X","pid":1,"tid":1,"ts":0.0,"dur":0.264,"args":{"line":6,"start_cycle":0,"cycles":132,"tile":0}},
{"name":"copy","cat":"compute","ph":"X","pid":1,"tid":2,"ts":0.304,"dur":0.078,"args":{"line":7,"start_cycle":152,"cycles":39,"tile":0}},
...
{"name":"DRAIN at line 12","cat":"drain","ph":"X","pid":1,"tid":3,"ts":0.88,"dur":0.232,"args":{"line":12,"start_cycle":440,"cycles":116,"tile":1}}
]}
$ grep -c 'copy.vasm is transfer-bound' r.svg; grep -ci 'nan\|inf' r.svg
1
0
[1]
$ vcop profile copy.vasm --clock 500 --budget 1us
...
The budget of 1.00 us is exceeded by 152 ns.
[1]
$ vcop profile copy.vasm --dma-latency 0 --ddr-bytes 32 -Wno-dma-align | grep -o '[a-z]*-bound\|dma-align'
compute-bound

# The cycles of a pipeline, with the gaps between its commands.
$ vcop profile copy.vasm --cycles 186:304
...
copy, tile y = 0
      186          fill the pipeline                                                  overhead
      187       0  .                     .              load L9 #0     .              issue
      188       1  .                     .              .              .              issue
      189   drain  .                     .              .              store L10 #0   store:IBUFH
      190          .                     .              .              store L10 #1   store:IBUFH
VCOP is idle from cycle 191 to 303
copy, tile y = 1
      304          fetch parameters                                                   overhead
$ vcop profile copy.vasm --cycles 570:9223372036854775807 | tail -n 2
VCOP is idle from cycle 570 to 575
The run ends after 576 cycles.

# Every cycle is shown once, under the cause that the profile charges it to.
$ vcop profile one_port --cycles 0:999 | awk '/^ +[0-9]+ / { print $NF }' | sort | uniq -c | awk '{ print $2, $1 }'
conflict:IBUFL 252
load:IBUFL 2
ops 128
overhead 39
store:IBUFL 2

# Advice from bytecode, and for an input that can be read only once.
$ vcop asm one_bank -o bank.vbc && vcop profile bank.vbc -Wno-bank-conflict | tail -n 2
  pad the rows of dst from a pitch of 32 bytes to 36: 299 → 75 cycles (74.9% fewer)
      -D row=36
$ ln -s /dev/stdin piped.bin; head -c 4096 /dev/zero | vcop profile one_port --in a=piped.bin | grep 'move dst'
  move dst to IBUFH: 423 → 297 cycles (29.8% fewer)

# Operations from an included file and a macro: their lines stand under the calls, and advice reorders them.
$ cat > square.inc <<'END'
> .macro square r
>   VMPY \r, \r, \r
>   VNOT \r, \r
> .endm
>   square V0
>   VMPY V1, V1, V1  ; odd lanes
> END
$ cat > squares.vasm <<'END'
> .buffer a, s16, [4096], IBUFL = each(k: k)
> .buffer d, s16, [4096], IBUFH, out
> VLOOP COMP, I4: 256
>   VAGEN A0, I4: 32
>   VLDH_DINTRLV a[A0], V0
>   .include "square.inc"
>   ; and the last step
>   VNOT V1, V1
>   VSTH_INTRLV_ALWS V0, d[A0]
> END
$ vcop profile squares.vasm --annotate | sed -n '/^Line\|  Line/,$p'
        Line  Cycle  Unit    Stalls  Port   Source
           3                                VLOOP COMP, I4: 256
           4                                  VAGEN A0, I4: 32
           5         load            IBUFL    VLDH_DINTRLV a[A0], V0
           6                                  .include "square.inc"
square.inc:5                                    square V0
square.inc:2      0  first                        VMPY V0, V0, V0
square.inc:3      2  first     1.00               VNOT V0, V0
square.inc:6      2  second                     VMPY V1, V1, V1  ; odd lanes
           7                                  ; and the last step
           8      4  first     1.00           VNOT V1, V1
           9         store     0.01  IBUFH    VSTH_INTRLV_ALWS V0, d[A0]
An iteration takes 5.01 cycles: 3 to issue, 2 in delay slots and 0.01 waiting for ports.

Advice (each change was assembled and timed, and gives the same results on this input)
  reorder the operations of line 3 to fill delay slots: 1,325 → 813 cycles (38.6% fewer)
      square.inc:5: VMPY V0, V0, V0
                    VMPY V1, V1, V1  ; odd lanes
      square.inc:6: VNOT V0, V0

# Mistakes.
$ vcop profile copy.vasm --budget 4
vcop: error: --budget needs a time above 0 with its unit, not '4' [usage]
...
[2]
$ for text in nanms -1ms 0fps 1e999s ms ''; do vcop profile copy.vasm --budget="$text" 2>/dev/null; echo $?; done | uniq
2
$ for text in 9:3 -1:4 5 5: :5 1:2:3 0:99999999999999999999; do vcop profile copy.vasm --cycles="$text" 2>/dev/null; echo $?; done | uniq
2
$ vcop profile one_port --roofline none.svg; ls none.svg 2>/dev/null | wc -l
vcop: error: --roofline sets work against DDR traffic, and this program has no frames [usage]
...
0
$ vcop profile index_past_table --timeline none.json 2>/dev/null; echo $?; ls none.json 2>/dev/null | wc -l
3
0
$ : > empty.vasm; vcop profile empty.vasm --budget 1ms --cycles 0:3 | grep 'no commands\|ends after'
The program has no commands.
The run ends after 0 cycles.

# The trace has the lanes that a predicate leaves on, and values as memory holds them.
$ cat > trace.vasm <<'END'
> .buffer src, s16, [8], WBUF = {0, 1, 0, 300, 0, 0, 0, -1}
> .buffer dst, u8, [8], IBUFL
> VLOOP COMP, I4: 2
>   VAGEN A0
>   VLDH_NPT src[A0], V2
>   [V2] VSTBU_NPT_LAST_I4 V2, dst[A0]
> END
$ vcop run trace.vasm --trace trace.jsonl >/dev/null; cat trace.jsonl
{"command":0,"repeat":0,"counters":[0,0,0,0],"line":5,"instruction":"VLDH_NPT","addresses":[262144,262146,262148,262150,262152,262154,262156,262158],"values":[0,1,0,300,0,0,0,-1],"registers":{"V2":[0,1,0,300,0,0,0,-1]}}
{"command":0,"repeat":0,"counters":[0,0,0,1],"line":6,"instruction":"VSTBU_NPT_LAST_I4","addresses":[null,327681,null,327683,null,null,null,327687],"values":[null,1,null,44,null,null,null,255]}
$ for limit in 1 2; do vcop run trace.vasm --trace trace.jsonl --trace-limit $limit >/dev/null; wc -l < trace.jsonl; done
vcop: the trace stopped at its limit of 1 line; --trace-limit raises it
1
2
