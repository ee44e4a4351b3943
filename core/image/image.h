/* An image in host memory. */
#pragma once

#include <gio/gio.h>

#include "core/maths/pixel/border.h"
#include "core/maths/pixel/format.h"

enum { WP_MAX_SIDE = 524288 };

typedef struct {
    guint8 *pixels; /* rows without padding */
    int width, height;
    WpFormat format;
} WpImage;

bool wp_image_check_size(int width, int height, GError **error);

/* The pixels start undefined. */
WpImage *wp_image_new(int width, int height, WpFormat format, GError **error);
void wp_image_free(WpImage *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpImage, wp_image_free)

/* The image as the CPU back end reads it, with no change of space. */
static inline WpView wp_image_view(const WpImage *image)
{
    return (WpView){image->pixels, image->width,        image->height,
                    image->format, image->format.space, false};
}

static inline guint8 *wp_image_at(const WpImage *image, int x, int y)
{
    WpView view = wp_image_view(image);
    return wp_view_at(&view, x, y);
}

static inline size_t wp_image_bytes(const WpImage *image)
{
    WpView view = wp_image_view(image);
    return wp_view_bytes(&view);
}

/* Has the system provide a large image's memory now. Another thread may be writing to it. */
void wp_image_fault_in(const WpImage *image, GCancellable *cancellable);

/* Whether any pixel of `below` is visible through `above`, which has its size and format.
 * Where only `above` has alpha, that is taken to be so. */
bool wp_image_shows_through(const WpImage *below, const WpImage *above);

/* The box around the pixels that are not all zero bytes; it is empty where there are none. */
WpRect wp_image_bounds(const WpImage *image);

WpImage *wp_image_crop(const WpImage *image, WpRect area, GError **error);

/* `part` has the same format, and lies within `image` with its corner at (x, y). */
void wp_image_paste(WpImage *image, const WpImage *part, int x, int y);

/* Memory for pixels, aligned for any vector. Release it with free(). */
void *wp_pixels_alloc(size_t bytes, GError **error);

/* Copies stored pixels of a view in host memory. They may lie beyond its border. */
void wp_view_gather_row(WpView view, int x, int y, int count, WpEdge edge, guint8 *out);
