/* Smooths an image, and keeps the maxima across its gradient's direction. */
#pragma once

#include "core/backend/backend.h"
#include "core/maths/edges/candidate.h"

static inline WpCannyNms wp_canny_nms_of(const WpTask *task)
{
    WpCannyNms how = WP_ARGS(WpCannyNms, task);
    how.levels = (WpLevels){task->in[0], (const uint16_t *)task->table.data};
    return how;
}

/* A tile ends with the image, since no stored pixel has the level of edge=zero. */
static inline void wp_canny_nms_narrow(WpTask *task, G_GNUC_UNUSED void *args, WpTileAreas *areas)
{
    WpRect image = {0, 0, task->in->width, task->in->height};
    if (task->edge != WP_EDGE_WRAP)
        areas->read = areas->written = wp_rect_intersect(areas->read, image);
}

/* `candidates` is a plane of WpEdgeCandidate. It is defined only where the mask is set. */
static inline void wp_canny_nms(WpBackend *backend, const WpCannyNms *how, const WpView *candidates,
                                uint32_t *mask)
{
    int down = how->radius + WP_CANDIDATE_MARGIN;
    int across = wp_divide_up(down, WP_WORD_BITS) * WP_WORD_BITS;
    WpTask task = {.primitive = WP_PRIMITIVE_canny_nms,
                   .in = {how->levels.image},
                   .out = *candidates,
                   .table = {how->levels.curve, (WP_WHITE + 1) * sizeof(uint16_t)},
                   .args = {how, sizeof *how},
                   .window = {-across, -down, 2 * across + 1, 2 * down + 1},
                   .edge = how->edge,
                   .tiles = {.scratch_bytes = 6, .narrow = wp_canny_nms_narrow}};
    task.mask_out = mask;
    wp_backend_run(backend, &task);
}
