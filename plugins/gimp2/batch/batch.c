#include "batch.h"

#include "batch-image.h"
#include "batch-report.h"
#include "core/files/atomic-file.h"
#include "files.h"
#include "plugins/gimp/resources.h"
#include "plugins/gimp2/failure.h"
#include "save.h"

enum { RUN_MODE, PATTERN, FOLDER, RECIPE, ARGUMENT_COUNT };

typedef struct {
    const WpRecipe *recipe;
    const char *folder;
    WpOverwriteGuard *guard;
    WpBatchReport *report;
} Batch;

void wp_batch_query(void)
{
    static const GimpParamDef arguments[ARGUMENT_COUNT] = {
        {GIMP_PDB_INT32, "run-mode", "The run mode; all act as RUN-NONINTERACTIVE (1)"},
        {GIMP_PDB_STRING, "pattern", "The files, as in a shell: scans/*.{png,tif}"},
        {GIMP_PDB_STRING, "folder", "For the results and the report; made if it is missing"},
        {GIMP_PDB_STRING, "recipe", "As for plug-in-warpaint-run"},
    };
    static const GimpParamDef returns[] = {
        {GIMP_PDB_INT32, "failed", "The number of files that failed"},
        {GIMP_PDB_STRING, "report", "What was done, as JSON"},
    };
    gimp_install_procedure(WP_BATCH_PROCEDURE, "Run a Warpaint recipe on many files",
                           "Goes on past a bad file, never overwrites an input, and "
                           "writes " WP_BATCH_REPORT_NAME " into the folder.",
                           WP_AUTHORS, WP_AUTHORS, WP_YEAR, NULL, NULL, GIMP_PLUGIN, ARGUMENT_COUNT,
                           G_N_ELEMENTS(returns), arguments, returns);
}

/* Each file has its own layers, so kernel=layer:NAME can only be judged file by file. */
static WpImage *assume_kernel(G_GNUC_UNUSED const char *name, G_GNUC_UNUSED void *data,
                              GError **error)
{
    guint8 white = 255;
    WpImage pixel = {&white, 1, 1, {WP_U8, WP_PERCEPTUAL, 1, false}};
    return wp_image_crop(&pixel, (WpRect){0, 0, 1, 1}, error);
}

static WpLayer *assume_layer(const char *name, void *data, GError **error)
{
    return wp_layer_new(assume_kernel(name, data, error), (WpPoint){0, 0});
}

static bool check_recipe(const WpRecipe *recipe, GError **error)
{
    if (wp_recipe_makes_picture(recipe) &&
        wp_options_int(&recipe->job, WP_JOB_SOURCE) == WP_SOURCE_LAYERS)
        return wp_refuse(
            error,
            _("A batch saves one image a file, so show=accumulator cannot take source=layers"));
    WpFrontEnd front_end = wp_gimp_front_end(NULL);
    front_end.find_kernel = assume_kernel;
    front_end.find_layer = assume_layer;
    g_autoptr(WpRecipe) copy = wp_recipe_copy(recipe);
    return wp_recipe_prepare(copy, &front_end, error);
}

/* The recipe's own report comes last, and until then an old one must not pass for it. That is
 * emptied, so that the new one can inherit from it. */
static bool clear_own_report(const Batch *batch, GError **error)
{
    const char *path = batch->recipe->job.values[WP_JOB_REPORT].text;
    if (!path)
        return true;
    if (!wp_report_check_path(batch->recipe, error) ||
        !wp_overwrite_guard_allows(batch->guard, path, error))
        return false;
    return !g_file_test(path, G_FILE_TEST_EXISTS) || wp_atomic_file_save(path, "", 0, error);
}

static bool check_inputs(const Batch *batch, const char *pattern, GPtrArray *inputs, GError **error)
{
    if (inputs->len == 0) {
        g_autofree char *here = g_get_current_dir(), *shown = g_filename_display_name(here);
        return wp_refuse(error, _("No file matches \"%s\" (the working folder is %s)"), pattern,
                         shown);
    }
    return wp_recipe_target(batch->recipe) == WP_TARGET_NONE ||
           wp_batch_check_folder(batch->folder, inputs, error);
}

