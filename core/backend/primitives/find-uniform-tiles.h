/* The square tiles that have one colour, and need not cross to the host. */
#pragma once

#include "core/backend/backend.h"

/* Writes a record for each tile, in reading order: a byte that says whether all its pixels are
 * alike, and then those of its first pixel. */
static inline void wp_find_uniform_tiles(WpBackend *backend, const WpView *src, int side,
                                         const WpView *records)
{
    WpTask task = {.primitive = WP_PRIMITIVE_find_uniform_tiles,
                   .in = {*src},
                   .out = *records,
                   .args = {&side, sizeof side}};
    wp_backend_run(backend, &task);
}
