"""Times sobel.vasm at 1080p from Python, arrays in and out, beside the `host_seconds` of the same runs.

It prints a row for the table of other figures in docs/performance.md.
"""

import statistics
import time

import numpy as np
import vcop

RUNS = 200


def main() -> None:
    photograph = vcop.read_array(vcop.programs_folder() / "images/camera.png")
    frame = np.ascontiguousarray(np.tile(photograph, (3, 4))[:1080, :1920])
    program = vcop.load("frames/sobel")
    whole: list[float] = []
    emulation: list[float] = []
    for _ in range(RUNS):
        start = time.perf_counter()
        result = program.run({"src": frame})
        edges = result["dst"]
        whole.append(time.perf_counter() - start)
        emulation.append(result.host_seconds)
    assert edges.shape == (1080, 1920)
    seconds = statistics.median(whole)
    ratio = seconds / statistics.median(emulation)
    print(f"| sobel.vasm at 1080p from Python | {seconds * 1000:.4g} ms | {ratio:.2f} times its `host_seconds` |")


if __name__ == "__main__":
    main()
