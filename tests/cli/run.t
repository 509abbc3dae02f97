# vcop run, asm and disasm, on the kernel of `vcop new`, which adds 40 and saturates.

$ vcop new k >/dev/null; printf 'a,b,c,d,e,f,g,h\n0,1,2,3,4,5,6,7\n210,215,216,220,230,240,250,255\n' > 'my data.CSV'
$ vcop run k.vasm --in 'src=my data.CSV' --print dst --out dst=dst.png --engine reference --clock 500
k.vasm: ... cycles, an estimated ... ns at 500 MHz (2 iterations, on the reference engine)
dst: u8 [2, 8]
 40  41  42  43  44  45  46  47
250 255 255 255 255 255 255 255
$ vcop run k.vasm --in 'src=my data.CSV' --expect dst=dst.png --no-timing --check
k.vasm: ... cycles, ... (2 iterations, checked, on the ...)
dst matches dst.png
$ vcop run k.vasm --in 'src=my data.CSV' -Damount=38 --expect dst=dst.png --no-timing --diff diff.ppm --out dst=wrong.csv
k.vasm: not timed (2 iterations, on the ...)
dst: 11 of 16 elements differ, by at most 2
  at [0, 0]: got 38, expected 40
  at [0, 1]: got 39, expected 41
  at [0, 2]: got 40, expected 42
  at [0, 3]: got 41, expected 43
  at [0, 4]: got 42, expected 44
  ...
[1]
$ cat wrong.csv; head -n 2 diff.ppm
38,39,40,41,42,43,44,45
248,253,254,255,255,255,255,255
P6
8 2
$ vcop run k.vasm --in 'src=my data.CSV' -D amount=38 --expect dst=dst.png --tolerance 2 | tail -n 1
dst matches dst.png, within 2

# Bytecode gives the same result, and survives disassembly.
$ vcop asm k.vasm && vcop disasm k.vbc > raw.vasm
$ for program in k.vbc raw.vasm; do vcop run $program --in 'src=my data.CSV' --expect dst=dst.png | tail -n 1; done
dst matches dst.png
dst matches dst.png
$ rm k.vbc; vcop asm k.vasm --listing | grep -c VLDBU_NPT; ls *.vbc 2>/dev/null | wc -l
1
0

# Bad names and bad data.
$ vcop run k.vasm --in 'src=my data.CSV' --print dts
k.vasm: error: the program has no buffer called 'dts' [unknown-buffer]
...
[2]
$ echo '1 2 3 4 5 6 7 256' > high.txt; vcop run k.vasm --in src=high.txt
high.txt: error: the value 256 at [0, 7] does not fit 'src', whose type u8 holds 0 to 255 [value-range]
[2]

# The caret stands under its word after tabs and wide characters, and a line cannot steer the terminal.
$ printf '\t.assert 0, "图" oops ; \033[2J\n' > bad.vasm; vcop asm bad.vasm
bad.vasm:1:19: error: ...
    1 |     .assert 0, "图" oops ; \x1B[2J
      |                     ^...
...
[2]

# A warning, a fault and an error each leave the old output alone, but are in the report.
$ cat > past.vasm <<'END'
> .arg read = 0
> .arg write = 0
> .buffer a, u8, [8], IBUFL
> .buffer b, u8, [8], IBUFH
> VLOOP COMP
>   VAGEN A0
>   VLDBU_NPT (a + read)[A0], V0
>   VSTBU_NPT_ALWS V0, (b + write)[A0]
> END
$ try() { echo old > b.csv; vcop run past.vasm --out b=b.csv --report r.json "$@" >/dev/null 2>&1; echo $? $(cat b.csv) $(grep -E '"(name|severity)"' r.json); }
> try --fill 7; try -D read=1; try -D read=1 -Werror; try -D read=1 -Werror -Wno-over-read; try -D write=1; try --max-iterations 0; try -D read=0 -I . -D nope=1
0 7,7,7,7,7,7,7,7
0 0,0,0,0,0,0,0,0 "name": "over-read", "severity": "warning",
1 old "name": "over-read", "severity": "warning",
0 0,0,0,0,0,0,0,0
3 old "name": "out-of-bounds", "severity": "error",
3 old "name": "iteration-limit", "severity": "error",
2 old "name": "...", "severity": "error",
$ for seed in random random random:2; do vcop run past.vasm --fill $seed --print b | tail -n 1; done | uniq | wc -l
2

$ vcop run k.test.toml --trace trace.jsonl --trace-limit 3 >/dev/null; wc -l < trace.jsonl
vcop: the trace stopped at its limit of 3 lines; --trace-limit raises it
3
$ vcop run k.test.toml --no-timing --report r.json >/dev/null; grep -E 'cycles|iterations' r.json
  "cycles": null,
      "iterations": 2,
      "cycles": null,
