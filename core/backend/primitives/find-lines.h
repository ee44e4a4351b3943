/* The stages that maths/lines/search.h lists. */
#pragma once

#include "core/backend/backend.h"
#include "core/maths/lines/search.h"

static inline void wp_find_lines(WpBackend *backend, const WpLineSearch *search)
{
    WpTask task = {.primitive = WP_PRIMITIVE_find_lines, .args = {search, sizeof *search}};
    wp_backend_run(backend, &task);
}
