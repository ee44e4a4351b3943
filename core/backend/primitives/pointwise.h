/* A pixel from those at the same place. The output may be one of the inputs. */
#pragma once

#include "core/backend/backend.h"
#include "core/maths/pixel/pointwise.h"

static inline WpPointwise wp_pointwise_of(const WpTask *task)
{
    WpPointwise how = WP_ARGS(WpPointwise, task);
    how.curves = (const WpCurves *)task->table.data;
    return how;
}

static inline void wp_pointwise(WpBackend *backend, WpPointwise how, const WpView *inputs,
                                int count, const WpView *dst)
{
    WpTask task = {.primitive = WP_PRIMITIVE_pointwise,
                   .out = *dst,
                   .table = {how.curves, sizeof *how.curves},
                   .args = {&how, sizeof how},
                   .window = {0, 0, 1, 1},
                   .goes_in_bands = true};
    memcpy(task.in, inputs, count * sizeof *inputs);
    wp_backend_run(backend, &task);
}

/* The values pass through the curve only if the two are stored in different spaces. */
static inline void wp_copy_pixels(WpBackend *backend, WpView src, WpView dst)
{
    WpPointwise how = {.kind = WP_POINTWISE_COPY};
    src.space = dst.space = src.format.space;
    wp_pointwise(backend, how, &src, 1, &dst);
}

/* The same, but where the two have one format no value is rounded, not even a double. */
static inline void wp_keep_pixels(WpBackend *backend, WpView src, WpView dst)
{
    if (!wp_format_equals(src.format, dst.format))
        return wp_copy_pixels(backend, src, dst);
    WpPointwise how = {.kind = WP_POINTWISE_COPY, .keeps_bytes = true};
    wp_pointwise(backend, how, &src, 1, &dst);
}
