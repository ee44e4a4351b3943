#include "batch.h"

#include "batch-image.h"
#include "batch-report.h"
#include "core/files/atomic-file.h"
#include "files.h"
#include "plugins/gimp/resources.h"
#include "save.h"

typedef struct {
    const WpBatchRequest *request;
    const WpRecipe *recipe;
    const char *folder;
    WpOverwriteGuard *guard;
    WpBatchReport *report;
} Batch;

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

static void process_file(const Batch *batch, guint index, const char *input)
{
    g_autoptr(GError) error = NULL;
    g_auto(WpBatchImage) work = WP_NO_BATCH_IMAGE;
    g_autofree char *output = NULL;
    if (wp_batch_image_load(&work, input, &error) &&
        wp_batch_image_filter(&work, batch->recipe, &error) &&
        wp_recipe_target(batch->recipe) != WP_TARGET_NONE)
        output = wp_batch_save(&work, batch->recipe, input,
                               (WpBatchTarget){batch->folder, batch->request->suffix, batch->guard},
                               &error);
    wp_batch_report_add(batch->report, input, output, work.report, error);
    if (batch->request->tell)
        batch->request->tell(index, output, error, batch->request->data);
}

static bool process_all(const WpBatchRequest *request, const char *folder, WpBatchReport *report,
                        GError **error)
{
    g_autoptr(WpRecipe) recipe = wp_recipe_parse(request->recipe, error);
    if (!recipe)
        return false;
    g_autoptr(GPtrArray) inputs =
        request->inputs ? g_ptr_array_ref(request->inputs) : wp_batch_find_inputs(request->pattern);
    g_autoptr(WpOverwriteGuard) guard = wp_overwrite_guard_new(inputs);
    Batch batch = {request, recipe, folder, guard, report};
    if (!clear_own_report(&batch, error) || !check_recipe(recipe, error) ||
        !check_inputs(&batch, request->pattern, inputs, error) ||
        !wp_batch_report_begin(report, recipe, inputs->len, error))
        return false;

    /* Cancel ends the process that started the bar, and that must be this one. */
    gimp_progress_init("Warpaint");
    for (guint i = 0; i < inputs->len; i++) {
        if (g_cancellable_is_cancelled(request->cancellable))
            return true; /* and the report stays unfinished */
        process_file(&batch, i, inputs->pdata[i]);
        if (!wp_batch_report_checkpoint(report, error))
            return false;
    }
    wp_batch_report_conclude(report, NULL);
    const char *own_report = recipe->job.values[WP_JOB_REPORT].text;
    return !own_report || (wp_overwrite_guard_allows(guard, own_report, error) &&
                           wp_report_save(report->report, own_report, error));
}

char *wp_batch_process(const WpBatchRequest *request, int *failed, GError **error)
{
    g_autofree char *folder = wp_batch_make_folder(request->folder, error);
    if (!folder)
        return NULL;
    g_autofree char *path = g_build_filename(folder, WP_BATCH_REPORT_NAME, NULL);
    g_autoptr(WpReport) files = wp_report_new_bare("files", "\n");
    WpBatchReport report = {path, .report = files};
    if (!wp_batch_report_open(&report, request->pattern, request->recipe, error))
        return NULL;

    GError *fault = NULL;
    if (!process_all(request, folder, &report, &fault)) {
        wp_batch_report_conclude(&report, fault);
        wp_batch_report_save(&report, NULL);
        g_propagate_error(error, fault);
        return NULL;
    }
    *failed = report.failed;
    return wp_batch_report_save(&report, error) ? wp_report_to_json(files) : NULL;
}
