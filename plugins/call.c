#include "call.h"

#include "outputs.h"
#include "report.h"
#include "resources.h"
#include "tiles.h"

/* Where reading and computing end on a batch's stretch of the progress bar. */
#define READ_END 0.3
#define COMPUTE_END 0.55

/* Enough to fill a GPU, while memory does not grow with the number of layers. */
enum { BATCH_BYTES = 128 << 20 };

typedef struct {
    WpEngine *engine;
    const WpRecipe *recipe;
    WpReport *report;
    GArray *outputs;
    double first_number;
    GArray *first_list;
} Call;

/* Sources that are in memory together. */
typedef struct {
    WpSource *sources;
    int count;
    WpProgress progress; /* their share of the call */
} Batch;

static void show_progress(double fraction, void *progress)
{
    wp_progress_show(*(WpProgress *)progress, fraction);
}

static WpProgress turn_of(Batch batch, int index, double from, double to)
{
    return wp_progress_part(wp_progress_part(batch.progress, from, to), (double)index / batch.count,
                            (index + 1.0) / batch.count);
}

static bool stage_result(Call *call, WpSource *source, WpResult *result, WpProgress progress,
                         GError **error)
{
    const WpStep *listing = wp_recipe_listing_step(result->recipe);
    if (listing && !call->first_list)
        call->first_list = g_array_ref(listing->list);
    if (call->outputs->len == 0)
        call->first_number = wp_recipe_step(result->recipe, 0)->numbers[0];
    WpOutput output;
    bool staged = wp_output_stage(&output, source, result, progress, error);
    g_array_append_val(call->outputs, output);
    wp_report_add(call->report, source->name, output.layer, result);
    return staged;
}

static bool stage_batch(Call *call, Batch batch, GError **error)
{
    g_autofree WpInput *inputs = g_new(WpInput, batch.count);
    int count = 0;
    for (int i = 0; i < batch.count; i++) {
        if (!wp_source_read(&batch.sources[i], call->recipe, turn_of(batch, i, 0, READ_END), error))
            return false;
        if (batch.sources[i].pixels)
            inputs[count++] = wp_source_to_input(&batch.sources[i], &call->recipe->job);
    }
    wp_report_lap(call->report, WP_PHASE_READ);
    if (count == 0)
        return true;

    WpProgress computing = wp_progress_part(batch.progress, READ_END, COMPUTE_END);
    WpMonitor monitor = {.progress = show_progress, .data = &computing};
    WpBatch work = {inputs, count, batch.progress.to - batch.progress.from};
    g_autoptr(GPtrArray) results = wp_run_batch(call->engine, call->recipe, work, &monitor, error);
    if (!results)
        return false;
    wp_report_lap(call->report, WP_PHASE_COMPUTE);

    for (int i = 0, next = 0; i < batch.count; i++)
        if (batch.sources[i].pixels &&
            !stage_result(call, &batch.sources[i], results->pdata[next++],
                          turn_of(batch, i, COMPUTE_END, 1), error))
            return false;
    wp_report_lap(call->report, WP_PHASE_WRITE);
    return true;
}

static double source_bytes(const WpSource *source)
{
    WpFormat format = wp_tiles_layer_format(source->image);
    format.has_alpha = source->drawable < 0 || gimp_drawable_has_alpha(source->drawable);
    return (double)source->area.width * source->area.height * (double)wp_format_bytes(format);
}

static bool stage_all(Call *call, WpSource *sources, int count, GError **error)
{
    g_autofree double *bytes_before = g_new0(double, count + 1);
    for (int i = 0; i < count; i++)
        bytes_before[i + 1] = bytes_before[i] + source_bytes(&sources[i]);

    for (int first = 0, end = 1; first < count; first = end++) {
        while (end < count && bytes_before[end + 1] - bytes_before[first] <= BATCH_BYTES)
            end++;
        WpProgress share = {bytes_before[first] / bytes_before[count],
                            bytes_before[end] / bytes_before[count]};
        if (!stage_batch(call, (Batch){&sources[first], end - first, share}, error))
            return false;
        for (int i = first; i < end; i++)
            wp_source_drop_pixels(&sources[i]);
    }
    if (call->outputs->len > 0)
        return true;

    if (count == 1)
        wp_source_refuse_selection(sources, error);
    else
        g_set_error_literal(error, WP_ERROR, WP_ERROR_INPUT,
                            _("The selection does not touch any visible layer"));
    return false;
}

static bool fits_all(const WpRecipe *recipe, GArray *sources, GError **error)
{
    for (guint i = 0; i < sources->len; i++) {
        const WpSource *source = &g_array_index(sources, WpSource, i);
        if (!wp_recipe_fits(recipe, (WpRect){0, 0, source->area.width, source->area.height},
                            error)) {
            g_prefix_error(error, "\"%s\": ", source->name);
            return false;
        }
    }
    return true;
}

bool wp_call(WpEngine *engine, gint32 image, gint32 drawable, WpRecipe *recipe, bool is_watched,
             WpAnswer *answer, GError **error)
{
    g_autoptr(WpReport) report = wp_report_new();
    if (!wp_report_check_path(recipe, error))
        return false;
    WpFrontEnd front_end = wp_gimp_front_end(&image);
    g_autoptr(GArray) sources = wp_sources_find(image, drawable, recipe, error);
    if (!sources || !wp_recipe_prepare(recipe, &front_end, error) ||
        !fits_all(recipe, sources, error))
        return false;

    /* Cancel ends this process, which is harmless until the commit. */
    gimp_progress_init(recipe->steps->len == 1 ? _(wp_recipe_step(recipe, 0)->op->label)
                                               : "Warpaint");
    g_autoptr(GArray) outputs = g_array_new(FALSE, FALSE, sizeof(WpOutput));
    g_array_set_clear_func(outputs, wp_output_clear);
    Call call = {engine, recipe, report, outputs, 0, NULL};
    bool staged = stage_all(&call, (WpSource *)sources->data, (int)sources->len, error);
    g_autoptr(GArray) list = call.first_list;
    const char *report_path = recipe->job.values[WP_JOB_REPORT].text;
    if (!staged || (report_path && !wp_report_save(report, report_path, error)) ||
        !wp_outputs_commit(outputs, recipe, error)) {
        wp_outputs_discard(outputs);
        return false;
    }

    if (is_watched)
        wp_outputs_show(outputs);
    *answer = (WpAnswer){g_array_index(outputs, WpOutput, 0).layer, call.first_number,
                         g_steal_pointer(&list), wp_report_to_json(report, false)};
    return true;
}
