# Secure frames. Each figure is worked out in the comment above it.

$ cat > vault.vasm <<'END'
> .arg locked = 1
> .frame src, u8, [4, 64], secure: locked = each(k: k)
> .frame dst, u8, [4, 8], out
> .buffer window, u8, [2, 8], IBUFL
> .buffer result, u8, [2, 8], IBUFH
> .tiles y: 2
>   FETCH src[2 * y, 28], window
> copy: VLOOP COMP, I4: 2
>   VAGEN A0, I4: 8
>   VLDBU_NPT window[A0], V0
>   VSTBU_NPT_ALWS V0, result[A0]
>   DRAIN result, dst[2 * y, 0]
> .endtiles
> END

# At 650 MHz and 400 MB/s a fetch is 16 x 1.625 + 2 rows x 40 = 106 cycles. The commands take 39 and 31, and a drain
# 100 + 8. Only the second command overlaps anything, so with 4 switches the run is 106 + 106 + 39 + 108 + 108 + 80.
$ vcop run vault.vasm
vault.vasm:7:9: warning: 'src' is secure, so the scalar core does this FETCH in place of DMA [software-copy]
...
  note: it copies 400 MB/s, takes 40 more cycles for each row, and overlaps nothing
vault.vasm: 547 cycles, ...
$ vcop run vault.vasm -D locked=0 -Werror --out dst=open.npy
vault.vasm: ...
$ vcop run vault.vasm -Wno-software-copy -Werror --check --expect dst=open.npy
vault.vasm: 547 cycles, ...
dst matches open.npy
$ vcop run vault.vasm -Werror > /dev/null 2>&1
[1]

# The rate is in time, so the copy takes 16 x 5 + 80 cycles at 500 MHz and 100 MB/s.
$ vcop profile vault.vasm -Wno-software-copy --clock 500 --cpu-copy 100 --budget 2us --timeline t.json
...
                  --ddr-burst 32 --dma-latency 100 --switch-cycles 20 --cpu-copy 100
...
Transfer          Descriptors  Rows  Bytes  DDR bytes  Burst use  Path
FETCH at line 7             2     4     32         32          -  software
DRAIN at line 12            2     2     32         32      50.0%  hardware
...
  software copies 320 cycles (48.9%)
...
Step                         Cycles     Time  Of the budget  Path
FETCH at line 7                 320   640 ns          32.0%  software
copy                             70   140 ns           7.0%
DRAIN at line 12                216   432 ns          21.6%  hardware
whole run, overlap included     655  1.31 us          65.5%
Within the budget of 2.00 us, with 690 ns to spare.
$ grep -c '"cat":"scalar core"' t.json
2
$ vcop run vault.vasm --cpu-copy 0
vcop: error: --cpu-copy ... [usage]
[2]

# Bytecode keeps the attribute, and the debugger shows the path.
$ vcop asm vault.vasm -o vault.vbc
$ vcop run vault.vbc 2>&1 | grep -c '547 cycles\|software-copy'
2
$ printf 'step\ninfo tiles\n' > script; vcop debug vault.vbc --script script --batch | grep -c 'FETCH.*in software'
1

# Each of two cores copies one tile: 16 bytes in 26 cycles, and 2 rows.
$ sed 's/y: 2$/y: 2, SPLIT/' vault.vasm > shared.vasm; vcop profile shared.vasm --cores 2 -Wno-software-copy
...
Core ... Copying
0 ... 106 ...%
1 ... 106 ...%
...
