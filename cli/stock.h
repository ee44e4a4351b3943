/* The memory for the files' pixels. It holds a thread back while the others have too much, and
 * hands the same pages out again, since fresh ones take as long as a light filter. */
#pragma once

#include "image.h"

typedef struct WpStock WpStock;

WpStock *wp_stock_new(int threads);
void wp_stock_free(WpStock *stock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpStock, wp_stock_free)

/* Around the work on a file. One that exceeds the whole allowance goes alone. The first returns
 * what to release. */
double wp_stock_reserve(WpStock *stock, double bytes);
void wp_stock_release(WpStock *stock, double bytes);

/* As wp_image_new() and wp_image_free(). */
WpImage *wp_stock_take(WpStock *stock, WpImage shape, GError **error);
void wp_stock_put_back(WpStock *stock, WpImage *image);
