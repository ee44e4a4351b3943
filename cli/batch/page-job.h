/* One page of a file, from its pixels to their place in the result. */
#pragma once

#include "file-job.h"

/* What goes on from page to page. */
typedef struct {
    const WpBatchContext *context;
    WpItem *item;
    WpOutcome *outcome;
    bool is_alone; /* it takes the whole budget of memory */
    WpBook book;
    int pages;          /* to do; 1 until the first has been opened */
    WpAtomicFile *file; /* NULL until a page is written */
    bool is_intact;     /* a copy of the input would hold what the pages so far came to */
    char *loss;         /* the first thing of the input's that the result lacks, or NULL */
} WpFileWork;

/* It adds the next page to the outcome. The last is not written if the work is still intact. */
bool wp_page_job_run(WpFileWork *work, GError **error);
