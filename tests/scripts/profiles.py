"""ICC profiles with known curves and primaries, and what they mean in float64."""

import struct

import numpy as np

# The columns are red, green and blue in XYZ, adapted to D50.
SRGB = np.array(
    [[0.43607, 0.38515, 0.14307], [0.22249, 0.71687, 0.06061], [0.01392, 0.09708, 0.7141]]
)
ADOBE = np.array(
    [[0.60974, 0.20528, 0.14919], [0.31111, 0.62567, 0.06322], [0.01947, 0.06087, 0.74457]]
)
PROPHOTO = np.array([[0.79767, 0.13519, 0.03134], [0.28804, 0.71188, 0.00009], [0, 0, 0.82491]])
D50 = 0.9642, 1, 0.8249


def fixed(*numbers):
    return b"".join(struct.pack(">i", round(number * 65536)) for number in numbers)


def gamma(power):
    """`power` is a multiple of 1/256."""
    return b"curv" + struct.pack(">4xIH2x", 1, round(power * 256))


def table(power, entries=1024):
    lights = np.rint(np.linspace(0, 1, entries) ** power * 65535)
    return b"curv" + struct.pack(">4xI", entries) + lights.astype(">u2").tobytes()


def assemble(model, connection, tags):
    tags = {b"desc": b"desc" + struct.pack(">4xI", 5) + b"Test".ljust(84, b"\0")} | tags
    tags |= {b"cprt": b"text" + bytes(4) + b"CC0\0", b"wtpt": b"XYZ " + bytes(4) + fixed(*D50)}
    start, entries, body = 132 + 12 * len(tags), b"", b""
    for name, data in tags.items():
        entries += name + struct.pack(">II", start + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    head = struct.pack(">I4xI", start + len(body), 0x02100000) + b"mntr" + model + connection
    head += bytes(12) + b"acsp" + bytes(28) + fixed(*D50)
    return head.ljust(128, b"\0") + struct.pack(">I", len(tags)) + entries + body


def rgb_profile(*curves, primaries=SRGB):
    tags = {}
    for name, curve, corner in zip([b"r", b"g", b"b"], curves * 3, primaries.T):
        tags |= {name + b"TRC": curve, name + b"XYZ": b"XYZ " + bytes(4) + fixed(*corner)}
    return assemble(b"RGB ", b"XYZ ", tags)


def gray_profile(curve):
    return assemble(b"GRAY", b"XYZ ", {b"kTRC": curve})


def scanner_profile(power):
    """A lookup table, with no curve among its tags."""
    corners = np.indices((2, 2, 2)).reshape(3, -1).T @ SRGB.T * 32768
    ramp = np.rint(np.linspace(0, 1, 256) ** power * 65535)
    lut = b"mft2" + bytes(4) + bytes([3, 3, 2, 0]) + fixed(*np.eye(3).flat)
    numbers = np.concatenate([[256, 2], *[ramp] * 3, np.rint(corners).flat, [0, 65535] * 3])
    return assemble(b"RGB ", b"XYZ ", {b"A2B0": lut + numbers.astype(">u2").tobytes()})


def srgb_light(levels):
    values = np.asarray(levels) / 255
    return np.where(values > 0.04045, ((values + 0.055) / 1.055) ** 2.4, values / 12.92)


def from_srgb(levels, primaries, power):
    light = srgb_light(levels) @ (np.linalg.inv(primaries) @ SRGB).T
    return 255 * light.clip(0, 1) ** (1 / power)
