#include "procedure.h"

#include "batch-dialog.h"
#include "batch.h"
#include "files.h"
#include "plugins/gimp/installed.h"
#include "plugins/gimp/interactive.h"
#include "plugins/gimp2/failure.h"

enum { RUN_MODE, PATTERN, FOLDER, RECIPE, ARGUMENT_COUNT };

void wp_batch_query(void)
{
    static const GimpParamDef arguments[ARGUMENT_COUNT] = {
        {GIMP_PDB_INT32, "run-mode",
         "The run mode; with the other arguments, all act as RUN-NONINTERACTIVE (1)"},
        {GIMP_PDB_STRING, "pattern", "The files, as in a shell: scans/*.{png,tif}"},
        {GIMP_PDB_STRING, "folder", "For the results and the report; made if it is missing"},
        {GIMP_PDB_STRING, "recipe", "As for plug-in-warpaint-run"},
    };
    static const GimpParamDef returns[] = {
        {GIMP_PDB_INT32, "failed", "The number of files that failed"},
        {GIMP_PDB_STRING, "report", "What was done, as JSON"},
    };
    gimp_install_procedure(WP_BATCH_PROCEDURE, N_("Run a Warpaint recipe on many files"),
                           "Goes on past a bad file, never overwrites an input, and "
                           "writes " WP_BATCH_REPORT_NAME " into the folder.",
                           WP_AUTHORS, WP_AUTHORS, WP_YEAR, N_("_Batch…"), NULL, GIMP_PLUGIN,
                           ARGUMENT_COUNT, G_N_ELEMENTS(returns), arguments, returns);
}

static const char *text_of(GimpParam argument)
{
    return argument.data.d_string ? argument.data.d_string : "";
}

/* The process ends soon, so the values are never freed. */
int wp_batch_run(int count, const GimpParam *arguments, GimpParam *out)
{
    g_autoptr(GError) error = NULL;
    int failed = 0;
    char *report = NULL;
    if (count == ARGUMENT_COUNT) {
        WpBatchRequest request = {.pattern = text_of(arguments[PATTERN]),
                                  .folder = text_of(arguments[FOLDER]),
                                  .recipe = text_of(arguments[RECIPE])};
        report = WP_FROM_MODULE("batch", wp_batch_process)(&request, &failed, &error);
        g_autofree char *path = g_build_filename(request.folder, WP_BATCH_REPORT_NAME, NULL);
        if (failed > 0)
            g_message(_("Files that failed: %d. The causes are in %s"), failed, path);
    } else if (count == 1 && arguments->data.d_int32 != GIMP_RUN_NONINTERACTIVE &&
               wp_has_screen()) {
        report = WP_FROM_MODULE(WP_DIALOGS_MODULE, wp_batch_dialog_run)(&failed);
    } else {
        wp_refuse(&error, _("The procedure takes %d arguments, not %d"), ARGUMENT_COUNT, count);
    }

    if (error)
        return wp_give_failure(error, out);
    out[0].data.d_status = report ? GIMP_PDB_SUCCESS : GIMP_PDB_CANCEL;
    out[1] = (GimpParam){GIMP_PDB_INT32, {.d_int32 = failed}};
    out[2] = (GimpParam){GIMP_PDB_STRING, {.d_string = report}};
    return report ? 3 : 1;
}
