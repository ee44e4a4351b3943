#include "call.h"

#include "fetch.h"
#include "formats.h"
#include "resources.h"
#include "stream-job.h"

/* Enough to fill a GPU, while memory does not grow with the number of layers. */
enum { GROUP_BYTES = 128 << 20 };

typedef struct {
    WpDevices *devices;
    const WpRecipe *recipe;
    WpReport *report;
    GArray *outputs;
    double first_number;
    GArray *first_list;
    char *fault; /* on the GPU, from which the call has recovered */
} Call;

static bool stage_group(Call *call, WpSource *sources, int count, WpProgress share, GError **error)
{
    guint first = call->outputs->len;
    WpStreamJob job = {call->devices, call->recipe, call->report, sources, count, share};
    g_autoptr(GPtrArray) results = wp_stream_job_run(job, call->outputs, error);
    for (guint i = 0; results && i < results->len; i++) {
        const WpResult *result = results->pdata[i];
        const WpOutput *output = &g_array_index(call->outputs, WpOutput, first + i);
        if (wp_result_list(result) && !call->first_list)
            call->first_list = g_array_ref(wp_result_list(result));
        if (first + i == 0)
            call->first_number = result->findings->numbers[0];
        if (result->is_recovery && !call->fault)
            call->fault = g_strdup(result->notice);
        wp_report_add(call->report,
                      wp_report_describe(call->report, output->source->name,
                                         gimp_item_get_id(wp_output_layer(output)), result));
    }
    return results != NULL;
}

static double source_bytes(const WpSource *source)
{
    WpFormat format = wp_layer_format(source->image);
    format.has_alpha = source->drawable == WP_NONE || gimp_drawable_has_alpha(source->drawable);
    return (double)source->area.width * source->area.height * (double)wp_format_bytes(format);
}

static bool stage_all(Call *call, WpSource *sources, int count, GError **error)
{
    g_autofree double *bytes_before = g_new0(double, count + 1);
    for (int i = 0; i < count; i++)
        bytes_before[i + 1] = bytes_before[i] + source_bytes(&sources[i]);

    for (int first = 0, end = 1; first < count; first = end++) {
        while (end < count && bytes_before[end + 1] - bytes_before[first] <= GROUP_BYTES)
            end++;
        WpProgress share = {bytes_before[first] / bytes_before[count],
                            bytes_before[end] / bytes_before[count]};
        if (!stage_group(call, &sources[first], end - first, share, error))
            return false;
        for (int i = first; i < end; i++)
            wp_source_drop_pixels(&sources[i]);
    }
    if (call->outputs->len > 0)
        return true;

    if (count == 1)
        wp_source_refuse_selection(sources, error);
    else
        wp_refuse(error, _("The selection does not touch any visible layer"));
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

bool wp_call(WpDevices *devices, WpSubject subject, WpRecipe *recipe, bool is_watched,
             WpAnswer *answer, GError **error)
{
    g_autoptr(WpReport) report = wp_report_new(recipe);
    if (!wp_report_check_path(recipe, error))
        return false;
    WpFrontEnd front_end = wp_gimp_front_end(&subject.image);
    g_autoptr(GArray) sources = wp_sources_find(subject, recipe, error);
    if (!sources || !wp_recipe_prepare(recipe, &front_end, error) ||
        !fits_all(recipe, sources, error))
        return false;

    /* Cancel ends this process, which is harmless until the commit. */
    gimp_progress_init(recipe->steps->len == 1 ? _(wp_recipe_step(recipe, 0)->op->label)
                                               : "Warpaint");
    g_autoptr(GArray) outputs = g_array_new(FALSE, FALSE, sizeof(WpOutput));
    g_array_set_clear_func(outputs, wp_output_clear);
    Call call = {devices, recipe, report, .outputs = outputs};
    bool staged = stage_all(&call, (WpSource *)sources->data, (int)sources->len, error);
    g_autoptr(GArray) list = call.first_list;
    g_autofree char *fault = call.fault;
    wp_progress_show((WpProgress){0, 1}, 1);
    const char *report_path = recipe->job.values[WP_JOB_REPORT].text;
    if (!staged || (report_path && !wp_report_save(report, report_path, error)) ||
        !wp_outputs_commit(outputs, recipe, error)) {
        for (guint i = 0; i < outputs->len; i++)
            wp_output_discard(&g_array_index(outputs, WpOutput, i));
        return false;
    }

    if (is_watched)
        wp_outputs_show(outputs);
    if (is_watched && fault)
        g_message(_("%s. The CPU has done the job instead."), fault);
    *answer = (WpAnswer){wp_output_layer(&g_array_index(outputs, WpOutput, 0)), call.first_number,
                         g_steal_pointer(&list), wp_report_to_json(report)};
    return true;
}
