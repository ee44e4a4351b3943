/* An epilogue as a pass of its own, on sums that are in memory, and as the end of a correlation. */
#pragma once

#include "core/backend/buffer.h"

enum { WP_MAX_OPERANDS = 2 };

typedef struct {
    WpEpilogueArgs args;
    WpView operands[WP_MAX_OPERANDS];
} WpEpilogue;

/* `epilogue` may be NULL. A correlation with one takes a single frame. */
static inline void wp_run_with_epilogue(WpBackend *backend, WpTask task, const WpEpilogue *epilogue)
{
    if (epilogue) {
        task.epilogue = epilogue->args;
        memcpy(task.in + 1, epilogue->operands, sizeof epilogue->operands);
    }
    wp_backend_run(backend, &task);
}

/* `sums` is a view of lanes. */
static inline void wp_epilogue(WpBackend *backend, const WpView *sums, const WpView *dst,
                               const WpEpilogue *epilogue)
{
    int reach = epilogue->args.kind == WP_EPILOGUE_UPDATE;
    WpTask task = {.primitive = WP_PRIMITIVE_epilogue,
                   .in = {*sums},
                   .out = *dst,
                   .window = {-reach, -reach, 2 * reach + 1, 2 * reach + 1},
                   .goes_in_bands = true};
    wp_run_with_epilogue(backend, task, epilogue);
}

/* For a back end that cannot do a correlation and its epilogue at once. */
static inline void wp_run_epilogue_apart(WpBackend *backend, const WpTask *task)
{
    WpBuffer sums = wp_buffer_new(backend, wp_view_lanes(task->in[0]));
    WpEpilogue epilogue = {task->epilogue, {task->in[1], task->in[2]}};
    WpTask correlation = *task;
    correlation.out = sums.view;
    WpEpilogue none = {.args = {.kind = WP_EPILOGUE_NONE}};
    wp_run_with_epilogue(backend, correlation, &none);
    WpProgress whole = backend->progress;
    backend->progress = wp_progress_part(whole, 1, 1);
    wp_epilogue(backend, &sums.view, &task->out, &epilogue);
    backend->progress = whole;
    wp_buffer_clear(&sums);
}
