/* One file, from its input to its result. */
#pragma once

#include "buffer-pool.h"
#include "core/report/report.h"
#include "device-pool.h"
#include "file-list.h"

/* What the threads share. */
typedef struct {
    const WpArguments *arguments;
    const WpRecipe *recipe;
    WpFileList *list;
    WpDevicePool *device_pool;
    WpBufferPool *buffers;
} WpBatchContext;

typedef struct {
    const WpItem *item;
    WpResult *result; /* without its image; NULL where the file failed or was not read */
    GError *fault;
    double white; /* the file's value for 1 */
    gint64 microseconds[WP_PHASE_COUNT];
} WpOutcome;

WpOutcome *wp_file_job_run(const WpBatchContext *context, WpItem *item);

/* For an item that a signal has cut off. */
WpOutcome *wp_file_job_give_up(const WpItem *item);

void wp_outcome_free(WpOutcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpOutcome, wp_outcome_free)
