"""Times plain Richardson-Lucy: sharpen_peers.py FILE WIDTH HEIGHT cupy|opencv ROUNDS KERNEL.

The file holds float RGB, the input above the right result. Prints the time in milliseconds.
"""

import sys
import time

import numpy


def with_cupy(planes, kernel, rounds):
    """On pixels that are on the GPU, with the spectrum made beforehand."""
    import cupy

    shape = planes.shape[1:]
    placed = numpy.zeros(shape, numpy.float32)
    placed[: kernel.shape[0], : kernel.shape[1]] = kernel
    centred = numpy.roll(placed, [-(side // 2) for side in kernel.shape], (0, 1))
    spectrum = cupy.fft.rfft2(cupy.asarray(centred))
    adjoint = spectrum.conj()
    data = cupy.asarray(planes)
    for _ in range(2):  # the first makes the plans
        cupy.cuda.Device().synchronize()
        start = time.perf_counter()
        estimate = data.copy()
        for _ in range(rounds):
            ratio = data / cupy.fft.irfft2(cupy.fft.rfft2(estimate) * spectrum, shape)
            estimate *= cupy.fft.irfft2(cupy.fft.rfft2(ratio) * adjoint, shape)
        cupy.cuda.Device().synchronize()
        seconds = time.perf_counter() - start
    return estimate.get(), seconds


def with_opencv(planes, kernel, rounds):
    """A thread for each plane, since its dense filter uses only one. It cannot wrap."""
    from concurrent.futures import ThreadPoolExecutor

    import cv2

    def correlate(plane, weights):
        if is_separable:
            return cv2.sepFilter2D(plane, -1, weights.sum(0), weights.sum(1))
        return cv2.filter2D(plane, -1, weights)

    def restore(data):
        estimate = data.copy()
        for _ in range(rounds):
            ratio = cv2.divide(data, correlate(estimate, flipped))
            cv2.multiply(estimate, correlate(ratio, kernel), estimate)
        return estimate

    flipped = kernel[::-1, ::-1].copy()
    is_separable = numpy.linalg.matrix_rank(kernel) == 1
    start = time.perf_counter()
    with ThreadPoolExecutor() as pool:
        estimates = list(pool.map(restore, planes))
    seconds = time.perf_counter() - start
    return numpy.stack(estimates), seconds


def main(path, width, height, peer, rounds, rows):
    both = numpy.fromfile(path, numpy.float32).reshape(2, int(height) // 2, int(width), 3)
    planes, wanted = numpy.ascontiguousarray(both.transpose(0, 3, 1, 2))
    kernel = numpy.float32([row.split(",") for row in rows.split(";")])
    restore = with_cupy if peer == "cupy" else with_opencv
    answer, seconds = restore(planes, kernel / kernel.sum(), int(rounds))
    rim = len(kernel) * int(rounds)
    error = abs(answer - wanted)[:, rim:-rim, rim:-rim].max()
    if error > 2e-3:
        sys.exit(f"{peer}'s answer is off by {error}")
    print(1000 * seconds)


if __name__ == "__main__":
    main(*sys.argv[1:])
