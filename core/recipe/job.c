#include "job.h"

#include <glib/gi18n-lib.h>

#include "core/backend/cpu/convert.h"

static const WpChoice sources[] = {
    [WP_SOURCE_DRAWABLE] = {"drawable", N_("Active layer")},
    [WP_SOURCE_MERGED] = {"merged", N_("Everything visible")},
    [WP_SOURCE_LAYERS] = {"layers", N_("Each visible layer")},
    {0},
};

static const WpChoice targets[] = {
    [WP_TARGET_LAYER] = {"layer", N_("New layer")},
    [WP_TARGET_REPLACE] = {"replace", N_("Replace the source")},
    [WP_TARGET_SELECTION] = {"selection", N_("Selection")},
    [WP_TARGET_PATH] = {"path", N_("Paths")},
    [WP_TARGET_NONE] = {"none", N_("Only report")},
    {0},
};

static const WpChoice places[] = {
    [WP_PLACE_ABOVE] = {"above", N_("Above the source")},
    [WP_PLACE_BELOW] = {"below", N_("Below the source")},
    {0},
};

/* What is erased, and what lies beyond its border, is transparent. */
static bool add_alpha(WpLayer *layer, GError **error)
{
    WpFormat format = layer->image->format;
    format.has_alpha = true;
    return layer->image->format.has_alpha ||
           wp_layer_set_image(layer, wp_image_convert(layer->image, format, NULL, error));
}

const WpParam wp_job_params[] = {
    [WP_JOB_DEVICE] = {.name = "device",
                       .label = N_("Device"),
                       .help = N_("Where to compute; auto picks what finishes first"),
                       .type = WP_PARAM_DEVICE,
                       .fallback = "auto",
                       .allows_auto = true},
    [WP_JOB_MEMORY] = {.name = "memory",
                       .label = N_("GPU memory"),
                       .help = N_("The most GPU memory to use, in MiB"),
                       .type = WP_PARAM_INT,
                       .fallback = "auto",
                       .min = 1,
                       .max = 16777216,
                       .slider_min = 64,
                       .slider_max = 16384,
                       .unit = "MiB",
                       .allows_auto = true},
    [WP_JOB_THREADS] = {.name = "threads",
                        .label = N_("CPU threads"),
                        .help =
                            N_("The most CPU threads; auto takes those that the process may use"),
                        .type = WP_PARAM_INT,
                        .fallback = "auto",
                        .min = 1,
                        .max = 4096,
                        .slider_min = 1,
                        .slider_max = 64,
                        .allows_auto = true},
    [WP_JOB_SOURCE] = WP_CHOICE("source", N_("Source"), N_("What to filter"), "drawable", sources),
    [WP_JOB_TARGET] =
        WP_CHOICE("target", N_("Result"), N_("Where the result goes"), "layer", targets),
    [WP_JOB_NAME] = {.name = "name",
                     .label = N_("Layer name"),
                     .help = N_("The new layer's name"),
                     .type = WP_PARAM_TEXT},
    [WP_JOB_PLACE] = WP_CHOICE("place", N_("Place"), N_("The new layer's place beside the source"),
                               "above", places),
    [WP_JOB_HIDE_SOURCE] = {.name = "hide-source",
                            .label = N_("Hide the source"),
                            .help = N_("Hide the source; auto does where it would show through"),
                            .type = WP_PARAM_BOOL,
                            .fallback = "auto",
                            .allows_auto = true},
    [WP_JOB_CONVERT] =
        WP_SWITCH("convert", N_("Convert to RGB"),
                  N_("Turn an indexed image into RGB where the result needs that"), "no"),
    [WP_JOB_REPORT] = {.name = "report",
                       .label = N_("Report file"),
                       .help = N_(
                           "A file for the report: JSON, or the list alone where it ends in .csv"),
                       .type = WP_PARAM_TEXT},
    [WP_JOB_FROM] = {.name = "from",
                     .label = N_("Source layer"),
                     .help = N_("The name of the layer to work from, in place of the source"),
                     .type = WP_PARAM_TEXT},
    [WP_JOB_INTO] = {.name = "into",
                     .label = N_("Into layer"),
                     .help = N_(
                         "The name of a layer to lay the result on; it is made if there is none"),
                     .type = WP_PARAM_TEXT,
                     .refine = add_alpha},
    {0},
};
