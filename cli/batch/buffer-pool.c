#include "buffer-pool.h"

#include "core/base/memory-budget.h"

/* Of the host's memory. The rest is for the filters' own buffers, the codecs and other programs. */
#define ALLOWED_SHARE 0.25

struct WpBufferPool {
    GMutex lock;
    GCond released;
    double allowed, reserved;
    GQueue spare; /* of WpImages, the latest first */
    guint most_spare;
    double spare_bytes;
};

WpBufferPool *wp_buffer_pool_new(int threads)
{
    WpBufferPool *pool = g_new0(WpBufferPool, 1);
    pool->allowed = ALLOWED_SHARE * wp_memory_capacity();
    pool->most_spare = 2 * threads; /* an input and a result each */
    return pool;
}

void wp_buffer_pool_free(WpBufferPool *pool)
{
    g_queue_clear_full(&pool->spare, (GDestroyNotify)wp_image_free);
    g_free(pool);
}

static void drop_oldest(WpBufferPool *pool)
{
    g_autoptr(WpImage) oldest = g_queue_pop_tail(&pool->spare);
    pool->spare_bytes -= (double)wp_image_bytes(oldest);
}

double wp_buffer_pool_reserve(WpBufferPool *pool, double bytes)
{
    bytes = ceil(fmin(bytes, pool->allowed)); /* whole numbers add up exactly */
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
    while (pool->reserved > 0 && pool->reserved + bytes > pool->allowed)
        g_cond_wait(&pool->released, &pool->lock);
    pool->reserved += bytes;
    while (pool->spare.length > 0 && pool->reserved + pool->spare_bytes > pool->allowed)
        drop_oldest(pool);
    return bytes;
}

void wp_buffer_pool_release(WpBufferPool *pool, double bytes)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
    pool->reserved -= bytes;
    g_cond_broadcast(&pool->released);
}

static int compare_shapes(const void *a, const void *b)
{
    const WpImage *one = a, *other = b;
    return one->width != other->width || one->height != other->height ||
           !wp_format_equals(one->format, other->format);
}

WpImage *wp_buffer_pool_take(WpBufferPool *pool, WpImage shape, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
    GList *alike = g_queue_find_custom(&pool->spare, &shape, compare_shapes);
    if (!alike)
        return wp_image_new(shape.width, shape.height, shape.format, error);
    WpImage *image = alike->data;
    g_queue_delete_link(&pool->spare, alike);
    pool->spare_bytes -= (double)wp_image_bytes(image);
    return image;
}

void wp_buffer_pool_put_back(WpBufferPool *pool, WpImage *image)
{
    if (!image)
        return;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
    g_queue_push_head(&pool->spare, image);
    pool->spare_bytes += (double)wp_image_bytes(image);
    if (pool->spare.length > pool->most_spare)
        drop_oldest(pool);
}
