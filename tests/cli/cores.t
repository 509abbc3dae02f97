# Several cores, from the command line.

$ printf '.frame dst, u8, [4], out\n.buffer one, u8, [1], IBUFH\n.tiles t: 4, SPLIT\nVLOOP COMP\nVINITH_ONCE CORE, V0\nVAGEN A0\nVSTBU_1PT_ALWS V0, one[A0]\nDRAIN one, dst[t]\n.endtiles\n' > who.vasm
$ vcop run who.vasm --cores 3 --print dst | tail -n 1
0 0 1 2
$ vcop run who.vasm --cores 5
vcop: error: --cores takes an integer from 1 to 4, not '5' [usage]
...
[2]

# Bytecode keeps its cores.

$ vcop asm who.vasm --cores 2 -o who.vbc > /dev/null; vcop run who.vbc --print dst | tail -n 1
0 0 1 1
$ vcop run who.vbc --cores 4
who.vbc: error: cannot run on 4 cores: this bytecode is for 2 [fixed-argument]
  note: assemble the source again, for that many
[2]
$ vcop disasm who.vbc > again.vasm; vcop run again.vasm 2>&1 | head -n 1
again.vasm:1:9: error: this program is for 2 cores [assertion]

# The trace names each line's core, and the report does not depend on the threads.

$ vcop run who.vasm --cores 2 --trace trace.jsonl > /dev/null; grep -o '"tile":.,"core":.' trace.jsonl | uniq
"tile":0,"core":0
"tile":1,"core":0
"tile":2,"core":1
"tile":3,"core":1
$ for j in 1 4; do vcop run who.vasm --cores 4 -j $j --report $j.json > /dev/null; sed -i /host_seconds/d $j.json; done; cmp 1.json 4.json; grep -E '"(runs|ddr_bytes)"' 4.json
  "ddr_bytes": 4,
      "runs": 4,

# A race names both cores and both places. Any other diagnostic names its core.

$ sed 's/dst\[t\]/dst[t % 3]/' who.vasm > race.vasm; vcop run race.vasm --cores 2 2>&1 | grep -v ' | '
race.vasm:8:1: error: core 1 writes dst[0], which core 0 writes too, with no wait between them [dma-race]
  note: in the tile t = 3
race.vasm:8:1: note: core 0 writes it here, in the tile t = 0
  note: the tiles of a SPLIT block must be independent
$ printf '.assert CORE != 2, "not me"\nWAIT CORES\n' > stop.vasm; vcop run stop.vasm --cores 4 2>&1 | grep -v ' | '
stop.vasm:1:9: error: not me [assertion]
  note: on core 2
$ printf '[[case]]\nprogram = "who.vasm"\ncores = 0\n' > bad.test.toml; vcop test bad.test.toml
bad.test.toml:3:9: error: `cores` must be 1 to 4 [bad-test]
[2]
