# A stream gives the same outputs, diagnostics and order on any number of threads.

$ ffmpeg -v error -f lavfi -i testsrc=s=40x24:r=25:d=1 -pix_fmt yuv420p a.y4m; ffmpeg -v error -i a.y4m -pix_fmt gray f%02d.png
$ cat > same <<'END'; chmod +x same
> #!/bin/bash
> for jobs in 1 2 7; do
>   rm -rf $jobs; mkdir $jobs; cd $jobs
>   vcop "$@" -j $jobs --report report.json > log 2>&1 < ../a.y4m; echo "status $?" >> log
>   sed -i /host_seconds/d report.json 2> /dev/null; cd ..
> done
> diff -r 1 2 && diff -r 1 7 && tail -n 1 1/log
> END
$ ./same run sobel --in src=- --out dst=dst.y4m --out dst=d%d.png --out src=src.npy --print dst; ls 7 | wc -l
status 0
29
$ ./same run background --in src=../f%02d.png --out mask=mask.csv --out model=m%d.npy --out model=last.npy --items 2:20
status 0
$ ./same run sobel --in src=- --expect dst=../a.y4m --diff diff.png; grep -c '24 later items differ too' 7/log
status 1
1
$ ./same profile fast9 --in src=- --no-advice --out corners=c%d.csv --items :8
status 0

# The first thing that goes wrong is the one that is reported, whatever the later items hold.

$ printf '%s\n' '.frame n, u8, [1], in' '.assert n[0] < 100, "too large"' > small.vasm
$ printf '\1\2\3\310\5\311\7' > n.raw; ./same run ../small.vasm --stream n=../n.raw --out n=n.raw --print n; grep item 7/log; ls -A 7
status 3
n, item 0: u8 [1]
n, item 1: u8 [1]
n, item 2: u8 [1]
  note: in item 3 of the stream
log
report.json
$ echo damaged | tee f05.png > f07.png; ./same run background --in src=../f%02d.png --out mask=m%d.png; cat 7/log; ls -A 7
status 2
../f05.png: error: this is not a PNG file [bad-data]
  note: renaming a file does not convert it; export it as PNG
  note: in item 4 of the stream
status 2
log
$ head -c -1 a.y4m > cut.y4m; ./same run sobel --in src=../cut.y4m --out dst=dst.y4m; head -n 1 7/log
status 2
../cut.y4m: error: item 24 is cut off: it has 1439 of its 1440 bytes [bad-data]

# A pipe that has gone quiet holds up neither a fault, nor an output, nor Ctrl-C.

$ mkfifo quiet.raw out.raw; exec 3<> quiet.raw; printf '\1\310' >&3; vcop run small.vasm --stream n=quiet.raw -j 2 2> /dev/null
[3]
$ mkdir saved; exec 3<> quiet.raw; printf 'abc' >&3; set -m; vcop run small.vasm --stream n=quiet.raw -j 2 --out n=out.raw --out n=saved/%d.csv & set +m
> timeout 60 head -c 3 out.raw; echo; kill -INT $!; wait $! 2> /dev/null; echo $?; ls -A saved | wc -l
abc
...
vcop: interrupted
...
130
0
