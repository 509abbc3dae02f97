# No output replaces a file that the command reads, under any name.

$ echo '.const n = 8' > n.inc; for f in table in golden; do echo 1,2,3,4,5,6,7,8 > $f.csv; done; ln -s table.csv link.csv
$ cat > k.vasm <<'END'
> .include "n.inc"
> .arg fill = 0
> .buffer table, u8, [n], WBUF = file("table.csv")
> .buffer src, u8, [n], IBUFL
> .buffer dst, u8, [n], IBUFH
> VLOOP COMP
>   VINITH_ONCE fill, V0
>   VAGEN A0
>   VSTBU_NPT_ALWS V0, dst[A0]
> END
$ printf '[[case]]\nprogram = "k.vasm"\nin.src = "in.csv"\nexpect.src = "golden.csv"\n' > k.test.toml
$ vcop run k.vasm --out dst=golden.png >/dev/null; echo 'save dst table.csv' > script; cksum * | grep -v sums > sums
$ while read -r words; do vcop $words 2>&1 >/dev/null | head -n 1; done <<'END'
> run k.vasm --report n.inc
> run k.vasm --trace ./n.inc
> run k.vasm --out dst=table.csv
> run k.vasm --out dst=link.csv
> run k.vasm --in src=table.csv --out src=table.csv
> run k.vasm --in src=in.csv --report in.csv
> run k.vasm --expect dst=golden.csv --out dst=golden.csv
> run k.vasm --expect dst=golden.png --diff golden.png
> run k.vasm --expect dst=golden.csv --report golden.csv -D unknown=1
> run k.test.toml --report k.test.toml
> profile k.vasm --timeline n.inc
> test . --junit k.vasm
> test . --junit n.inc
> test . --junit golden.csv
> asm k.vasm -o n.inc
> debug k.vasm --script script --batch
> END
vcop: error: an output would replace n.inc, which the run reads [usage]
vcop: error: an output would replace ./n.inc, which the run reads [usage]
vcop: error: an output would replace table.csv, which the run reads [usage]
vcop: error: an output would replace link.csv, which the run reads [usage]
vcop: error: an output would replace table.csv, which the run reads [usage]
vcop: error: an output would replace in.csv, which the run reads [usage]
vcop: error: an output would replace golden.csv, which the run reads [usage]
vcop: error: an output would replace golden.png, which the run reads [usage]
vcop: error: an output would replace golden.csv, which the run reads [usage]
vcop: error: an output would replace k.test.toml, which the run reads [usage]
vcop: error: an output would replace n.inc, which the run reads [usage]
vcop: error: an output would replace k.vasm, which the run reads [usage]
vcop: error: an output would replace n.inc, which the run reads [usage]
vcop: error: an output would replace golden.csv, which the run reads [usage]
vcop: error: the bytecode would replace n.inc itself [usage]
...an output would replace table.csv, which the run reads
$ cksum * | grep -v sums | diff - sums; ls -A | grep -c tmp
0
[1]

# A buffer may be saved over an input.
$ vcop run k.vasm --in dst=in.csv --out dst=in.csv -D fill=9 >/dev/null; cat in.csv
9,9,9,9,9,9,9,9

# So may one that has no input of its own, if their shapes agree.
$ vcop run k.vasm --in src=in.csv --out dst=in.csv -D fill=9 >/dev/null; cp in.csv other.csv; echo 1,2,3 > taps.csv
$ vcop run k.vasm --in src=in.csv --in dst=other.csv --out dst=in.csv 2>&1 | head -n 1
vcop: error: an output would replace in.csv, which the run reads [usage]
$ vcop run fir --in src=in.csv --in taps=taps.csv --out dst=taps.csv 2>&1 | head -n 1
vcop: error: an output would replace taps.csv, which the run reads [usage]
$ vcop run sobel --in src=in.csv --probe result=in.csv:raw 2>&1 | head -n 1
vcop: error: an output would replace in.csv, which the run reads [usage]

# An option never takes another for its value.
$ vcop run k.vasm --report -Wall
vcop: error: --report needs a value, but -Wall follows it [usage]
  note: if that is its value, write --report=-Wall
[2]
$ vcop run k.vasm --report --check
vcop: error: --report needs a value, but --check follows it [usage]
  note: if that is its value, write --report=--check
[2]
$ for word in --chek --fill=1 -Werror -Wno-overflow -Dfill=1 -I; do vcop run k.vasm --trace $word 2>/dev/null; printf ' %s' $?; done; echo; ls | grep -c '^-'
 2 2 2 2 2 2
0
[1]
$ vcop run k.vasm --report=--check --trace -t.jsonl >/dev/null; ls | grep '^-'
--check
-t.jsonl

