/* Linear filters that pass over NaN and infinities (normalised convolution). */
#pragma once

#include "core/backend/buffer.h"

/* It returns the name of its method. */
typedef const char *WpLinearFilter(const void *data, const WpView *src, const WpView *dst);

/* `total` is the sum of the filter's weights, and not 0. A pixel with no weight left is NaN. */
const char *wp_filter_known(WpBackend *backend, WpLinearFilter *filter, const void *data,
                            double total, WpEdge edge, const WpView *src, const WpView *dst);
