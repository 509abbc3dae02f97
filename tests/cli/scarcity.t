# `vcop test` makes do with the threads and the memory that it gets.

$ vcop new k >/dev/null; for n in $(seq 40); do cat k.test.toml; done > many.test.toml
$ printf '[[case]]\nsource = ".frame a, s32, [16000, 16000]"\ncycles = 0\n' > large.test.toml

# No thread's stack fits, and then only a few.
$ for stack in 900000 100000; do (ulimit -s $stack -v 600000; vcop test many.test.toml -j 40); done
40 passed, 0 failed
40 passed, 0 failed
$ (ulimit -v 600000; vcop test large.test.toml many.test.toml -j 4 --fill 1)
FAIL large.test.toml:1: case 1
large.test.toml:1:1: error: there is not enough memory [out-of-memory]

40 passed, 1 failed
[1]

# So does a stream.
$ echo '.frame n, u8, [1], in' > n.vasm; printf 'abcdefghijkl' > n.raw
$ for stack in 900000 100000; do (ulimit -s $stack -v 600000; vcop run n.vasm --stream n=n.raw -j 12 --out n=o.raw); cmp n.raw o.raw; done
n.vasm: 12 items, ...
n.vasm: 12 items, ...
