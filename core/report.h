/* The report of a call. docs/scripting.md describes its fields. */
#pragma once

#include "runner.h"

typedef enum { WP_PHASE_READ, WP_PHASE_COMPUTE, WP_PHASE_WRITE, WP_PHASE_COUNT } WpPhase;

typedef struct WpReport WpReport;

/* Starts the clock. */
WpReport *wp_report_new(void);
void wp_report_free(WpReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpReport, wp_report_free)

/* Books the time since the last call to `phase`. */
void wp_report_lap(WpReport *report, WpPhase phase);

/* `layer` is -1 where none was made. */
void wp_report_add(WpReport *report, const char *source, int layer, const WpResult *result);

char *wp_report_to_json(const WpReport *report, bool pretty);

/* The rows of the recipe's last list, each after the name of its source. */
char *wp_report_to_csv(const WpReport *report);

/* Appends the rows of a step's list, and to an empty text the heading first. */
void wp_csv_append(GString *csv, const char *source, const WpStep *step);

/* Says before the work starts whether the recipe's report, if it wants a file, could be saved. */
bool wp_report_check_path(const WpRecipe *recipe, GError **error);

/* As CSV where the name ends in .csv, and else as JSON. */
bool wp_report_save(const WpReport *report, const char *path, GError **error);
