# Errors that come from the shape of an input say so.

$ cat > k.vasm <<END
> .arg h = 2
> .arg w = 2
> .arg other = 0
> .assert w % 2 == 0, "w must be even"
> .buffer src, u8, [h, w], IBUFL, in
> END
$ printf 'P3 1 1 255 1 2 3\n' > colour.ppm; printf 'P3 1 1 255 7 7 7\n' > grey.ppm
$ vcop run k.vasm --in src=colour.ppm
colour.ppm: error: the image is in colour, but 'src' is grey: the pixel at [0, 0] is (1, 2, 3) [colour-image]
  note: convert it to grey first: ...
[2]
$ vcop run k.vasm --in src=grey.ppm
k.vasm:4:9: error: w must be even [assertion]
...
  note: w is 1 (from an input's shape)
[2]
$ yes 1,2 | head -n 9000 > tall.csv; vcop run k.vasm --in src=tall.csv -D w=2
k.vasm:5:9: error: 'src' takes 18000 bytes ... [memory-full]
...
  note: the shapes of the inputs set h to 9000
[2]
$ head -n 3 tall.csv > three.csv; vcop run k.vasm --in src=three.csv -D h=2 -D w=2 -D other=1
three.csv: error: the data has the shape [3, 2], but 'src' is u8 [2, 2] [shape-mismatch]
  note: it fits without -D h=2: an input's shape sets only the arguments that are not given
[2]
