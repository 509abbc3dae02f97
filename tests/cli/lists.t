# Lists are saved, printed and compared by their rows.

$ printf '.frame count, u8, [1] = 3\n.frame list, u8, [4, 2], rows: count = {5, 6, 1, 2, 1, 2, 9, 9}\n' > list.vasm
$ vcop run list.vasm --print list | tail -n 4
list: u8 [3, 2]
5 6
1 2
1 2
$ printf '1,2\n5,6\n1,2\n' > same.csv; vcop run list.vasm --expect list=same.csv --unordered list | tail -n 1
list matches same.csv
$ printf '1,2\n5,6\n7,8\n5,6\n' > other.csv; vcop run list.vasm --expect list=other.csv --unordered list
...
list: 2 rows are missing, and 1 is extra
  missing: [7, 8], which is row 2 of those expected
  missing: [5, 6], which is row 3 of those expected
  extra: [1, 2], at row 2
[1]
$ printf '5,6\n1,2\n' > short.csv; vcop run list.vasm --expect list=short.csv
...
list: it has 3 rows, and 2 were expected
[1]
$ vcop run list.vasm --expect list=same.csv --unordered lst
vcop: error: 'lst' is to be compared in any order, but nothing is expected of it; did you mean list? [usage]
[2]

# An empty list can be saved and expected.

$ printf '.frame count, u8, [1] = 0\n.frame list, u8, [4, 2], rows: count\n' > empty.vasm
$ for file in none.csv none.npy; do vcop run empty.vasm --out list=$file > /dev/null; vcop run empty.vasm --expect list=$file | tail -n 1; done
list matches none.csv
list matches none.npy

# A tile's buffer is gone after its block, and a probe keeps it.

$ printf '.frame src, u8, [6] = each(k: k)\n.buffer part, u8, [2], IBUFL\n.tiles t: 3\nFETCH src[2 * t], part\n.endtiles\n' > tiles.vasm
$ vcop run tiles.vasm --out part=part.csv -Werror > /dev/null
tiles.vasm:2:9: warning: nothing in 'part' is set when the run ends [unset-result]
...
  note: a tile's buffer holds nothing after its block; a probe shows what each tile left in it, with --probe part=FILE, or probe.part in a test case
$ vcop run tiles.vasm --probe part=part.csv > /dev/null; cat part.csv
0,1
2,3
4,5
$ vcop run tiles.vasm --probe src=part.csv
tiles.vasm:1:8: error: 'src' is not a buffer that a .tiles block uses [bad-probe]
...
[2]
