#include "image.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "cpu/kernels.h"
#include "error.h"

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20, ALPHA_RUN = 256 };

void *wp_pixels_alloc(size_t bytes, GError **error)
{
    bool large = bytes >= (size_t)4 * HUGE_PAGE;
    void *pixels = NULL;
    if (posix_memalign(&pixels, large ? HUGE_PAGE : CACHE_LINE, bytes) != 0) {
        g_autofree char *amount = g_format_size_full(bytes, G_FORMAT_SIZE_IEC_UNITS);
        g_set_error(error, WP_ERROR, WP_ERROR_MEMORY, _("Not enough memory for %s of pixels"),
                    amount);
        return NULL;
    }
    /* Faulting in small pages takes longer than most filters. */
    if (large)
        madvise(pixels, bytes, MADV_HUGEPAGE);
    return pixels;
}

WpImage *wp_image_new(int width, int height, WpFormat format, GError **error)
{
    if (width < 1 || height < 1 || width > WP_MAX_SIDE || height > WP_MAX_SIDE) {
        g_set_error(error, WP_ERROR, WP_ERROR_INPUT,
                    _("An image cannot be %d×%d: its sides run from 1 to %d"), width, height,
                    WP_MAX_SIDE);
        return NULL;
    }
    WpImage image = {NULL, width, height, format};
    WpView view = wp_image_view(&image);
    image.pixels = wp_pixels_alloc(wp_view_bytes(&view), error);
    return image.pixels ? g_memdup2(&image, sizeof image) : NULL;
}

void wp_image_free(WpImage *image)
{
    if (image)
        free(image->pixels);
    g_free(image);
}

bool wp_image_shows_through(const WpImage *below, const WpImage *above)
{
    if (!above->format.has_alpha)
        return false;

    const WpCpuKernels *kernels = wp_cpu_best_kernels();
    WpView lower = wp_image_view(below), upper = wp_image_view(above);
    WpPixel cover[ALPHA_RUN], covered[ALPHA_RUN];
    for (int y = 0; y < above->height; y++) {
        for (int x = 0; x < above->width; x += ALPHA_RUN) {
            int count = MIN(ALPHA_RUN, above->width - x);
            kernels->load(&upper, 4, x, y, count, (float *)cover);
            kernels->load(&lower, 4, x, y, count, (float *)covered);
            for (int i = 0; i < count; i++)
                if (cover[i].a < 1.0f && covered[i].a > 0.0f)
                    return true;
        }
    }
    return false;
}

bool wp_image_is_blank(const WpImage *image)
{
    WpView view = wp_image_view(image);
    return image->pixels[0] == 0 &&
           memcmp(image->pixels, image->pixels + 1, wp_view_bytes(&view) - 1) == 0;
}
