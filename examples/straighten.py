#!/usr/bin/env python2
"""Turns each scan until it is level, and saves it in the folder as straight-NAME.

GIMP saves one page, and a 1-bit scan as RGB. The warpaint command keeps both.
"""

import glob
import os

from gimpfu import PF_STRING, gimp, main, pdb, register


def straighten(path, output):
    image = pdb.gimp_file_load(path, path)
    try:
        if len(image.layers) > 1:
            raise RuntimeError("it has several pages")
        pdb.plug_in_warpaint_straighten(image, image.active_layer, "target=replace convert=yes")
        pdb.gimp_file_save(image, image.active_layer, output, output)
    finally:
        pdb.gimp_image_delete(image)


def straighten_all(pattern, folder):
    if not os.path.isdir(folder):
        os.makedirs(folder)
    for path in sorted(glob.glob(pattern)):
        try:
            straighten(path, os.path.join(folder, "straight-" + os.path.basename(path)))
        except RuntimeError as error:
            gimp.message("Not straightened: %s: %s" % (path, error))


arguments = [(PF_STRING, "pattern", "Scans", ""), (PF_STRING, "folder", "Folder", "")]
register("straighten", __doc__, "", "", "", "", None, None, arguments, [], straighten_all)
main()
