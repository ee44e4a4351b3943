#include "stock.h"

#include "host.h"

/* Of the host's memory. The rest is for the filters' own buffers, the codecs and other programs. */
#define ALLOWED_SHARE 0.25

struct WpStock {
    GMutex lock;
    GCond released;
    double allowed, reserved;
    GQueue spare; /* of WpImages, the latest first */
    guint most_spare;
    double spare_bytes;
};

WpStock *wp_stock_new(int threads)
{
    WpStock *stock = g_new0(WpStock, 1);
    stock->allowed = ALLOWED_SHARE * wp_host_capacity();
    stock->most_spare = 2 * threads; /* an input and a result each */
    return stock;
}

void wp_stock_free(WpStock *stock)
{
    g_queue_clear_full(&stock->spare, (GDestroyNotify)wp_image_free);
    g_free(stock);
}

static void drop_oldest(WpStock *stock)
{
    g_autoptr(WpImage) oldest = g_queue_pop_tail(&stock->spare);
    stock->spare_bytes -= (double)wp_image_bytes(oldest);
}

double wp_stock_reserve(WpStock *stock, double bytes)
{
    bytes = ceil(fmin(bytes, stock->allowed)); /* whole numbers add up exactly */
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stock->lock);
    while (stock->reserved > 0 && stock->reserved + bytes > stock->allowed)
        g_cond_wait(&stock->released, &stock->lock);
    stock->reserved += bytes;
    while (stock->spare.length > 0 && stock->reserved + stock->spare_bytes > stock->allowed)
        drop_oldest(stock);
    return bytes;
}

void wp_stock_release(WpStock *stock, double bytes)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stock->lock);
    stock->reserved -= bytes;
    g_cond_broadcast(&stock->released);
}

static int compare_shapes(const void *a, const void *b)
{
    const WpImage *one = a, *other = b;
    return one->width != other->width || one->height != other->height ||
           !wp_format_equals(one->format, other->format);
}

WpImage *wp_stock_take(WpStock *stock, WpImage shape, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stock->lock);
    GList *alike = g_queue_find_custom(&stock->spare, &shape, compare_shapes);
    if (!alike)
        return wp_image_new(shape.width, shape.height, shape.format, error);
    WpImage *image = alike->data;
    g_queue_delete_link(&stock->spare, alike);
    stock->spare_bytes -= (double)wp_image_bytes(image);
    return image;
}

void wp_stock_put_back(WpStock *stock, WpImage *image)
{
    if (!image)
        return;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stock->lock);
    g_queue_push_head(&stock->spare, image);
    stock->spare_bytes += (double)wp_image_bytes(image);
    if (stock->spare.length > stock->most_spare)
        drop_oldest(stock);
}
