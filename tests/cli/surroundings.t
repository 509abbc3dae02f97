# Whatever goes wrong around vcop, it gives a clear status, and leaves old files whole and no new ones.

$ mkdir out; echo old > out/a.csv; echo '.frame a, s32, [200, 200]' > big.vasm
$ vcop run big.vasm --out a=absent/a.csv
absent/a.csv: error: cannot write the file: No such file or directory [cannot-write]
  note: its folder must exist
[2]
$ ulimit -f 8; vcop run big.vasm --out a=out/a.csv --report out/r.json >/dev/null
out/a.csv: error: cannot write the file: File too large [cannot-write]
[2]
$ vcop run big.vasm --out a=out/a.csv --report /dev/full >/dev/null
/dev/full: error: cannot write the file: No space left on device [cannot-write]
[2]
$ vcop run big.vasm --out a=out/a.csv >/dev/full
vcop: error: cannot write to standard output: No space left on device [cannot-write]
[2]
$ set -o pipefail; vcop run big.vasm --out a=out/a.csv --print a | true
vcop: error: cannot write to standard output: Broken pipe [cannot-write]
[2]

# Opening the pipe waits for vcop, which by then has opened its outputs. Job control lets it receive SIGINT.
$ mkfifo slow.csv; set -m; vcop run big.vasm --in a=slow.csv --out a=out/a.csv & set +m; exec 3>slow.csv; kill -INT $!; wait $! 2>/dev/null; echo $?
...
vcop: interrupted
...
130
$ ls -A out; cat out/a.csv
a.csv
old

# A file's name is text everywhere.
$ name=$(printf 'a"\033]0;\377.vasm'); echo '.assert 0, "no"' > "$name"; vcop run "$name" --report r.json 2>&1 | head -n 1; grep '"file"' r.json
a"\x1B]0;\xFF.vasm:1:...
      "file": "a\"\u001b]0;\ufffd.vasm",

# Sizes are refused before anything is read.
$ truncate -s 1025M huge.bin; truncate -s 17M huge.vasm huge.test.toml
$ vcop run big.vasm --in a=huge.bin; vcop asm huge.vasm; vcop test huge.test.toml; vcop asm /dev/zero
huge.bin: error: the file passes the limit of 1 GB [too-large]
huge.vasm: error: the file passes the limit of 16 MB [too-large]
huge.test.toml: error: the file passes the limit of 16 MB [too-large]
/dev/zero: error: the file passes the limit of 16 MB [too-large]
[2]
