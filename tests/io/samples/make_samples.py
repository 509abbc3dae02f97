"""Writes the samples with other people's encoders. It needs numpy and pypng."""

import wave

import numpy
import png

GREY = [[0, 85, 170], [255, 170, 0]]
WIDE = [[0, 1, 256], [4660, 65535, 7]]
RGB = [[1, 2, 3, 4, 5, 6, 7, 8, 9], [10, 11, 12, 13, 14, 15, 16, 17, 18]]
SHADES = [(v, v, v) for v in (0, 85, 170, 255)]


def save(name: str, rows: list[list[int]], **options: object) -> None:
    with open(f"{name}.png", "wb") as file:
        png.Writer(3, 2, **options).write(file, rows)


def with_channels(*extra: int) -> list[list[int]]:
    return [[c for v in row for c in (v, v, v, *extra)] for row in GREY]


indices = [[v // 85 for v in row] for row in GREY]
save("grey", GREY, greyscale=True)
save("grey-interlaced", GREY, greyscale=True, interlace=True)
save("grey-gamma", GREY, greyscale=True, gamma=1.0)
save("grey-2-bit", indices, greyscale=True, bitdepth=2)
save("grey-palette", indices, palette=SHADES, bitdepth=2, interlace=True)
save("grey-alpha", [[c for v in row for c in (v, 255)] for row in GREY], greyscale=True, alpha=True)
save("grey-rgb", with_channels(), greyscale=False)
save("grey-rgba", with_channels(255), greyscale=False, alpha=True)
save("transparent", with_channels(254), greyscale=False, alpha=True)
save("transparent-palette", indices, palette=[(*c, 9) for c in SHADES])
save("short-palette", indices, palette=SHADES[:3])
save("one-bit", [[0, 1, 1], [1, 0, 0]], greyscale=True, bitdepth=1)
save("wide", WIDE, greyscale=True, bitdepth=16, interlace=True)
save("colour", RGB, greyscale=False, gamma=0.3)
save("keyed", GREY, greyscale=True, transparent=0)
save("keyed-2-bit", indices, greyscale=True, bitdepth=2, transparent=2)
save("keyed-colour", RGB, greyscale=False, transparent=(1, 2, 3))
save("key-unused", GREY, greyscale=True, transparent=7)

cube = numpy.arange(-12, 12).reshape(2, 3, 4)
numpy.save("cube.npy", cube.astype("<i2"))
numpy.save("cube-fortran.npy", numpy.asfortranarray(cube.astype(">i8")))
numpy.save("bool.npy", numpy.array([True, False]))
numpy.save("float.npy", numpy.array([0.5]))
numpy.save("huge.npy", numpy.array([1, 2**64 - 1], dtype="u8"))
numpy.save("bool-255.npy", numpy.array([255, 0], dtype="u1").view(bool))
for code in ("<f2", ">f4", "<f8"):
    numpy.save(f"whole-{code[1:]}.npy", numpy.array([[-0.0, -3], [1024, 2050]], dtype=code))


def save_sound(name: str, channels: int, width: int, frames: bytes) -> None:
    with wave.open(f"{name}.wav", "wb") as file:
        file.setparams((channels, width, 22050, 0, "NONE", ""))
        file.writeframes(frames)


save_sound("stereo", 2, 2, numpy.array([1, -2, 32767, -32768, 0, 5], dtype="<i2").tobytes())
save_sound("8-bit", 1, 1, bytes([0, 128, 255]))
save_sound("24-bit", 1, 3, bytes.fromhex("ffff7f feffff"))
