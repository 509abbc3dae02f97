# What a reader skips or doubts reaches the command line and test cases, and fails only by name.

$ printf '.arg h = 1\n.arg w = 1\n.buffer b, s32, [h, w], WBUF, in\n' > table.vasm
$ printf 'a,b\n1,4\n,\n3,6\n' > gap.csv; printf '0,1\n5,6\n' > numbered.csv
$ vcop run table.vasm --in b=gap.csv -Werror --print b
gap.csv:3:1: warning: line 3 is skipped: it has only empty cells, so a row may be missing [dropped-data]
...
1 4
3 6
$ vcop run table.vasm --in b=gap.csv -Werror=dropped-data > /dev/null 2>&1
[1]
$ vcop run table.vasm --in b=gap.csv -Wno-dropped-data --expect b=gap.csv > /dev/null
$ vcop run table.vasm --in b=gap.csv --expect b=gap.csv 2>&1 | grep -c dropped-data
2
$ vcop run table.vasm --in b=numbered.csv > /dev/null
numbered.csv:1:1: warning: this row is read as values, but may only number the columns [numbered-heading]
...
$ vcop run table.vasm --in b=numbered.csv -D h=2 -D w=2 > /dev/null
$ echo '.buffer b, u8, [2, 2], WBUF = file("gap.csv")' > own.vasm; vcop run own.vasm 2>&1 | grep -c dropped-data
1
$ printf '[[case]]\nprogram = "table.vasm"\nin.b = "gap.csv"\nexpect.b = [1, 4, 3, 6]\n' > t.test.toml
$ vcop test t.test.toml -Werror -v 2>&1 | grep 'dropped-data\|passed'
...[dropped-data]
1 passed, 0 failed
$ vcop test t.test.toml -Werror=all | tail -n 1
0 passed, 1 failed

# A format may be named, and raw bytes set a length.

$ printf '.arg n = 1\n.buffer b, s16, [n], WBUF, in\n' > list.vasm; printf '\1\0\376\377\3\0' > dump.dat
$ vcop run list.vasm --in b=dump.dat:raw --out b=list.out:tsv > /dev/null; tr '\t' ' ' < list.out
1 -2 3
$ printf '1651 1 80000000 0 1\n0xFFFE0001\n' > ccs.dat; vcop run list.vasm --in b=ccs.dat --out b=-:csv 2> /dev/null
1,-2
$ vcop run table.vasm --in b=ccs.dat --out b=-:csv 2> /dev/null
-131071
