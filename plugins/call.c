#include "call.h"

#include "outputs.h"
#include "report.h"

/* Where reading and computing end on a source's stretch of the progress bar. */
#define READ_END 0.3
#define COMPUTE_END 0.55

typedef struct {
    WpEngine *engine;
    const WpRecipe *recipe;
    WpReport *report;
    GArray *outputs;
} Call;

static void show_progress(double fraction, void *progress)
{
    wp_progress_show(*(WpProgress *)progress, fraction);
}

static bool stage_source(Call *call, WpSource *source, WpProgress progress, GError **error)
{
    if (!wp_source_read(source, wp_progress_part(progress, 0, READ_END), error))
        return false;
    wp_report_lap(call->report, WP_PHASE_READ);
    if (!source->pixels)
        return true;

    WpInput input = wp_source_to_input(source, &call->recipe->job);
    WpProgress computing = wp_progress_part(progress, READ_END, COMPUTE_END);
    WpMonitor monitor = {.progress = show_progress, .data = &computing};
    g_autoptr(WpResult) result = wp_run(call->engine, call->recipe, &input, &monitor, error);
    if (!result)
        return false;
    wp_report_lap(call->report, WP_PHASE_COMPUTE);

    WpOutput output;
    bool staged =
        wp_output_stage(&output, source, result, wp_progress_part(progress, COMPUTE_END, 1), error);
    g_array_append_val(call->outputs, output);
    wp_report_add(call->report, source->name, output.layer, result);
    wp_report_lap(call->report, WP_PHASE_WRITE);
    return staged;
}

static bool stage_all(Call *call, GArray *sources, GError **error)
{
    for (guint i = 0; i < sources->len; i++) {
        WpSource *source = &g_array_index(sources, WpSource, i);
        WpProgress progress = {(double)i / sources->len, (i + 1.0) / sources->len};
        if (!stage_source(call, source, progress, error))
            return false;
        wp_source_drop_pixels(source);
    }
    if (call->outputs->len > 0)
        return true;

    if (sources->len == 1)
        g_set_error(error, WP_ERROR, WP_ERROR_INPUT, _("The selection does not touch \"%s\""),
                    g_array_index(sources, WpSource, 0).name);
    else
        g_set_error_literal(error, WP_ERROR, WP_ERROR_INPUT,
                            _("The selection does not touch any visible layer"));
    return false;
}

char *wp_call(WpEngine *engine, gint32 image, gint32 drawable, const WpRecipe *recipe,
              gint32 *layer, GError **error)
{
    g_autoptr(WpReport) report = wp_report_new();
    const char *report_path = recipe->job.values[WP_JOB_REPORT].text;
    if (report_path && !wp_report_check_path(report_path, error))
        return NULL;
    g_autoptr(GArray) sources = wp_sources_find(image, drawable, &recipe->job, error);
    if (!sources)
        return NULL;

    /* Cancel ends this process, which is harmless until the commit. */
    gimp_progress_init(recipe->steps->len == 1 ? _(wp_recipe_step(recipe, 0)->op->label)
                                               : "Warpaint");
    g_autoptr(GArray) outputs = g_array_new(FALSE, FALSE, sizeof(WpOutput));
    Call call = {engine, recipe, report, outputs};
    if (!stage_all(&call, sources, error) ||
        (report_path && !wp_report_save(report, report_path, error)) ||
        !wp_outputs_commit(outputs, &recipe->job, error)) {
        wp_outputs_discard(outputs);
        return NULL;
    }

    *layer = g_array_index(outputs, WpOutput, 0).layer;
    return wp_report_to_json(report);
}
