"""Times CuPy's and OpenCV's fills for the benchmark: fill_peers.py FILE WIDTH HEIGHT PIXELS.

The file holds 8-bit grey, and PIXELS is what a fill from (0, 0) must cover. Prints the two times
in milliseconds, with 0 for a library that is missing.
"""

import importlib.util
import statistics
import sys
import time

import numpy


def median_ms(fill, pixels):
    if fill() != pixels:
        sys.exit("A peer's answer differs")
    times = []
    for _ in range(5):
        start = time.perf_counter()
        fill(count=False)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def time_cupy(image, pixels):
    import cupy
    from cupyx.scipy import ndimage

    is_open = cupy.asarray(image) == 255

    # It is charged for the labelling alone, and not for comparing or for picking the region.
    def fill(count=True):
        labels, _ = ndimage.label(is_open)
        cupy.cuda.Device().synchronize()
        return count and int((labels == labels[0, 0]).sum())

    return median_ms(fill, pixels)


def time_opencv(image, pixels):
    import cv2

    def fill(count=True):
        mask = numpy.zeros((image.shape[0] + 2, image.shape[1] + 2), numpy.uint8)
        flags = 4 | cv2.FLOODFILL_FIXED_RANGE | cv2.FLOODFILL_MASK_ONLY
        area = cv2.floodFill(image, mask, (0, 0), 0, 15, 15, flags)[0]
        return count and area

    return median_ms(fill, pixels)


def main():
    width, height, pixels = map(int, sys.argv[2:])
    image = numpy.fromfile(sys.argv[1], numpy.uint8).reshape(height, width)
    for module, timer in (("cupy", time_cupy), ("cv2", time_opencv)):
        print(timer(image, pixels) if importlib.util.find_spec(module) else 0)


if __name__ == "__main__":
    main()
