# The model of DRAM, and the profile of cores that share DDR.

# At the DRAM's own clock, a fetch of 32 bursts is two switches, the latency, tRCD, CL and 32 x 4.
$ cat > fetch.vasm <<'END'
> .arg place = 0
> .frame  src, u8, [4, 1024], at: place = 1
> .buffer row, u8, [1024], IBUFL
> FETCH src[0, 0], row
> END
$ vcop run fetch.vasm --dram ddr3-1066 --clock 533.3333333333334 --dma-bytes 64 --report r.json
fetch.vasm: 282 cycles...
$ grep -A5 ddr_cycles r.json
  "ddr_cycles": {
    "data": 128,
    "row_misses": 7,
    "turning": 0,
    "refresh": 0
  },

# A frame that is placed off a burst touches one more, on flat DDR too.
$ vcop run fetch.vasm; vcop run fetch.vasm -D place=16
fetch.vasm: 396 cycles...
fetch.vasm: 404 cycles...

$ for options in '--dram ddr4' '--dram-channels 2' '--dram ddr3-1066 --dram-channels 3' '--dram ddr3-1066 --ddr-bytes 8' \
>   '--dram ddr3-1066 --ddr-burst 64'; do vcop run fetch.vasm $options 2>&1 | head -1; done
vcop: error: --dram takes ddr3-1066, not 'ddr4' [usage]
vcop: error: --dram-channels needs a DRAM to model [usage]
vcop: error: --dram-channels takes an integer from 1 to 2, not '3' [usage]
vcop: error: --ddr-bytes is a figure of flat DDR, which the model of ddr3-1066 replaces [usage]
vcop: error: --ddr-burst is a figure of flat DDR, which the model of ddr3-1066 replaces [usage]

# The extremes of the figures end, and do not overflow.
$ for clock in 0.001 100000; do
>   vcop run fetch.vasm --dram ddr3-1066 --clock $clock --dma-bytes 1 --dma-period 1000000 --dma-latency 1000000; done
fetch.vasm: 1025000040 cycles...
fetch.vasm: 1025000040 cycles...

# A case has the same keys. Its range is for its own DDR.
$ cat > case_with <<'END'
> printf '[[case]]\nprogram = "fetch.vasm"\n%b\n' "$1" > a.test.toml; shift; vcop test a.test.toml "$@" 2>&1
> END
$ sh case_with 'dram = "ddr3-1066"\ndram_channels = 2\ncycles = [268, 300]'
1 passed, 0 failed
$ sh case_with 'cycles = [396, 396]' --dram ddr3-1066
1 passed, 0 failed
$ for keys in 'dram = "sdram"' 'dram_channels = 2' 'dram = "ddr3-1066"\ndram_channels = 0'; do sh case_with "$keys" | grep error; done
a.test.toml:3:8: error: `dram` must be ddr3-1066 [bad-test]
a.test.toml:3:17: error: `dram_channels` needs `dram` [bad-test]
a.test.toml:4:17: error: `dram_channels` must be 1 or 2 [bad-test]

# Advice to pad an input holds when it is followed.
$ cat > column.vasm <<'END'
> .arg width = 8
> .frame  src, u8, [32, width], in
> .buffer column, u8, [32, 32], IBUFL, out
> FETCH src[0, 0], column
> END
$ head -c $((32 * 32768)) /dev/zero > src.raw
$ vcop profile column.vasm -D width=32768 --in src=src.raw --dram ddr3-1066 | tee advice | sed -n '/^Advice/,$p'
Advice ...
  pad the rows of src from a pitch of 32768 bytes to 36864: ...
      column.vasm:2: .frame  src, u8, [32, width + 4096], in
      -D width=32768
      (the data of src then has 4,096 columns of padding)
$ sed -i 's/width]/width + 4096]/' column.vasm; head -c $((32 * 36864)) /dev/zero > src.raw
$ vcop run column.vasm -D width=32768 --in src=src.raw --dram ddr3-1066 | grep -c ": $(grep -o '→ [0-9]*' advice | cut -d' ' -f2) cycles"
1

# Each core takes two switches, the latency and 256 cycles of DDR; core 1 waits 256 for its turn.
$ sed -i 's/src\[0, 0\]/src[CORE, 0]/' fetch.vasm; printf 'VLOOP COMP\nVNOP\n' >> fetch.vasm
$ vcop profile fetch.vasm --cores 2 --timeline t.json --report r.json --cycles 0:396 --budget 1ms
...
Core  VCOP busy        DMA busy         Sharing DDR         Waiting
0            32  4.7%       356  52.0%            0   0.0%      256  37.4%
1            32  4.7%       612  89.5%          256  37.4%        0   0.0%
  speed-up        0.63 times one core, which takes 428 cycles
  limited by      repeated work: ...
...
FETCH at line 4 ... 612 ...
...
Cycles 0 to 396 of core 0 ...
...
VCOP is idle from cycle 0 to 395
...
$ grep -o '"pid":.*"Core ."\|"cat":"fetch".*"pid":.\|"start_cycle":652' t.json
"pid":1,"tid":0,"ts":0,"args":{"name":"Core 0"
"cat":"fetch","ph":"X","pid":1
"pid":2,"tid":0,"ts":0,"args":{"name":"Core 1"
"cat":"fetch","ph":"X","pid":2
"start_cycle":652
$ grep 'sharing\|speedup\|limited' r.json
      "sharing_cycles": 0,
      "sharing_cycles": 256,
  "speedup": 0.62...,
  "limited_by": "repeated work",

# Bytecode holds its source, so it can be built again for one core.
$ vcop asm fetch.vasm --cores 2 -o fetch.vbc >/dev/null; rm fetch.vasm; vcop profile fetch.vbc | grep speed-up
  speed-up        0.63 times one core, which takes 428 cycles
