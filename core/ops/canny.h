/* The options that canny and hough share. They come first in both tables. */
#pragma once

#include "core/algo/edges/edges.h"
#include "core/recipe/op.h"

enum { WP_CANNY_SIGMA, WP_CANNY_LOW, WP_CANNY_HIGH, WP_CANNY_EDGE, WP_CANNY_SPACE, WP_CANNY_COUNT };

#define WP_THRESHOLD_PARAM(word, title, text, setting)                                             \
    {                                                                                              \
        .name = (word), .label = (title), .help = (text), .type = WP_PARAM_FLOAT,                  \
        .fallback = "auto", .max = 1e30, .slider_max = 0.5, .allows_auto = true,                   \
        .needs = (setting)                                                                         \
    }

/* `setting` is the one that they need, or NULL. */
#define WP_CANNY_PARAMS(setting)                                                                   \
    [WP_CANNY_SIGMA] = {.name = "sigma",                                                           \
                        .label = N_("Smoothing"),                                                  \
                        .help = N_("Blur with this standard deviation first"),                     \
                        .type = WP_PARAM_FLOAT,                                                    \
                        .fallback = "1.4",                                                         \
                        .max = WP_CANNY_MAX_SIGMA,                                                 \
                        .slider_max = 10,                                                          \
                        .unit = "px",                                                              \
                        .needs = (setting)},                                                       \
    [WP_CANNY_LOW] = WP_THRESHOLD_PARAM("low", N_("Low threshold"),                                \
                                        N_("An edge goes on while it is this strong"), setting),   \
    [WP_CANNY_HIGH] = WP_THRESHOLD_PARAM("high", N_("High threshold"),                             \
                                         N_("An edge must be this strong somewhere"), setting),    \
    [WP_CANNY_EDGE] = WP_EDGE_PARAM, [WP_CANNY_SPACE] = WP_SPACE_PARAM("perceptual")

WpCanny wp_canny_describe(const WpOptions *options);
void wp_canny_resolve(WpOptions *options, WpThresholds chosen, double gain);
bool wp_canny_check(const WpOptions *options, GError **error);
bool wp_canny_fits(const WpOptions *options, WpRect area, GError **error);
