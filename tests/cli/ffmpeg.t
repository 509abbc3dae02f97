# A clip from ffmpeg goes through a pipe into vcop, and back into ffmpeg.

$ clip() { ffmpeg -v error -f lavfi -i "color=black:s=34x18:r=10:d=0.4,format=yuv420p,geq=lum='if(lt(X,2*N),200,16)':cb=128:cr=128" -f yuv4mpegpipe -; }; \
>   clip | vcop run background --in src=- --out mask=- 2> log | ffmpeg -v error -f yuv4mpegpipe -i - -f rawvideo -pix_fmt gray mask.raw; cat log
background.vasm: 4 items, ...

# Black is 16, which is within the limit of a model of 0. The bright bar grows by two columns in each picture.

$ od -An -v -tu1 -w34 mask.raw | cut -c 1-32 | uniq -c | tr -s ' '
 18 0 0 0 0 0 0 0 0
 18 255 255 0 0 0 0 0 0
 18 255 255 255 255 0 0 0 0
 18 255 255 255 255 255 255 0 0

# Chroma comes out as ffmpeg lays it out, at odd sizes too.

$ printf '.arg h = 1\n.arg w = 1\n.frame y, u8, [h, w], in\n.frame uv, u8, [(h + 1) / 2, (w + 1) / 2, 2], in\n' > planes.vasm
$ ffmpeg -v error -f lavfi -i testsrc=s=35x19:r=10:d=0.2 -pix_fmt yuv420p a.y4m; ffmpeg -v error -i a.y4m -f rawvideo -pix_fmt nv12 nv12.yuv
$ vcop run planes.vasm --in y=a.y4m --in uv=a.y4m:uv --pixel-format nv12 --out y=out.yuv --out uv=out.yuv:uv > /dev/null; cmp out.yuv nv12.yuv

# Sound keeps its rate.

$ ffmpeg -v error -f lavfi -i sine=r=8000:d=0.1 -f wav - > in.wav; echo 16384 > half.csv
$ vcop run fir --in src=in.wav --in taps=half.csv --out dst=out.wav > /dev/null
$ ffprobe -v error -show_entries stream=sample_rate,duration_ts -of csv=p=0 out.wav
8000,800

# Blocks of sound pass through pipes, whose headers tell no length.

$ ffmpeg -v error -i in.wav -f wav - | vcop run fir --stream src=-:wav -D n=200 --in taps=half.csv --out dst=-:wav 2> log |
>   ffmpeg -v error -i - -f s16le piped.pcm; cat log; tail -c +45 out.wav | cmp - piped.pcm
fir.vasm: 4 items, ...
$ vcop run fir --stream src=out.wav -D n=200 --in taps=half.csv --out src=again.wav > /dev/null; cmp out.wav again.wav
$ head -c -400 out.wav | vcop run fir --stream src=-:wav -D n=200 --in taps=half.csv
<stdin>: error: the header claims 1600 bytes of samples, but the file has 1200 [bad-data]
[2]

# ffmpeg's PNG files, with each filter, give its pixels, and ours give them back.

$ printf '.arg c = 1\n.frame u8_image, u8, [19, 35, c]\n.frame u16_image, u16, [19, 35, c]\n' > image.vasm
$ while read -r stored raw type channels; do
>   ffmpeg -nostdin -v error -y -f lavfi -i testsrc=s=35x19,format=gbrp,noise=alls=60 -frames:v 1 -pix_fmt $stored source.png
>   ffmpeg -nostdin -v error -y -i source.png -pix_fmt $raw -f rawvideo pixels.raw -pred sub f0.png -pred up f1.png -pred avg f2.png -pred paeth f3.png
>   cat pixels.raw{,,,} > four.raw; image=${type}_image
>   vcop run image.vasm -D c=$channels --in $image=f%d.png --expect $image=four.raw --out $image=ours%d.png | tail -n 1
>   ffmpeg -nostdin -v error -i ours%d.png -pix_fmt $raw -f rawvideo - | cmp - four.raw
> done <<END | uniq -c
> gray gray u8 1
> ya8 ya8 u8 2
> rgb24 rgb24 u8 3
> gray16be gray16le u16 1
> rgba64be rgba64le u16 4
> END
      3 u8_image matches four.raw
      2 u16_image matches four.raw
