/* A report of one result or of many: a summary, and an entry for each. docs/scripting.md and
 * docs/batches.md describe the fields. */
#pragma once

#include <json-glib/json-glib.h>

#include "core/run/runner.h"

enum { WP_NO_LAYER = -1 };

typedef enum { WP_PHASE_READ, WP_PHASE_COMPUTE, WP_PHASE_WRITE, WP_PHASE_COUNT } WpPhase;

/* The form of a CSV file. */
typedef struct {
    const WpOp *op; /* whose list, or else whose numbers, it holds */
    bool has_files; /* with the op's file_columns */
    bool has_pages; /* with a last column for the page */
} WpTable;

/* The entries are kept as text, which is far smaller than a tree of a million stars. */
typedef struct {
    JsonObject *summary;
    const char *key;      /* of the entries */
    const char *line_end; /* around them; a batch gives each a line, for grep's sake */
    GString *entries;
    guint count;
    WpTable table; /* has no op unless a CSV file is wanted; then `rows` has that */
    GString *rows;
    gint64 last_lap, microseconds[WP_PHASE_COUNT];
} WpReport;

/* With only a version in its summary. */
WpReport *wp_report_new_bare(const char *key, const char *line_end);

/* With the summary of runs. It starts the clock. */
WpReport *wp_report_new(const WpRecipe *recipe);

void wp_report_free(WpReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpReport, wp_report_free)

/* Makes it keep rows, where the recipe's `report` is a CSV file. */
void wp_report_choose_form(WpReport *report, const WpRecipe *recipe);

/* The first books the time since the last call. */
void wp_report_lap(WpReport *report, WpPhase phase);
void wp_report_book(WpReport *report, WpPhase phase, gint64 microseconds);

/* Both take a result, which may be NULL, into the summary and the rows. One returns its entry. */
void wp_report_note(WpReport *report, const char *source, int page, const WpResult *result);
JsonObject *wp_report_describe(WpReport *report, const char *source, int layer,
                               const WpResult *result);

/* It takes over `entry`. */
void wp_report_add(WpReport *report, JsonObject *entry);

char *wp_report_to_json(const WpReport *report);

/* Gives up what has been added since, as the next piece of a file whose summary comes last. */
char *wp_report_drain(WpReport *report, bool is_end);

/* File names, and so messages, can hold any bytes. `text` may be NULL. */
void wp_json_set_text(JsonObject *object, const char *key, const char *text);
char *wp_json_to_text(JsonObject *object);

/* Each row starts with the name of its source. NaN leaves a cell empty, and so does a page of 0.
 * `found` is NULL for a source that has failed. */
GString *wp_csv_new(WpTable table);
void wp_csv_append(GString *csv, WpTable table, const char *source, int page,
                   const WpFindings *found);

/* Says before the work starts whether the recipe's report, if it wants a file, could be saved. */
bool wp_report_check_path(const WpRecipe *recipe, GError **error);

/* Whether the name ends in .csv. Any other report is JSON. `path` may be NULL. */
bool wp_report_is_csv(const char *path);

bool wp_report_save(const WpReport *report, const char *path, GError **error);
