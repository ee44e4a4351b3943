"""Times OpenCV for the benchmark: lines_peers.py FILE WIDTH HEIGHT hough|canny THRESHOLD.

The file holds 8-bit grey. Prints the time in milliseconds, and then the answer: rho and theta of
each line, strongest first, or the number of edge pixels.
"""

import statistics
import sys
import time

import cv2
import numpy


def hough(image, votes):
    return cv2.HoughLines(image, 1, numpy.radians(0.25), int(votes))


def canny(image, high):
    return cv2.Canny(image, 510 * high, 1020 * high, L2gradient=True)


def main():
    width, height = map(int, sys.argv[2:4])
    image = numpy.fromfile(sys.argv[1], numpy.uint8).reshape(height, width)
    work = hough if sys.argv[4] == "hough" else canny
    times = []
    while len(times) < 5 and sum(times) < 2000:
        start = time.perf_counter()
        answer = work(image, float(sys.argv[5]))
        times.append(1000 * (time.perf_counter() - start))
    print(statistics.median(times))
    if work is canny:
        print(numpy.count_nonzero(answer))
    else:
        for rho, theta in answer.reshape(-1, 2):
            print(rho, numpy.degrees(theta))


if __name__ == "__main__":
    main()
