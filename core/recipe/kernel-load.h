/* The ways in which users give a kernel. docs/convolve.md describes them. */
#pragma once

#include "core/algo/front-end.h"
#include "core/algo/kernel/kernel.h"

#define WP_KERNEL_FILE "file:"
#define WP_LAYER_PREFIX "layer:"
#define WP_KERNEL_STARS "stars"

/* From the value of a `kernel` option. `front_end` may be NULL. */
WpKernel *wp_kernel_load(const char *text, const WpFrontEnd *front_end, GError **error);

WpKernel *wp_kernel_from_array(int width, int count, const double *values, GError **error);

/* `text` is a shape's name with its numbers, such as "disc:4". */
WpKernel *wp_kernel_from_shape(const char *text, GError **error);

/* All that wp_kernel_load() takes, for help and errors. */
char *wp_kernel_describe_forms(void);