static void process_file(const Batch *batch, const char *input)
{
    g_autoptr(GError) error = NULL;
    g_auto(WpBatchImage) work = WP_NO_BATCH_IMAGE;
    g_autofree char *output = NULL;
    if (wp_batch_image_load(&work, input, &error) &&
        wp_batch_image_filter(&work, batch->recipe, &error) &&
        wp_recipe_target(batch->recipe) != WP_TARGET_NONE)
        output = wp_batch_save(&work, batch->recipe, input, batch->folder, batch->guard, &error);
    wp_batch_report_add(batch->report, input, output, work.report, error);
}

static bool process_all(const char *pattern, const char *folder, const char *recipe_text,
                        WpBatchReport *report, GError **error)
{
    g_autoptr(WpRecipe) recipe = wp_recipe_parse(recipe_text, error);
    if (!recipe)
        return false;
    g_autoptr(GPtrArray) inputs = wp_batch_find_inputs(pattern);
    g_autoptr(WpOverwriteGuard) guard = wp_overwrite_guard_new(inputs);
    Batch batch = {recipe, folder, guard, report};
    if (!clear_own_report(&batch, error) || !check_recipe(recipe, error) ||
        !check_inputs(&batch, pattern, inputs, error) ||
        !wp_batch_report_begin(report, recipe, inputs->len, error))
        return false;

    /* Cancel ends the process that started the bar, and that must be this one. */
    gimp_progress_init("Warpaint");
    for (guint i = 0; i < inputs->len; i++) {
        process_file(&batch, inputs->pdata[i]);
        if (!wp_batch_report_checkpoint(report, error))
            return false;
    }
    wp_batch_report_conclude(report, NULL);
    const char *own_report = recipe->job.values[WP_JOB_REPORT].text;
    return !own_report || (wp_overwrite_guard_allows(guard, own_report, error) &&
                           wp_report_save(report->report, own_report, error));
}

/* Returns the report's text. */
static char *run_batch(const char *pattern, const char *folder_text, const char *recipe,
                       int *failed, GError **error)
{
    g_autofree char *folder = wp_batch_make_folder(folder_text, error);
    if (!folder)
        return NULL;
    g_autofree char *path = g_build_filename(folder, WP_BATCH_REPORT_NAME, NULL);
    g_autoptr(WpReport) files = wp_report_new_bare("files", "\n");
    WpBatchReport report = {path, .report = files};
    if (!wp_batch_report_open(&report, pattern, recipe, error))
        return NULL;

    GError *fault = NULL;
    if (!process_all(pattern, folder, recipe, &report, &fault)) {
        wp_batch_report_conclude(&report, fault);
        wp_batch_report_save(&report, NULL);
        g_propagate_error(error, fault);
        return NULL;
    }
    *failed = report.failed;
    if (*failed > 0)
        g_message(_("Files that failed: %d. The causes are in %s"), *failed, path);
    return wp_batch_report_save(&report, error) ? wp_report_to_json(files) : NULL;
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
    if (count == ARGUMENT_COUNT)
        report = run_batch(text_of(arguments[PATTERN]), text_of(arguments[FOLDER]),
                           text_of(arguments[RECIPE]), &failed, &error);
    else
        wp_refuse(&error, _("The procedure takes %d arguments, not %d"), ARGUMENT_COUNT, count);

    if (!report)
        return wp_give_failure(error, out);
    out[0] = (GimpParam){GIMP_PDB_STATUS, {.d_status = GIMP_PDB_SUCCESS}};
    out[1] = (GimpParam){GIMP_PDB_INT32, {.d_int32 = failed}};
    out[2] = (GimpParam){GIMP_PDB_STRING, {.d_string = report}};
    return 3;
}
