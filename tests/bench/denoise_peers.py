"""Prints OpenCV's best PSNR, over both its strengths: denoise_peers.py FILE WIDTH HEIGHT NOISE.

The file holds 8-bit RGBA, the noisy photograph above the clean one.
"""

import sys

import cv2
import numpy


def main(path, width, height, noise):
    both = numpy.fromfile(path, numpy.uint8).reshape(2, int(height) // 2, int(width), 4)
    noisy, clean = numpy.ascontiguousarray(both[..., 2::-1])

    def psnr(*strengths):
        return cv2.PSNR(cv2.fastNlMeansDenoisingColored(noisy, None, *strengths, 7, 21), clean)

    # The two act on separate channels, so each can be sought alone.
    tried = numpy.arange(0.2, 1.25, 0.05) * float(noise)
    brightness = max(tried, key=lambda h: psnr(h, tried[6]))
    print(max(psnr(brightness, color) for color in tried))


if __name__ == "__main__":
    main(*sys.argv[1:])
