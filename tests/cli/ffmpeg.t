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
