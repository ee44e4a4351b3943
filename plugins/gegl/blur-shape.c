#include "blur-shape.h"

#include <glib/gi18n-lib.h>

enum { SHAPE, SIZE, LENGTH, ANGLE };
enum { GAUSSIAN, DISC, MOTION };

static const WpChoice shapes[] = {
    [GAUSSIAN] = {"gaussian", N_("Gaussian")},
    [DISC] = {"disc", N_("Disc")},
    [MOTION] = {"motion", N_("Motion")},
    {0},
};

const WpParam wp_gegl_blur_params[] = {
    [SHAPE] = WP_CHOICE("shape", N_("Shape"), N_("The blur's shape, unless a kernel is given"),
                        "gaussian", shapes),
    [SIZE] = {.name = "size",
              .label = N_("Size"),
              .help = N_("The Gaussian's standard deviation or the disc's radius, in pixels"),
              .type = WP_PARAM_FLOAT,
              .fallback = "1",
              .max = 500,
              .slider_max = 15,
              .unit = "px",
              .needs = "shape=gaussian, disc"},
    [LENGTH] = {.name = "length",
                .label = N_("Length"),
                .help = N_("The motion's length, in pixels"),
                .type = WP_PARAM_FLOAT,
                .fallback = "10",
                .max = 4000,
                .slider_max = 50,
                .unit = "px",
                .needs = "shape=motion"},
    [ANGLE] = {.name = "angle",
               .label = N_("Angle"),
               .help = N_("The motion's direction, in degrees clockwise from the horizontal"),
               .type = WP_PARAM_FLOAT,
               .fallback = "0",
               .min = -360,
               .max = 360,
               .slider_min = -180,
               .slider_max = 180,
               .unit = "°",
               .needs = "shape=motion"},
    {0},
};

char *wp_gegl_blur_to_text(const WpOptions *blur)
{
    int shape = wp_options_int(blur, SHAPE), first = shape == MOTION ? LENGTH : SIZE;
    g_autofree char *size = wp_value_to_text(&blur->params[first], &blur->values[first]);
    g_autofree char *angle = wp_value_to_text(&blur->params[ANGLE], &blur->values[ANGLE]);
    return g_strconcat(shapes[shape].word, ":", size, shape == MOTION ? "," : NULL, angle, NULL);
}
