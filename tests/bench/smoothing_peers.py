"""Times OpenCV: smoothing_peers.py FILE WIDTH HEIGHT TYPE median|bilateral|denoise RADIUS.

The file holds RGB, the input above our result. Prints the time in milliseconds.
"""

import statistics
import sys
import time

import cv2
import numpy

# Its bilateral sums the colours' differences, and its means are another method.
LEAST_DECIBELS = 28


def main(path, width, height, kind, name, radius):
    image, wanted = numpy.fromfile(path, kind).reshape(2, int(height) // 2, int(width), 3)
    out, side = numpy.empty_like(image), 2 * int(radius) + 1
    work = {
        "median": lambda: cv2.medianBlur(image, side, out),
        "bilateral": lambda: cv2.bilateralFilter(
            image, side, 25.5 * 3**0.5, int(radius) / 3, out, cv2.BORDER_REPLICATE
        ),
        "denoise": lambda: cv2.fastNlMeansDenoisingColored(image, out, 3, 3, 7, 21),
    }[name]
    times = []
    while len(times) < 5 and sum(times) < 500:
        start = time.perf_counter()
        answer = work()
        times.append(1000 * (time.perf_counter() - start))
    if name == "median" and not numpy.array_equal(answer, wanted):
        sys.exit("OpenCV's median differs")
    if cv2.PSNR(answer, wanted) < LEAST_DECIBELS:
        sys.exit(f"OpenCV's answer is off, at {cv2.PSNR(answer, wanted)} dB")
    print(statistics.median(times))


if __name__ == "__main__":
    main(*sys.argv[1:])