# An update writes nothing for cases that disagree about a file, even if one of them is not chosen.
$ one_case() { printf '[[case]]\nname = "%s"\nprogram = "k.vasm"\nargs.fill = %s\nexpect.dst = "%s"\n%s\n' "$@"; }
> { one_case one 1 shared.csv; one_case two 2 ./shared.csv; one_case apart 3 own.csv; } > a.test.toml
> { one_case loose 4 near.csv 'tolerance = 1'; one_case strict 5 near.csv; } > b.test.toml
> { one_case table 6 table.csv; one_case writer 6 in.csv; one_case reader 3 own.csv 'in.src = "in.csv"'; } > c.test.toml
$ vcop test a.test.toml --update | grep -E 'update|passed'; ls own.csv shared.csv 2>/dev/null
  shared.csv is not updated, since 'one' (a.test.toml:1) and 'two' (a.test.toml:7) disagree about it
  shared.csv is not updated, since 'one' (a.test.toml:1) and 'two' (a.test.toml:7) disagree about it
updated own.csv
1 passed, 2 failed
own.csv
[2]
$ echo 2,2,2,2,2,2,2,2 > shared.csv; vcop test a.test.toml --update --filter one | tail -n 1; cat shared.csv
0 passed, 1 failed
2,2,2,2,2,2,2,2

# Cases that one file can suit get it, and the next run passes.
$ vcop test b.test.toml --update; vcop test b.test.toml; cat near.csv
updated near.csv
2 passed, 0 failed
2 passed, 0 failed
5,5,5,5,5,5,5,5

# Nor does it rewrite a program's table, or another case's input.
$ for chosen in table writer; do vcop test c.test.toml --update --filter $chosen | grep update; done; cat table.csv in.csv
  --update rewrites golden files, but neither arrays nor inputs
  --update rewrites golden files, but neither arrays nor inputs
1,2,3,4,5,6,7,8
9,9,9,9,9,9,9,9

# A program's files are safe even if its case is left out, or fails before it loads.
$ echo '.buffer dst, u8, [8], IBUFH' > plain.vasm
$ printf '[[case]]\nname = "%s"\nprogram = "%s"\n%s\n' early k.vasm 'in.src = "missing.csv"' \
>   writer plain.vasm 'expect.dst = "table.csv"' > d.test.toml
$ vcop test d.test.toml --update | grep update; cat table.csv
  --update rewrites golden files, but neither arrays nor inputs
1,2,3,4,5,6,7,8
$ for chosen in early writer; do vcop test d.test.toml --filter $chosen --junit n.inc 2>&1 | head -n 1; done; cat n.inc
vcop: error: an output would replace n.inc, which the run reads [usage]
vcop: error: an output would replace n.inc, which the run reads [usage]
.const n = 8

# Cases that read one golden file in two formats disagree about it.
$ printf '[[case]]\nname = "%s"\nprogram = "plain.vasm"\nexpect.dst = "%s"\n' bytes z.dat:raw text z.dat > e.test.toml
$ vcop test e.test.toml --update | grep -c 'disagree about it'; test -e z.dat || echo unwritten
2
unwritten

# The folder of descriptors is not one of them.
$ vcop run plain.vasm --report /dev/fd/ 2>&1 | grep -c 'Is a directory'
1

# A stream replaces no input but its own, and that only if all of its items run.
$ echo 1,2,3 > taps.csv; head -c 1024 /dev/zero > sound.pcm
$ for words in dst=taps.csv 'dst=sound.pcm --items 1'; do
>   vcop run fir --in taps=taps.csv --stream src=sound.pcm -D n=256 --out $words 2>&1 | head -n 1
> done; cat taps.csv; wc -c < sound.pcm
vcop: error: an output would replace taps.csv, which the run reads [usage]
vcop: error: an output would replace sound.pcm, which the run reads [usage]
1,2,3
1024

# Items of two shapes do not make a damaged .npy file.
$ printf '%s\n' '.frame n, u8, [1], in' '.frame src, u8, [8, 8] = 0' '.buffer row, u8, [8], IBUFL' \
>   '.tiles t: n[0]' 'FETCH src[t, 0], row' .endtiles > rows.vasm; printf '\2\5' > n.raw
$ vcop run rows.vasm --stream n=n.raw --probe row=row.npy 2>&1 | grep error; test -e row.npy || echo unwritten
row.npy: error: the items differ in shape, so one .npy file cannot hold them [cannot-write]
unwritten
$ for format in raw csv; do vcop run rows.vasm --stream n=n.raw --probe row=row.$format 2>&1 | grep error; done
row.raw: error: the items differ in shape, so one .raw file cannot hold them [cannot-write]
row.csv: error: the items differ in shape, so one .csv file cannot hold them [cannot-write]

# Where data gives them all one shape, the file can be expected.
$ printf '\3\3' > n.raw; vcop run rows.vasm --stream n=n.raw --probe row=row.raw > /dev/null; wc -c < row.raw
48
$ vcop run rows.vasm --stream n=n.raw --expect probe.row=row.raw | tail -n 1
probe.row matches row.raw
