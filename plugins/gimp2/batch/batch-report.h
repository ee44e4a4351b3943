/* The report of a batch. docs/batches.md describes its fields. */
#pragma once

#include "core/report/report.h"

typedef struct {
    const char *path;
    WpReport *report;
    bool names_layers; /* in the rows */
    int failed;
    gint64 saved_at;
} WpBatchReport;

/* Saves it at once as unfinished, so that no earlier report can pass for this one. */
bool wp_batch_report_open(WpBatchReport *batch, const char *pattern, const char *recipe,
                          GError **error);

/* Notes what lies ahead, and saves that. */
bool wp_batch_report_begin(WpBatchReport *batch, const WpRecipe *recipe, guint matched,
                           GError **error);

/* `output`, `json` (the report of the file's call) and `fault` may each be NULL. */
void wp_batch_report_add(WpBatchReport *batch, const char *input, const char *output,
                         const char *json, const GError *fault);

/* Saves it as unfinished, unless that was done a moment ago. */
bool wp_batch_report_checkpoint(WpBatchReport *batch, GError **error);

/* Gives it its last status. `fault` is what stopped the batch, or NULL. */
void wp_batch_report_conclude(WpBatchReport *batch, const GError *fault);

bool wp_batch_report_save(WpBatchReport *batch, GError **error);
