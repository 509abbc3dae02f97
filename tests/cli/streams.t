# Streams: their forms, planes, state, parts, and what happens when they are damaged.

$ cat > sum.vasm <<END
> .arg h = 2
> .arg w = 2
> .frame src, u8, [h, w], in
> .frame dst, u8, [h, w], out
> .buffer in_tile, u8, [8], IBUFL = 0
> .buffer total, u8, [8], WBUF, state = 0
> .buffer fresh, u8, [8], WBUF = 0
> .view flat, src, [h * w]
> DMA src, dst, LEN: h * w
> WAIT DMA
> FETCH flat, in_tile
> VLOOP COMP
>   VAGEN A0
>   VLDBU_NPT in_tile[A0], V0
>   VLDBU_NPT total[A0], V2
>   VLDBU_NPT fresh[A0], V4
>   VADD V0, V2, V2
>   VADD V0, V4, V4
>   VSTBU_NPT_ALWS V2, total[A0]
>   VSTBU_NPT_ALWS V4, fresh[A0]
> END
$ printf 'YUV4MPEG2 W2 H2 F30:1 C420mpeg2\nFRAME\n\1\2\3\4uvFRAME Ip\n\5\6\7\10UVFRAME\n\0\0\0\1xy' > a.y4m
$ vcop run sum.vasm --in src=a.y4m --print total --print fresh --out dst=b.y4m --out total=total.csv
fresh, item 0: u8 [8]
1 2 3 4 0 0 0 0
fresh, item 1: u8 [8]
5 6 7 8 0 0 0 0
fresh, item 2: u8 [8]
0 0 0 1 0 0 0 0
sum.vasm: 3 items, ... cycles, ...
total: u8 [8]
 6  8 10 13  0  0  0  0
$ printf 'YUV4MPEG2 W2 H2 F30:1 Cmono\nFRAME\n\1\2\3\4FRAME\n\5\6\7\10FRAME\n\0\0\0\1' | cmp - b.y4m; cat total.csv
6,8,10,13,0,0,0,0

# Each form of output can be expected, and read as a stream.

$ for f in o.npy o.raw o.csv o%02d.png; do vcop run sum.vasm --in src=a.y4m --out dst=$f > /dev/null && \
>   vcop run sum.vasm --stream src=$f --expect dst=$f --expect src=a.y4m | tail -n 2; done; ls o*.png
dst matches o.npy
src matches a.y4m
dst matches o.raw
src matches a.y4m
dst matches o.csv
src matches a.y4m
dst matches o%02d.png
src matches a.y4m
o00.png
o01.png
o02.png
$ head -c 128 o.npy | grep -ao "'shape': ([0-9, ]*)"
'shape': (3, 2, 2)
$ cat a.y4m | vcop run sum.vasm --in src=- --out dst=- --print total 2> log | cmp - b.y4m; cat log
sum.vasm: 3 items, ...
total: u8 [8]
 6  8 10 13  0  0  0  0
$ vcop run sum.vasm --in src=a.y4m --report /dev/stdout | grep -A 5 '"items"'
  "items": 3,
  "item_cycles": {
    "min": ...,
    "mean": ...,
    "max": ...
  },
$ vcop profile sum.vasm --in src=a.y4m --no-advice --budget 1ns > profile.txt; echo $?; head -n 2 profile.txt
1
3 items take ... cycles: ... at least, ... on average and ... at most.
The rest is of the slowest, item 0.

# Part of a stream starts with fresh state, and may be held against the whole.

$ vcop run sum.vasm --in src=a.y4m --items 1:2 --print total --expect dst=b.y4m --out dst=part.npy
sum.vasm: 2 items, ...
total: u8 [8]
5 6 7 9 0 0 0 0
dst matches b.y4m
$ vcop run sum.vasm --in src=a.y4m --items 1: --expect dst=part.npy | tail -n 1
dst matches part.npy
$ vcop run sum.vasm --in src=a.y4m --items 1 --out dst=one.png > /dev/null; cmp one.png o01.png
$ vcop run sum.vasm --in src=a.y4m --items 3:4
a.y4m: error: the stream has 3 items, so there is no item 3 [stream-length]
[2]
$ vcop run sum.vasm --in src=one.png --items 0
vcop: error: --items takes part of a stream, but no input is one [usage]
...
[2]

# Where a pipe hides a length, what is expected may still be the whole or the part, and a mismatch is the right one's.

