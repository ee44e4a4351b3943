/* One recipe over many files. docs/batches.md describes it. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

/* `output` and `fault` may each be NULL. */
typedef void WpBatchNews(guint index, const char *output, const GError *fault, void *data);

typedef struct {
    const char *pattern;
    GPtrArray *inputs; /* paths, in place of a pattern */
    const char *folder, *recipe;
    const char *suffix; /* of the results' format, such as ".png"; NULL for each input's own */

    /* These may be NULL. */
    GCancellable *cancellable; /* it stops before the next file */
    WpBatchNews *tell;         /* after each file */
    void *data;
} WpBatchRequest;

/* Returns the report's text, also where files failed. */
char *wp_batch_process(const WpBatchRequest *request, int *failed, GError **error);
