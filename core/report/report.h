/* The report of a call. docs/scripting.md describes its fields. */
#pragma once

#include <json-glib/json-glib.h>

#include "core/run/runner.h"

enum { WP_NO_LAYER = -1 };

typedef enum { WP_PHASE_READ, WP_PHASE_COMPUTE, WP_PHASE_WRITE, WP_PHASE_COUNT } WpPhase;

typedef struct WpReport WpReport;

/* Starts the clock. */
WpReport *wp_report_new(void);
void wp_report_free(WpReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpReport, wp_report_free)

/* Books the time since the last call to `phase`. */
void wp_report_lap(WpReport *report, WpPhase phase);

void wp_report_add(WpReport *report, const char *source, int layer, const WpResult *result);

/* For a caller that works on several threads, and writes the results as they come. The last takes
 * NULL for a source that has none. */
void wp_report_book(WpReport *report, WpPhase phase, gint64 microseconds);
void wp_report_note_device(WpReport *report, const WpResult *result);
JsonObject *wp_report_root(const WpReport *report);
JsonObject *wp_report_describe(const char *source, int layer, const WpResult *result);

/* File names, and so messages, can hold any bytes. `text` may be NULL. */
void wp_json_set_text(JsonObject *object, const char *key, const char *text);
char *wp_json_to_text(JsonObject *object, bool pretty);

char *wp_report_to_json(const WpReport *report, bool pretty);

/* The rows of the recipe's last list, each after the name of its source. */
char *wp_report_to_csv(const WpReport *report);

/* Appends the rows of a step's list, and to an empty text the heading first. */
void wp_csv_append(GString *csv, const char *source, const WpStep *step);

/* Says before the work starts whether the recipe's report, if it wants a file, could be saved. */
bool wp_report_check_path(const WpRecipe *recipe, GError **error);

/* Whether the name ends in .csv. Any other report is JSON. `path` may be NULL. */
bool wp_report_is_csv(const char *path);

bool wp_report_save(const WpReport *report, const char *path, GError **error);
