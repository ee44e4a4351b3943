/* The mask of the pixels that wp_level_is_nonzero() accepts. */
#pragma once

#include "core/backend/backend.h"
#include "core/maths/masks/mask.h"
#include "core/maths/pixel/level.h"

static inline void wp_mask_nonzero(WpBackend *backend, const WpView *src, uint32_t *mask)
{
    WpTask task = {.primitive = WP_PRIMITIVE_mask_nonzero, .in = {*src}, .window = {0, 0, 1, 1}};
    task.mask_out = mask;
    wp_backend_run(backend, &task);
}
