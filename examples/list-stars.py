#!/usr/bin/env python2
"""Prints the stars of all frames: file, x, y and flux, with tabs between them."""

import json

from gimpfu import PF_STRING, gimp, main, pdb, register


def list_stars(pattern, folder):
    _, report = pdb.plug_in_warpaint_batch(pattern, folder, "stars fwhm=3 snr=8 target=none")
    for frame in json.loads(report)["files"]:
        name = frame["input"].encode("utf-8")
        if frame["error"]:
            gimp.message("%s: %s" % (name, frame["error"].encode("utf-8")))
            continue
        for star in frame["report"]["results"][0]["steps"][0]["stars"]:
            print("%s\t%.2f\t%.2f\t%.4g" % (name, star["x"], star["y"], star["flux"]))


arguments = [(PF_STRING, "pattern", "Frames", ""), (PF_STRING, "folder", "Report's folder", "")]
register("list-stars", __doc__, "", "", "", "", None, None, arguments, [], list_stars)
main()
