#!/usr/bin/env python2
"""Lights the roads of an aerial photograph in amber, and darkens the rest."""

from gimpfu import HISTOGRAM_VALUE, LAYER_MODE_ADDITION, PF_STRING, RGB, main, pdb, register


def night_lights(path, output):
    image = pdb.gimp_file_load(path, path)
    photo = image.active_layer

    def run(layer, recipe):
        return pdb.plug_in_warpaint_run(image, layer, recipe)[0]

    if image.base_type != RGB:  # a grey image has no amber
        pdb.gimp_image_convert_rgb(image)
    roads = run(photo, "hough show=segments max-lines=300 color=#ffb000 width=3")
    run(roads, "blur sigma=8 hide-source=no").mode = LAYER_MODE_ADDITION
    run(roads, "blur sigma=1.5 target=replace")
    pdb.gimp_drawable_levels(photo, HISTOGRAM_VALUE, 0, 1, True, 1, 0, 0.35, True)
    pdb.gimp_file_save(image, image.flatten(), output, output)
    pdb.gimp_image_delete(image)


arguments = [(PF_STRING, "path", "Photograph", ""), (PF_STRING, "output", "Result", "")]
register("night-lights", __doc__, "", "", "", "", None, None, arguments, [], night_lights)
main()
