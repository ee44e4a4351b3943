"""Times Leptonica's pixDeskew: scans_peers.py FILE WIDTH HEIGHT 1|8|32.

The file holds the input above our result. Prints the time in milliseconds.
"""

import ctypes
import ctypes.util
import statistics
import sys
import time

import numpy

SKEW = 2


def main(path, width, height, depth):
    name = ctypes.util.find_library("lept") or ctypes.util.find_library("leptonica")
    if not name:
        sys.exit("Leptonica is not installed")
    library = ctypes.CDLL(name)
    for function in library.pixReadMemPnm, library.pixConvertTo1, library.pixDeskew:
        function.restype = ctypes.c_void_p
    image = numpy.fromfile(path, "uint8").reshape(2, -1)[0]
    file = (
        f"P{6 if depth == '32' else 5} {width} {int(height) // 2} 255\n".encode() + image.tobytes()
    )
    page = ctypes.c_void_p(library.pixReadMemPnm(file, ctypes.c_size_t(len(file))))
    bits = ctypes.c_void_p(library.pixConvertTo1(page, 100))
    angle, confidence = ctypes.c_float(), ctypes.c_float()
    library.pixFindSkew(bits, ctypes.byref(angle), ctypes.byref(confidence))
    if abs(angle.value + SKEW) > 0.2:
        sys.exit(f"Leptonica finds {angle.value}")
    times = []
    for _ in range(5):
        start = time.perf_counter()
        result = ctypes.c_void_p(library.pixDeskew(bits if depth == "1" else page, 0))
        times.append(1000 * (time.perf_counter() - start))
        library.pixDestroy(ctypes.byref(result))
    print(statistics.median(times))


if __name__ == "__main__":
    main(*sys.argv[1:])
