/* The memory for the files' pixels. It holds a thread back while the others have too much, and
 * hands the same pages out again, since fresh ones take as long as a light filter. */
#pragma once

#include "core/image/image.h"

typedef struct WpBufferPool WpBufferPool;

WpBufferPool *wp_buffer_pool_new(int threads);
void wp_buffer_pool_free(WpBufferPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpBufferPool, wp_buffer_pool_free)

/* Around the work on a file. One that exceeds the whole allowance goes alone. The first returns
 * what to release. */
double wp_buffer_pool_reserve(WpBufferPool *pool, double bytes);
void wp_buffer_pool_release(WpBufferPool *pool, double bytes);

/* As wp_image_new() and wp_image_free(). */
WpImage *wp_buffer_pool_take(WpBufferPool *pool, WpImage shape, GError **error);
void wp_buffer_pool_put_back(WpBufferPool *pool, WpImage *image);
