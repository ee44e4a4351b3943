/* Sources that are in memory together, from GIMP and back. This thread reads and writes, since no
 * other may talk to GIMP, while a second one uploads, computes and downloads. */
#pragma once

#include "core/report/report.h"
#include "outputs.h"

typedef struct {
    WpDevices *devices;
    const WpRecipe *recipe;
    WpReport *report; /* it gets the times */
    WpSource *sources;
    int count;
    WpProgress progress; /* their share of the call */
} WpStreamJob;

/* Appends a staged WpOutput to `outputs` for each source that the selection touches, also after an
 * error, and returns a WpResult for each of those. */
GPtrArray *wp_stream_job_run(WpStreamJob job, GArray *outputs, GError **error);
