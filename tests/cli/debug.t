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
