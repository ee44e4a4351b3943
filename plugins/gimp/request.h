/* What a procedure does once its arguments are read. */
#pragma once

#include "call.h"

#define WP_AUTHORS "The Warpaint contributors"
#define WP_YEAR "2026"
#define WP_INFO_HELP "Gives the version, the GPUs, their driver and cuFFT, or why no GPU is in use."

/* Script-Fu runs out of memory near 50,000. The report has the whole list. */
enum { WP_MAX_LIST_VALUES = 40000 };

typedef struct {
    const WpOp *op; /* NULL for `run` */
    GimpRunMode mode;
    WpSubject subject;
    const WpRecipe
        *given; /* a script's own, which counts in every mode; NULL for the last values */
} WpRequest;

/* Returns false without an error after Cancel. The answer's list is cut to what a script can take.
 */
bool wp_serve(WpRequest request, WpAnswer *answer, GError **error);

char *wp_serve_info(GimpRunMode mode);

/* For a procedure's help: a line for each option of the step, or of all steps, and of the job. */
char *wp_describe_options(const WpOp *op);

static inline GimpPDBStatusType wp_status_of(const GError *error)
{
    return !error                                             ? GIMP_PDB_CANCEL
           : g_error_matches(error, WP_ERROR, WP_ERROR_INPUT) ? GIMP_PDB_CALLING_ERROR
                                                              : GIMP_PDB_EXECUTION_ERROR;
}

/* The names of the values that the procedure gives of each row of its list. */
char *wp_describe_values(const WpOp *op);
