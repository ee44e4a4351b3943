#include "image.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "core/base/error.h"
#include "core/base/memory-budget.h"

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20, LARGE_BYTES = 4 * HUGE_PAGE, HALF_ONE = 0x3c00 };

void *wp_pixels_alloc(size_t bytes, GError **error)
{
    bool large = bytes >= LARGE_BYTES;
    void *pixels = NULL;
    if (!wp_memory_can_add((double)bytes, error))
        return NULL;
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

bool wp_image_check_size(int width, int height, GError **error)
{
    if (MIN(width, height) >= 1 && MAX(width, height) <= WP_MAX_SIDE)
        return true;
    return wp_refuse(error, _("An image cannot be %d×%d: its sides run from 1 to %d"), width,
                     height, WP_MAX_SIDE);
}

WpImage *wp_image_new(int width, int height, WpFormat format, GError **error)
{
    if (!wp_image_check_size(width, height, error))
        return NULL;
    WpImage image = {NULL, width, height, format};
    image.pixels = wp_pixels_alloc(wp_image_bytes(&image), error);
    return image.pixels ? g_memdup2(&image, sizeof image) : NULL;
}

void wp_image_free(WpImage *image)
{
    if (image)
        free(image->pixels);
    g_free(image);
}

/* In pieces, since other threads cannot map memory meanwhile. */
void wp_image_fault_in(const WpImage *image, GCancellable *cancellable)
{
    size_t bytes = wp_image_bytes(image) < LARGE_BYTES ? 0 : wp_image_bytes(image);
    for (size_t done = 0; done < bytes && !g_cancellable_is_cancelled(cancellable);
         done += HUGE_PAGE)
        madvise(image->pixels + done, MIN(HUGE_PAGE, bytes - done), MADV_POPULATE_WRITE);
}

/* Inlined for each size of component, so that the comparisons become single instructions. */
WP_INLINE bool alpha_shows_through(const WpImage *below, const WpImage *above, size_t size,
                                   const void *opaque)
{
    static const guint64 clear = 0;
    size_t step = wp_format_bytes(above->format), end = wp_image_bytes(above);
    for (size_t at = step - size; at < end; at += step)
        if (memcmp(above->pixels + at, opaque, size) != 0 &&
            memcmp(below->pixels + at, &clear, size) != 0)
            return true;
    return false;
}

bool wp_image_shows_through(const WpImage *below, const WpImage *above)
{
    if (!above->format.has_alpha)
        return false;
    if (!below->format.has_alpha)
        return true;
    switch (above->format.component) {
    case WP_U8:
        return alpha_shows_through(below, above, 1, &(guint8){G_MAXUINT8});
    case WP_U16:
        return alpha_shows_through(below, above, 2, &(guint16){G_MAXUINT16});
    case WP_U32:
        return alpha_shows_through(below, above, 4, &(guint32){G_MAXUINT32});
    case WP_HALF:
        return alpha_shows_through(below, above, 2, &(guint16){HALF_ONE});
    case WP_FLOAT:
        return alpha_shows_through(below, above, 4, &(float){1});
    default:
        return alpha_shows_through(below, above, 8, &(double){1});
    }
}

static bool is_blank(const WpImage *image, int x, int y, int count)
{
    const guint8 *first = wp_image_at(image, x, y);
    size_t bytes = count * wp_format_bytes(image->format);
    return count == 0 || (*first == 0 && memcmp(first, first + 1, bytes - 1) == 0);
}

WpRect wp_image_bounds(const WpImage *image)
{
    int left = image->width, right = 0, top = image->height, bottom = 0;
    for (int y = 0; y < image->height; y++) {
        if (is_blank(image, 0, y, image->width))
            continue;
        top = MIN(top, y);
        bottom = y + 1;
        if (!is_blank(image, 0, y, left))
            for (left = 0; is_blank(image, left, y, 1);)
                left++;
        if (!is_blank(image, right, y, image->width - right))
            for (right = image->width; is_blank(image, right - 1, y, 1);)
                right--;
    }
    return top < bottom ? (WpRect){left, top, right - left, bottom - top} : (WpRect){0};
}

WpImage *wp_image_crop(const WpImage *image, WpRect area, GError **error)
{
    WpImage *part = wp_image_new(area.width, area.height, image->format, error);
    for (int y = 0; part && y < area.height; y++)
        memcpy(wp_image_at(part, 0, y), wp_image_at(image, area.x, area.y + y),
               area.width * wp_format_bytes(image->format));
    return part;
}

void wp_image_paste(WpImage *image, const WpImage *part, int x, int y)
{
    for (int row = 0; row < part->height; row++)
        memcpy(wp_image_at(image, x, y + row), wp_image_at(part, 0, row),
               part->width * wp_format_bytes(part->format));
}

void wp_view_gather_row(WpView view, int x, int y, int count, WpEdge edge, guint8 *out)
{
    size_t bytes = wp_format_bytes(view.format);
    int row = wp_edge_index(y, view.height, edge);
    for (int end = x + count, run; x < end; x += run, out += run * bytes) {
        int column = wp_edge_index(x, view.width, edge);
        run = column == x && x >= 0 ? MIN(end, view.width) - x : 1;
        if (row == WP_OUTSIDE || column == WP_OUTSIDE)
            memset(out, 0, run * bytes);
        else
            memcpy(out, wp_view_at(&view, column, row), run * bytes);
    }
}
