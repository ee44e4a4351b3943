/* The report of a batch. docs/batches.md describes its fields. */
#pragma once

#include "core/recipe/recipe.h"

typedef struct WpBatchReport WpBatchReport;

/* Saves it at once as unfinished, so that no earlier report can pass for this one. */
WpBatchReport *wp_batch_report_new(const char *path, const char *pattern, const char *recipe,
                                   GError **error);
void wp_batch_report_free(WpBatchReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpBatchReport, wp_batch_report_free)

/* Notes what lies ahead, and saves that. */
bool wp_batch_report_begin(WpBatchReport *report, const WpRecipe *recipe, guint matched,
                           GError **error);

/* `output`, `json` (the report of the file's call) and `fault` may each be NULL. */
void wp_batch_report_add(WpBatchReport *report, const char *input, const char *output,
                         const char *json, const GError *fault);

int wp_batch_report_count_failed(const WpBatchReport *report);

/* Saves it as unfinished, unless that was done a moment ago. */
bool wp_batch_report_checkpoint(WpBatchReport *report, GError **error);

/* For the recipe's `report`: the lists of all files as CSV, or else the finished report. */
bool wp_batch_report_export(const WpBatchReport *report, const char *path, GError **error);

/* Saves it for the last time, and returns its text. `fault` is what stopped the batch, or NULL. */
char *wp_batch_report_end(WpBatchReport *report, const GError *fault, GError **error);
