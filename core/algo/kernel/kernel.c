#include "kernel.h"

#include <glib/gi18n-lib.h>

#include "core/base/error.h"

/* A fifth of the accuracy that convolving promises. It lets in a Gaussian written with six
 * decimals. */
#define RANK_ONE_TOLERANCE 2e-6

bool wp_kernel_check_size(int width, int height, GError **error)
{
    if (width >= 1 && height >= 1 && width <= WP_KERNEL_MAX_SIDE && height <= WP_KERNEL_MAX_SIDE)
        return true;
    return wp_refuse(error, _("a kernel cannot be %d×%d: its sides run from 1 to %d"), width,
                     height, WP_KERNEL_MAX_SIDE);
}

/* A kernel of rank one is the product of the row and the column through its largest weight. */
static void find_factors(WpKernel *kernel, size_t largest)
{
    size_t width = kernel->width;
    const double *weights = kernel->weights, *row = &weights[largest / width * width];
    g_autofree double *column = g_new(double, kernel->height);
    double misfit = 0;
    for (int y = 0; y < kernel->height; y++) {
        column[y] = weights[y * width + largest % width] / weights[largest];
        for (size_t x = 0; x < width; x++)
            misfit += fabs(weights[y * width + x] - column[y] * row[x]);
        if (misfit > RANK_ONE_TOLERANCE * kernel->magnitude)
            return;
    }
    kernel->row = g_memdup2(row, width * sizeof *row);
    kernel->column = g_steal_pointer(&column);
}

WpKernel *wp_kernel_new(int width, int height, double *weights, GError **error)
{
    g_autoptr(WpKernel) kernel = g_atomic_rc_box_new0(WpKernel);
    *kernel = (WpKernel){.width = width, .height = height, .weights = weights};
    if (!wp_kernel_check_size(width, height, error))
        return NULL;

    size_t largest = 0;
    for (size_t i = 0; i < (size_t)width * height; i++) {
        if (!(fabs(weights[i]) <= WP_KERNEL_MAX_WEIGHT)) {
            wp_refuse(error, _("row %zu, column %zu: a weight must be a number from -1e30 to 1e30"),
                      i / width + 1, i % width + 1);
            return NULL;
        }
        kernel->sum += weights[i];
        kernel->magnitude += fabs(weights[i]);
        if (fabs(weights[i]) > fabs(weights[largest]))
            largest = i;
    }
    /* Normalising divides by the sum, and would overflow on the very smallest doubles. */
    if (kernel->magnitude < 1e-300) {
        wp_refuse(error, _("every weight is 0"));
        return NULL;
    }
    find_factors(kernel, largest);
    return g_steal_pointer(&kernel);
}

WpKernel *wp_kernel_positive_part(const WpKernel *kernel)
{
    int width = kernel->width, height = kernel->height;
    WpPoint rim = {(width - 1) / 2, (height - 1) / 2};
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            if (kernel->weights[(size_t)y * width + x] > 0)
                rim = (WpPoint){MIN(rim.x, MIN(x, width - 1 - x)),
                                MIN(rim.y, MIN(y, height - 1 - y))};
    double *weights = g_new0(double, (size_t)(width - 2 * rim.x) * (height - 2 * rim.y)),
           *at = weights;
    for (int y = rim.y; y < height - rim.y; y++)
        for (int x = rim.x; x < width - rim.x; x++)
            *at++ = MAX(kernel->weights[(size_t)y * width + x], 0);
    return wp_kernel_new(width - 2 * rim.x, height - 2 * rim.y, weights, NULL);
}

WpKernel *wp_kernel_ref(WpKernel *kernel)
{
    return kernel ? g_atomic_rc_box_acquire(kernel) : NULL;
}

static void clear(void *data)
{
    WpKernel *kernel = data;
    g_free(kernel->weights);
    g_free(kernel->row);
    g_free(kernel->column);
}

void wp_kernel_unref(WpKernel *kernel)
{
    if (kernel)
        g_atomic_rc_box_release_full(kernel, clear);
}

char *wp_kernel_to_text(const WpKernel *kernel)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < (size_t)kernel->width * kernel->height; i++) {
        char number[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(number, sizeof number, "%.15g", kernel->weights[i]);
        if (g_ascii_strtod(number, NULL) != kernel->weights[i])
            g_ascii_dtostr(number, sizeof number, kernel->weights[i]);
        if (i > 0)
            g_string_append_c(text, i % kernel->width ? ',' : ';');
        g_string_append(text, number);
    }
    return g_string_free(text, FALSE);
}
