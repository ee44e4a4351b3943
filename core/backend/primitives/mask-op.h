/* One of the operations that maths/masks/mask.h lists. */
#pragma once

#include "core/backend/backend.h"
#include "core/maths/masks/mask.h"

static inline void wp_mask_op(WpBackend *backend, WpMaskOp op)
{
    WpTask task = {.primitive = WP_PRIMITIVE_mask_op, .args = {&op, sizeof op}};
    wp_backend_run(backend, &task);
}
