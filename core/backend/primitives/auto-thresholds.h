/* Canny's thresholds, from the strengths of its candidates. */
#pragma once

#include "core/backend/backend.h"
#include "core/maths/edges/thresholds.h"

static inline void wp_auto_thresholds(WpBackend *backend, const WpThresholdSearch *search)
{
    WpTask task = {.primitive = WP_PRIMITIVE_auto_thresholds, .args = {search, sizeof *search}};
    wp_backend_run(backend, &task);
}
