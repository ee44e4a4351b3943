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
    WpResult *result; /* without its image */
    double white;     /* the file's value for 1 */
    int height;
    char *warning; /* about the file; or NULL */
} WpPage;

typedef struct {
    const WpItem *item;
    GArray *pages; /* of WpPage; empty where the file failed or was not read */
    GError *fault;
    bool is_copy; /* the result is the input, byte for byte */
    gint64 microseconds[WP_PHASE_COUNT];
} WpOutcome;

static inline WpPage *wp_outcome_page(const WpOutcome *outcome, guint index)
{
    return &g_array_index(outcome->pages, WpPage, index);
}

WpOutcome *wp_file_job_run(const WpBatchContext *context, WpItem *item);

/* For an item that a signal has cut off. */
WpOutcome *wp_file_job_give_up(const WpItem *item);

void wp_outcome_free(WpOutcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpOutcome, wp_outcome_free)
