"""Times CuPy's convolutions for the benchmark: convolve_peers.py FRAMES SIDE KERNEL_SIDE.

Prints the milliseconds and the name of the fastest way that gives the right answer.
"""

import statistics
import sys
import time

import cupy
import numpy
from cupyx.scipy import ndimage, signal

# Beyond this side, the direct way takes seconds and is far from the best.
MAX_DIRECT_SIDE = 31


def median_ms(convolve):
    times = []
    for _ in range(5):
        cupy.cuda.Device().synchronize()
        start = time.perf_counter()
        convolve()
        cupy.cuda.Device().synchronize()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def is_right(result, stack, kernel, anchor):
    side = kernel.shape[-1]
    patch = stack[-1, 100 : 100 + side, 200 : 200 + side].get().astype(numpy.float64)
    wanted = (patch * kernel[0, ::-1, ::-1].get()).sum()
    return abs(float(result[-1, 100 + anchor, 200 + anchor]) - wanted) < 1e-5


def main():
    frames, image_side, side = map(int, sys.argv[1:])
    stack = cupy.random.random((frames, image_side, image_side), dtype=cupy.float32)
    kernel = cupy.random.random((1, side, side), dtype=cupy.float32)
    kernel /= kernel.sum()
    ways = {
        "fftconvolve": (lambda: signal.fftconvolve(stack, kernel, "same", (1, 2)), side // 2),
        "oaconvolve": (lambda: signal.oaconvolve(stack, kernel, "same", (1, 2)), side // 2),
    }
    if side <= MAX_DIRECT_SIDE:
        ways["convolve"] = (
            lambda: ndimage.convolve(stack, kernel, mode="nearest"),
            (side - 1) // 2,
        )
    times = [
        (median_ms(convolve), name)
        for name, (convolve, anchor) in ways.items()
        if is_right(convolve(), stack, kernel, anchor)
    ]
    print(*min(times), end="")


if __name__ == "__main__":
    main()
