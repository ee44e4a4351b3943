/* Threads that each take a file at a time, so that decoding, computing and encoding overlap. */
#pragma once

#include "file-job.h"

typedef struct WpFilePool WpFilePool;

/* From here on, a signal lets no further result appear, and the outcomes tell which have. */
WpFilePool *wp_file_pool_start(const WpBatchContext *context, GError **error);

/* Returns false if neither the next outcome nor a signal comes in that time. */
bool wp_file_pool_await(WpFilePool *pool, gint64 microseconds);

/* Waits for the outcome of the list's next item. There must be one. */
WpOutcome *wp_file_pool_next(WpFilePool *pool);

/* After the last outcome. If a signal has come, it ends the program. */
void wp_file_pool_free(WpFilePool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpFilePool, wp_file_pool_free)
