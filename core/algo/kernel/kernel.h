/* A convolution kernel, and its forms as text. */
#pragma once

#include "core/image/image.h"

enum { WP_KERNEL_MAX_SIDE = 4095 };
#define WP_KERNEL_MAX_WEIGHT 1e30
/* It never changes once made, so the copies of a recipe share it. */
typedef struct {
    int width, height;
    double *weights; /* row by row */
    double sum;
    double magnitude;     /* the sum of absolute values; never 0 */
    double *row, *column; /* where the weights are their product; else NULL */
} WpKernel;

/* Takes over `weights`, also where it fails. */
WpKernel *wp_kernel_new(int width, int height, double *weights, GError **error);
WpKernel *wp_kernel_ref(WpKernel *kernel);
void wp_kernel_unref(WpKernel *kernel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpKernel, wp_kernel_unref)

/* Its positive weights, without the rows and columns at its rim that have none. The anchor stays.
 */
WpKernel *wp_kernel_positive_part(const WpKernel *kernel);

bool wp_kernel_check_size(int width, int height, GError **error);

/* The inline form, which reads back to the same weights. */
char *wp_kernel_to_text(const WpKernel *kernel);

WpKernel *wp_kernel_read_inline(const char *text, GError **error);
WpKernel *wp_kernel_read_table(const char *bytes, size_t length, GError **error);
