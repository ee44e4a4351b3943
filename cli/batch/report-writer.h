/* The command's report. It is written as the files finish, so it takes no memory by their number.
 */
#pragma once

#include "file-job.h"

typedef struct WpReportWriter WpReportWriter;

/* It writes nothing where the recipe names no report. */
WpReportWriter *wp_report_writer_new(const WpRecipe *recipe, GError **error);
void wp_report_writer_free(WpReportWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpReportWriter, wp_report_writer_free)

void wp_report_writer_add(WpReportWriter *writer, const WpOutcome *outcome);
bool wp_report_writer_finish(WpReportWriter *writer, GError **error);
