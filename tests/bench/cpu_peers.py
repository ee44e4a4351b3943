"""Times OpenCV's filters: cpu_peers.py FILE WIDTH HEIGHT TYPE CHANNELS FILTER SIZE [WEIGHT...].

The file holds the input above the right result. Prints the time in milliseconds.
"""

import statistics
import sys
import time

import cv2
import numpy

EDGE = {"borderType": cv2.BORDER_REPLICATE}


def make_filter(name, size, weights, image):
    """Its buffers are ready, as ours are."""
    out = numpy.empty_like(image)
    if name == "blur":
        side = 2 * int(numpy.ceil(4 * size)) + 1
        return lambda: cv2.GaussianBlur(image, (side, side), size, dst=out, **EDGE)
    side = int(size)
    if name == "box-blur":
        return lambda: cv2.blur(image, (2 * side + 1, 2 * side + 1), dst=out, **EDGE)
    if name == "convolve":
        flipped = numpy.float32(weights[::-1]).reshape(side, side)
        anchor = ((side - 1) // 2,) * 2
        return lambda: cv2.filter2D(image, -1, flipped, dst=out, anchor=anchor, **EDGE)
    across, down = numpy.empty_like(image), numpy.empty_like(image)
    return lambda: cv2.magnitude(
        cv2.Sobel(image, -1, 1, 0, dst=across, scale=0.25, **EDGE),
        cv2.Sobel(image, -1, 0, 1, dst=down, scale=0.25, **EDGE),
        out,
    )


def main(path, width, height, kind, channels, name, size, *weights):
    shape = (2, int(height) // 2, int(width), int(channels))
    image, wanted = numpy.fromfile(path, kind).reshape(shape)
    work = make_filter(name, float(size), [float(each) for each in weights], image)
    times = []
    while len(times) < 5 and sum(times) < 2000:
        start = time.perf_counter()
        answer = work()
        times.append(1000 * (time.perf_counter() - start))
    error = cv2.absdiff(answer, wanted).reshape(wanted.shape)[..., :3].max()
    if error > (3 if kind == "uint8" else 2e-3):
        sys.exit(f"OpenCV's answer is off by {error}")
    print(statistics.median(times))


if __name__ == "__main__":
    main(*sys.argv[1:])
