/* The command's report goes out as the files finish, so it takes no memory by their number. */
#pragma once

#include "file-job.h"

typedef struct {
    WpReport *report;   /* NULL where the recipe names none */
    WpAtomicFile *file; /* NULL for the standard output, whose faults main() reports */
} WpReportStream;

bool wp_report_stream_open(WpReportStream *stream, const WpBatchContext *context, GError **error);
void wp_report_stream_add(WpReportStream *stream, const WpOutcome *outcome);
bool wp_report_stream_finish(WpReportStream *stream, GError **error);

void wp_report_stream_clear(WpReportStream *stream);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WpReportStream, wp_report_stream_clear)
