#!/usr/bin/env python2
"""Turns each scan upright, and saves it in the folder as straight-NAME."""

import glob
import math
import os

from gimpfu import INDEXED, PF_STRING, gimp, main, pdb, register


def straighten(path, output):
    image = pdb.gimp_file_load(path, path)
    try:
        skew = pdb.plug_in_warpaint_hough(image, image.active_layer, 20, "target=none")[1]
        if image.base_type == INDEXED:  # a 1-bit scan would turn with jagged edges
            pdb.gimp_image_convert_rgb(image)
        pdb.gimp_item_transform_rotate(image.active_layer, math.radians(-skew), True, 0, 0)
        pdb.gimp_file_save(image, image.flatten(), output, output)
    finally:
        pdb.gimp_image_delete(image)


def straighten_all(pattern, folder):
    if not os.path.isdir(folder):
        os.makedirs(folder)
    pdb.gimp_context_set_defaults()
    gimp.set_background("white")  # for the corners
    for path in sorted(glob.glob(pattern)):
        try:
            straighten(path, os.path.join(folder, "straight-" + os.path.basename(path)))
        except RuntimeError as error:
            gimp.message("Not straightened: %s: %s" % (path, error))


arguments = [(PF_STRING, "pattern", "Scans", ""), (PF_STRING, "folder", "Folder", "")]
register("straighten", __doc__, "", "", "", "", None, None, arguments, [], straighten_all)
main()