$ tail -c 8 o.raw > part.raw; printf '\5\6\7\10\0\0\0\2' > wrong-part.raw; cat o.raw part.raw > long.raw
$ for expected in o.raw part.raw wrong-part.raw; do for items in 1: 1:2 1:9; do
>   cat a.y4m | vcop run sum.vasm --in src=- --items $items --expect dst=$expected
>   cat $expected | vcop run sum.vasm --in src=a.y4m --items $items --expect dst=-:raw
>   cat a.y4m | vcop run sum.vasm --in src=- --items $items --expect dst=<(cat $expected):raw
> done | grep '^dst' | sed 's/matches.*/matches/' | uniq -c; done
      9 dst matches
      9 dst matches
      9 dst: item 2: 1 of 4 elements differ, by at most 1
$ cat long.raw | vcop run sum.vasm --in src=a.y4m --items 1: --expect dst=-:raw
a.y4m: error: this stream ends after 3 items, but <stdin> goes on [stream-length]
[2]
$ cat part.raw | vcop run sum.vasm --in src=a.y4m --items 2: --expect dst=-:raw
<stdin>: error: this stream ends after 2 items, but a.y4m goes on [stream-length]
[2]

# A pipe has one reader, or one stream written to it.

$ for words in '--out src=-:raw' '--out src=/dev/stdout:csv' '--report /dev/stdout' '--expect dst=-'; do
>   vcop run sum.vasm --in src=- --out dst=- $words < a.y4m 2> log | wc -c; head -n 1 log
> done
0
/dev/stdout: error: two outputs go here, and would be mixed [cannot-write]
0
/dev/stdout: error: two outputs go here, and would be mixed [cannot-write]
0
/dev/stdout: error: two outputs go here, and would be mixed [cannot-write]
0
vcop: error: standard input is named as two different streams, but it holds only one [usage]
$ vcop run sum.vasm --in src=one.png --out dst=-:raw --out src=-:raw 2>&1 | head -n 1
/dev/stdout: error: two outputs go here, and would be mixed [cannot-write]
$ vcop run sum.vasm --in src=a.y4m --out dst=/dev/stdout:y4m --out src=/dev/null:raw --out fresh=/dev/null:raw 2> log | cmp - b.y4m
$ vcop debug sum.vasm --in src=- < a.y4m; cat a.y4m | vcop debug sum.vasm --in src=a.y4m --expect dst=/dev/stdin:y4m 2>&1 | head -n 1
vcop: error: the debugger reads a stream again for each item, so 'src' cannot come from a pipe [usage]
  note: save it to a file first, as with ffmpeg -i FILE clip.y4m
vcop: error: the debugger reads a stream again for each item, so 'dst' cannot come from a pipe [usage]
$ vcop debug sum.vasm --in src=/dev/stdin:png < one.png
vcop: error: the debugger takes its commands from standard input, so 'src' cannot come from there [usage]
  note: name the file, or give the commands with --script and --batch
[2]

# Planes.

$ cat > planes.vasm <<END
> .frame y, u8, [2, 2], in
> .frame uv, u8, [1, 2], in
> END
$ cat a.y4m | vcop run planes.vasm --in y=- --in uv=-:uv --out y=c.yuv --out uv=c.yuv:uv --pixel-format nv21 > /dev/null
$ printf '\1\2\3\4vu\5\6\7\10VU\0\0\0\1yx' | cmp - c.yuv
$ vcop run planes.vasm --in y=c.yuv --in uv=c.yuv:uv --pixel-format nv21 --out y=c.y4m --out uv=c.y4m:uv > /dev/null
$ printf 'YUV4MPEG2 W2 H2 F25:1 Ip A1:1 C420jpeg\nFRAME\n\1\2\3\4uvFRAME\n\5\6\7\10UVFRAME\n\0\0\0\1xy' | cmp - c.y4m
$ vcop run sum.vasm --in src=a.y4m:nv12 --items 0 --print dst | sed -n 1,4p
dst, item 0: u8 [3, 2]
  1   2
  3   4
117 118
$ vcop run sum.vasm --in src=b.y4m:u
b.y4m: error: the pictures are grey, so they have no chroma [shape-mismatch]
[2]

# A run with no stream saves and compares one picture.

$ echo 7,9 > uv.csv; vcop run planes.vasm --in y=one.png --in uv=uv.csv --pixel-format nv21 --out y=p.yuv --out uv=p.yuv:uv --out y=p.npy --print uv
planes.vasm: 0 cycles, ...
uv: u8 [1, 2]
7 9
$ printf '\5\6\7\10\11\7' | cmp - p.yuv; head -c 128 p.npy | grep -ao "'shape': ([0-9, ]*)"
'shape': (2, 2)
$ vcop run sum.vasm --in src=one.png --pixel-format nv21 --expect dst=p.yuv --out dst=p.y4m | tail -n 1; head -n 1 p.y4m
dst matches p.yuv
YUV4MPEG2 W2 H2 F25:1 Ip A1:1 Cmono

