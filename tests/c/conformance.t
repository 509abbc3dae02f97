# The Kernel-C cases give their expected values when they are called from generated C.

$ "$BUILD"/tests/c/write_c_cases "$ROOT"/tests/kernel-c/{language,untidy,vision} > cases.h
$ cc "$ROOT"/tests/c/run_cases.c -I. $(PKG_CONFIG_PATH=$BUILD pkg-config --cflags --libs vcop) -o run_cases 2>&1 | grep error:
[1]
$ for engine in auto reference; do VCOP_OPTIONS="--engine $engine" ./run_cases 2>/dev/null; done
271 passed, 0 wrong, 0 aborted
271 passed, 0 wrong, 0 aborted

# So they do on ordinary arrays, except where data decides how far a kernel reaches.
$ ulimit -c 0; ./run_cases arrays 2>errors; grep error: errors | grep -o '\[[a-z-]*\]$' | sort -u
2... passed, 0 wrong, ... aborted
[needs-vcop-malloc]
