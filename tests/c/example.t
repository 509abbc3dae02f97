# The example bench, built outside the checkout against an installed vcop whose prefix has moved.

$ for part in tool library; do cmake --install "$BUILD" --component $part --prefix "$PWD/first" >/dev/null; done; mv first usr
$ cp -r usr/share/vcop/examples/c mine; usr/bin/vcop cc mine/highlights.k -o gen
$ export PKG_CONFIG_PATH=$(dirname "$(find usr -name vcop.pc)"); cc mine/bench.c gen/highlights.c -Igen $(pkg-config --cflags --libs vcop) && ./a.out
PASS: ... bright pixels in 32 tiles, in ... cycles

# CMake compiles the kernels again when a file that they include changes.
$ cmake -S mine -B build -DCMAKE_PREFIX_PATH="$PWD/usr" >/dev/null && cmake --build build >/dev/null && build/bench | diff - <(./a.out)
$ sed -i 's/4096/2048/' mine/highlights_sizes.h; cmake --build build >/dev/null && build/bench
PASS: ... bright pixels in 64 tiles, in ... cycles