# A clip is replaced only by all of its planes, and all of its items.

$ cp a.y4m own.y4m; vcop run sum.vasm --in src=own.y4m --out dst=own.y4m
vcop: error: an output would replace own.y4m, which the run reads [usage]
  note: its colour would be lost; save every plane, or save to another file
[2]
$ vcop run planes.vasm --in y=own.y4m --in uv=own.y4m:uv --out uv=own.y4m:uv 2>&1 | tail -n 1; cmp a.y4m own.y4m
  note: its luma would be lost; save every plane, or save to another file
$ vcop run planes.vasm --in y=own.y4m --in uv=own.y4m:uv --out uv=own.y4m:uv --out y=own.y4m > /dev/null; sed 's/FRAME Ip/FRAME/' a.y4m | cmp - own.y4m
$ cp b.y4m grey.y4m; vcop run sum.vasm --in src=grey.y4m --out dst=grey.y4m > /dev/null
$ vcop run background --stream src=o.npy --out model=o.npy
vcop: error: an output would replace o.npy, which the run reads [usage]
[2]

# Numbered files from a longer run are left alone, and named.

$ vcop run sum.vasm --in src=a.y4m --out dst=s%d.png > /dev/null; vcop run sum.vasm --in src=a.y4m --items 0 --out dst=s%d.png > /dev/null; ls s?.png | wc -l
s%d.png: warning: s1.png and 1 later file are not from this run, but will be read as part of the sequence [leftover-files]
  note: remove what an earlier run has left, or save under another name
3

# A mismatch names its item. Errors leave old outputs whole, and nothing else behind.

$ printf '\1\2\3\4\5\6\7\11\0\0\0\2' > wrong.raw; vcop run sum.vasm --in src=a.y4m --expect dst=wrong.raw
sum.vasm: 3 items, ...
dst: item 1: 1 of 4 elements differ, by at most 1; 1 later item differs too
  at [1, 1]: got 8, expected 9
[1]
$ mkdir old; echo old | tee old/a.y4m > old/0.pgm
$ head -c -1 a.y4m | vcop run sum.vasm --in src=- --out dst=old/a.y4m --out src=old/%d.pgm
<stdin>: error: item 2 is cut off: it has 5 of its 6 bytes [bad-data]
[2]
$ ls -A old; cat old/*
0.pgm
a.y4m
old
old
$ sed 's/FRAME Ip/FRAMX Ip/' a.y4m > bad.y4m; vcop run sum.vasm --in src=bad.y4m
bad.y4m: error: the Y4M stream is damaged: item 1 does not start with FRAME [bad-data]
[2]
$ head -c 8 o.raw > two.raw; vcop run sum.vasm --in src=a.y4m --expect dst=two.raw
two.raw: error: this stream ends after 2 items, but a.y4m goes on [stream-length]
[2]
$ vcop run sum.vasm --stream src=two.raw --stream dst=o.npy
two.raw: error: this stream ends after 2 items, but o.npy goes on [stream-length]
[2]
$ vcop run sum.vasm --stream src=two.raw --expect dst=a.y4m
two.raw: error: this stream ends after 2 items, but a.y4m goes on [stream-length]
[2]
$ vcop run sum.vasm --stream src=two.raw -D w=3
two.raw: error: item 1 is cut off: it has 2 of its 6 bytes [bad-data]
  note: an item has the size of its buffer, so check the program's dimensions
[2]
$ vcop run sum.vasm --in src=a.y4m --out dst=all.png
all.png: error: this file holds one array, and the stream has more items [unknown-format]
  note: number the files, as in f%03d.png
  note: in item 1 of the stream
[2]
$ vcop run sum.vasm --in src=a.y4m --expect dst=o%02d.png --out dst=o%02d.png
vcop: error: an output would replace o00.png, which the run reads [usage]
  note: in item 0 of the stream
[2]
$ rm o01.png; vcop run sum.vasm --in src=o%02d.png
o01.png: error: this file is missing, though o02.png follows it [cannot-read]
[2]

# Test cases.

$ cat > s.test.toml <<END
> [[case]]
> program = "sum.vasm"
> in.src = "a.y4m"
> expect = { dst = "golden.y4m", fresh = "golden%d.csv", total = "golden.csv" }
> END
$ vcop test s.test.toml --update | tail -n 1; vcop test s.test.toml; cmp golden.y4m b.y4m; cat golden2.csv golden.csv
1 passed, 0 failed
1 passed, 0 failed
0,0,0,1,0,0,0,0
6,8,10,13,0,0,0,0
$ cp golden0.csv golden3.csv; vcop test s.test.toml --update 2>&1 | grep remove
  note: if the files from number 3 on are left from a longer run, remove them
