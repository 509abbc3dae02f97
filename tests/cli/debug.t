# vcop debug without a screen, on the kernel of `vcop new`, which adds 40 and saturates.

$ vcop new k >/dev/null; printf '1,2,3,4,5,6,7,8\n210,215,216,220,230,240,250,255\n' > src.csv
$ printf 'next\nprint I3\nprint V0\ncontinue\nsave dst dst.csv\n' > script
$ vcop debug k.vasm --in src=src.csv --script script --batch | grep -v '^[0-9]'; cat dst.csv
k.vasm:...
I3 = 1
V0 = {...}
The program has ended, after ... cycles.
Saved dst to dst.csv.
41,42,43,44,45,46,47,48
250,255,255,255,255,255,255,255

# Bytecode carries its source, so it reads the same.
$ vcop asm k.vasm -D height=2 -D width=8 -o k.vbc >/dev/null
$ for p in k.vasm k.vbc; do vcop debug $p --in src=src.csv --script script --batch > $p.out; done; cmp k.vasm.out k.vbc.out

# A script from a Windows editor.
$ printf '\357\273\277print src[1, 1]\r\n\r\nprint src[0, 0]\r\n' > windows; vcop debug k.vbc --in src=src.csv --script windows --batch
src[1, 1] = 215
src[0, 0] = 1

# A wrong command ends a script, but not a session on standard input.
$ printf 'print 1\nbrake 3\nprint 2\n' > wrong; vcop debug k.vbc --in src=src.csv --script wrong --batch
1 = 1
wrong:2: error: there is no command 'brake'...
[2]
$ vcop debug k.vbc --in src=src.csv < wrong
1 = 1
error: there is no command 'brake'...
2 = 2
[2]
$ echo 'save dst missing/dst.csv' | vcop debug k.vbc --in src=src.csv
error: missing/dst.csv: ...
...
[2]
$ vcop debug k.vbc --in src=src.csv --script missing --batch
missing: error: ...
[2]
$ echo mismatch | vcop debug k.vasm --in src=src.csv -D amount=38 --expect dst=dst.csv
dst: 11 of 16 elements differ, by at most 2
dst[0, 0] is 39, but should be 41
dst[0, 0] was written by lane 0 of the store at k.vasm:...
...

# Kernel-C has its own names, from source and from bytecode.
$ cat > twice.k <<'END'
> void twice(__vptr_uint8 src, __vptr_uint16 dst)
> {
>     for (int y = 0; y < 2; y++) {
>         __vector x, sum;
>         __agen from = y * 8;
>         __agen to = y * 16;
>         x = src[from];
>         sum = x + x;
>         dst[to] = sum;
>     }
> }
> END
$ printf 'break twice.k:9 if y == 1\ncontinue\nprint sum[0]\nwhy sum[0]\n' > look; vcop debug twice.k --in src=src.csv < look
Kernel-C is compiled with --no-schedule here, so that steps follow the source.
Breakpoint 1 at twice.k:9 if y == 1
Breakpoint 1, twice.k:9 in twice; y 1/2
9       dst[to] = sum;
sum[0] = 420
@1 sum[0] = 420 ... VADD 210, 210  twice.k:8  y 1
@2 x[0] = 210 ... twice.k:7  y 1
@3 src[1, 0] = 210 ... input
$ vcop asm twice.k --shape src=2x8 -o twice.vbc >/dev/null; vcop debug twice.vbc --in src=src.csv < look 2>/dev/null | grep ^sum
sum[0] = 420

# In a stream, `item` goes to any item with its state, and `mismatch` to the first that is wrong.
$ cat > total.vasm <<'END'
> .buffer src, u8, [8], IBUFL, in
> .buffer total, u8, [8], WBUF, state = 0
> .buffer dst, u8, [8], IBUFH, out
> VLOOP COMP
>   VAGEN A0
>   VLDBU_NPT src[A0], V0
>   VLDBU_NPT total[A0], V2
>   VADD V0, V2, V2
>   VSTBU_NPT_ALWS V2, total[A0]
>   VSTBU_NPT_ALWS V2, dst[A0]
> END
$ printf '\1\1\1\1\1\1\1\1\2\2\2\2\2\2\2\2\4\4\4\4\4\4\4\4' > items.raw
$ printf '\1\1\1\1\1\1\1\1\3\3\3\3\3\3\3\3\7\7\7\7\7\6\7\7' > totals.raw
$ printf 'item 2\nprint total[0]\nitem 0\nmismatch\nitem\nitem 3\n' | vcop debug total.vasm --stream src=items.raw --expect dst=totals.raw 2>&1 | grep -v '^[0-9]'
At the start of item 2: total.vasm:4
total[0] = 3
At the start of item 0: total.vasm:4
dst is as expected.
Item 2 is the first that differs.
dst: 1 of 8 elements differ, by at most 1
dst[5] is 7, but should be 6
dst[5] was written by lane 5 of the store at total.vasm:10
total.vasm:10
This is item 2.
error: there is no item 3: the last is item 2
