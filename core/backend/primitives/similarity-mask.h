/* The mask of the pixels that are like a seed. */
#pragma once

#include "core/backend/backend.h"
#include "core/maths/masks/mask.h"
#include "core/maths/masks/similarity.h"

static inline WpSimilarity wp_similarity_of(const WpTask *task)
{
    WpSimilarity match = WP_ARGS(WpSimilarity, task);
    match.seed = task->table.data;
    return match;
}

static inline void wp_similarity_mask(WpBackend *backend, const WpView *src, WpSimilarity match,
                                      uint32_t *matches)
{
    WpTask task = {.primitive = WP_PRIMITIVE_similarity_mask,
                   .in = {*src},
                   .table = {match.seed, wp_format_bytes(src->format)},
                   .args = {&match, sizeof match},
                   .window = {0, 0, 1, 1}};
    task.mask_out = matches;
    wp_backend_run(backend, &task);
}
