#include "page-job.h"

#include "cli/request.h"
#include "core/backend/cpu/convert.h"
#include "core/backend/cpu/cpu.h"
#include "core/backend/primitives/sample-pixels.h"
#include "core/run/step-layer.h"
#include "star-list.h"

/* From this share of the picture, the user hears that it is clipped. */
#define NOTABLE_CLIPPING 0.4

typedef struct {
    const WpBatchContext *context;
    const WpRecipe *recipe;
    WpFileWork *work;
    WpPage page;
    WpImageFile *image_file;
    WpImage shape; /* of the source, as the recipe gets it */
    WpInput input;
    WpPlan *plan;
    WpSaving saving; /* for a result of the source's size */
    WpImage *source;
    double reserved;
    double outside; /* the share of the source beyond black and white, if the file cannot be */
    gint64 last_lap;
} Task;

static void task_clear(Task *task)
{
    WpBufferPool *buffers = task->context->buffers;
    g_clear_pointer(&task->image_file, wp_image_file_free);
    wp_buffer_pool_put_back(buffers, task->source);
    wp_buffer_pool_put_back(buffers, task->input.sink.image);
    g_free(task->plan);
    wp_result_free(task->page.result);
    g_free(task->page.warning);
    wp_buffer_pool_release(buffers, task->reserved);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Task, task_clear)

static void lap(Task *task, WpPhase phase)
{
    gint64 now = g_get_monotonic_time();
    task->work->outcome->microseconds[phase] += now - task->last_lap;
    task->last_lap = now;
}

/* Takes over `warning`, which may be NULL. */
static void add_warning(WpPage *page, char *warning)
{
    if (!warning)
        return;
    g_autofree char *earlier = page->warning, *latest = warning;
    page->warning = earlier ? g_strjoin(". ", earlier, latest, NULL) : g_steal_pointer(&latest);
}

static unsigned changes_by(const WpPlan *plan)
{
    unsigned changes = plan->makes_selection ? WP_REPLACED : 0;
    for (const WpStepPlan *planned = plan->steps; planned < plan->steps + plan->count; planned++)
        if (planned->step->op->role == WP_ROLE_FILTERS && planned->reach.x + planned->reach.y > 0)
            changes |= WP_MIXED;
    return changes;
}

static bool stays_bilevel(const Task *task)
{
    const WpPlan *plan = task->plan;
    return task->image_file->is_bilevel &&
           task->image_file->options.precision == WP_KEEP_PRECISION && plan->count == 1 &&
           plan->steps->step->op->keeps_bilevel && wp_format_channels(plan->result.format) == 1 &&
           task->work->item->format->holds_bits;
}

static bool open_page(Task *task, GError **error)
{
    WpFileWork *work = task->work;
    WpFileOptions options = task->context->arguments->file;
    if (task->context->arguments->takes_all_pages) {
        options.page = (int)work->outcome->pages->len + 1;
        options.book = &work->book;
    }
    task->image_file = wp_image_file_open(work->item->input, options, error);
    if (task->image_file)
        work->pages = wp_image_file_count_results(task->image_file);
    return task->image_file != NULL;
}

/* All that the header decides, so that what cannot succeed costs no time. */
static bool prepare(Task *task, GError **error)
{
    const WpRecipe *recipe = task->recipe;
    const WpItem *item = task->work->item;
    task->shape = task->image_file->shape;
    if (wp_request_needs_rgb(recipe))
        task->shape.format.colors = 3;
    task->input = (WpInput){&task->shape, .profile = task->image_file->profile};
    if (!wp_recipe_fits(recipe, (WpRect){0, 0, task->shape.width, task->shape.height}, error))
        return false;
    task->plan = wp_plan_new(recipe, task->input);
    if (!task->plan->makes_pixels)
        return true;

    add_warning(&task->page,
                wp_layer_option_warning(&recipe->job.values[WP_JOB_INTO], &task->shape));
    task->image_file->options.is_bilevel |= stays_bilevel(task);
    task->saving =
        wp_saving_plan(task->image_file, task->plan->result, item->format, changes_by(task->plan));
    /* A filter's result comes as it is saved, so that it is rounded once. */
    task->input.filtered = task->shape.format;
    task->input.filtered.component = task->saving.shape.format.component;
    task->input.filtered.space = task->saving.shape.format.space;
    g_free(task->plan);
    task->plan = wp_plan_new(recipe, task->input);
    return wp_saving_check(task->image_file, &task->saving, error);
}

/* Reading, computing and writing follow each other, so only the greediest of them counts. */
static double bytes_needed(const Task *task)
{
    const WpImageFile *image_file = task->image_file;
    double pixels = (double)task->shape.width * task->shape.height;
    double reading = pixels * image_file->format->scratch_bytes +
                     (image_file->orientation > 1 ? (double)wp_image_bytes(&task->shape) : 0);
    double writing = task->saving.format ? pixels * task->saving.format->scratch_bytes : 0;
    return task->plan->pair_bytes + fmax(task->plan->likely_bytes, fmax(reading, writing));
}

/* Of the pixels with a colour beyond these levels, from a sample. */
static double share_beyond(const WpImage *image, float low, float high)
{
    g_autoptr(WpBackend) cpu = wp_cpu_new(wp_cpu_best_kernels(), 1);
    g_autofree WpSample *samples = wp_sample_pixels(cpu, (WpView[]){wp_image_view(image)});
    int count = 0;
    for (const WpSample *sample = samples; sample < samples + WP_SAMPLES; sample++) {
        WpPixel p = *sample->run;
        count += fminf(p.r, fminf(p.g, p.b)) < low || fmaxf(p.r, fmaxf(p.g, p.b)) > high;
    }
    return (double)count / WP_SAMPLES;
}

static bool read_source(Task *task, GError **error)
{
    task->source = wp_buffer_pool_take(task->context->buffers, task->image_file->shape, error);
    if (!task->source || !wp_image_file_read(task->image_file, task->source, error))
        return false;
    const WpSaving *saving = &task->saving;
    if (saving->format && saving->precision <= WP_U32 && task->image_file->precision >= WP_HALF &&
        !(saving->changes & WP_REPLACED))
        task->outside = share_beyond(task->source, 0, 1);
    if (task->source->format.colors != task->shape.format.colors) {
        g_autoptr(WpImage) gray = task->source;
        task->source = wp_image_convert(gray, task->shape.format, NULL, error);
    }
    task->input.image = task->source;
    if (task->image_file->ceiling > 0 && task->saving.format == task->image_file->format)
        task->input.ceiling = task->image_file->ceiling / task->image_file->white;
    return task->source != NULL;
}

/* An astronomer compares fluxes between frames, so they go back to the file's own unit. */
static void restore_unit(const WpOp *op, GArray *list, double white)
{
    if (!list || !op->value_columns)
        return;
    guint columns = wp_op_count_columns(op);
    for (guint at = 0; at < list->len; at++)
        if (op->value_columns >> at % columns & 1)
            g_array_index(list, double, at) *= white;
}

static WpResult *compute(Task *task, GError **error)
{
    const WpBatchContext *context = task->context;
    if (task->plan->makes_pixels && !(task->input.sink.image = wp_buffer_pool_take(
                                          context->buffers, task->plan->result, error)))
        return NULL;
    WpResult *result = wp_device_pool_run(context->device_pool, task->recipe, &task->input, error);
    wp_buffer_pool_put_back(context->buffers, g_steal_pointer(&task->source)); /* for others */
    task->page.white = task->image_file->white;
    task->page.height = task->shape.height;
    for (guint i = 0; result && i < task->plan->count; i++)
        restore_unit(task->plan->steps[i].step->op, result->findings[i].list, task->page.white);
    if (result && task->image_file->format == &wp_file_formats[WP_FILE_FITS])
        add_warning(&task->page, wp_star_list_locate(result, task->image_file));
    return result;
}

/* The recipe may have brought the values into range. */
static void note_clipping(Task *task, const WpImage *image)
{
    double share = task->outside < NOTABLE_CLIPPING
                       ? 0
                       : fmin(task->outside, share_beyond(image, FLT_MIN, 1 - FLT_EPSILON));
    if (share < NOTABLE_CLIPPING)
        return;
    add_warning(&task->page,
                g_strdup_printf(
                    _("About %.0f%% of the picture is clipped, since integers hold only 0 to 1; "
                      "a TIFF or FITS file of floats holds it all"),
                    100 * share));
}

static bool would_copy_do(const Task *task)
{
    const WpArguments *arguments = task->context->arguments;
    const WpImageFile *source = task->image_file;
    g_autofree char *name = g_path_get_basename(source->path),
                    *unpacked = wp_path_unpacked_name(name);
    bool does = task->saving.format == source->format && g_str_equal(name, unpacked) &&
                source->pages == task->work->pages && !arguments->file.is_lenient &&
                !arguments->file.quality &&
                (arguments->file.precision == WP_KEEP_PRECISION ||
                 (arguments->file.is_bilevel && source->is_bilevel)) &&
                task->shape.format.colors == source->shape.format.colors;
    for (guint i = 0; i < task->plan->count; i++)
        does &= task->page.result->findings[i].is_idle;
    return does;
}

static void update_metadata(Task *task)
{
    for (guint i = 0; i < task->plan->count; i++)
        if (task->page.result->findings[i].has_moved)
            task->saving.changes |= WP_TURNED;
    if (task->saving.format)
        wp_image_file_update_metadata(task->image_file, &task->saving);
    if (!task->work->loss)
        task->work->loss = g_strdup(task->image_file->metadata.loss);
}

static bool write_page(Task *task, GError **error)
{
    WpFileWork *work = task->work;
    WpResult *result = task->page.result;
    g_autoptr(WpImage) accumulator = g_steal_pointer(&result->image);
    WpImage *image = accumulator ? accumulator : task->input.sink.image;
    WpImageFile blank = {.options = task->image_file->options,
                         .pages = task->image_file->pages,
                         .precision = image->format.component};
    const WpImageFile *source = accumulator ? &blank : task->image_file;
    WpSaving saving = accumulator ? wp_saving_plan(&blank, *image, work->item->format, WP_REPLACED)
                                  : task->saving;
    g_autofree char *recipe = wp_recipe_steps_to_text(result->recipe);
    saving.recipe = recipe;
    note_clipping(task, image);
    if (!wp_saving_check(source, &saving, error) ||
        (!work->file && !(work->file = wp_item_new_file(work->item, error))))
        return false;
    return wp_image_file_write(source, &saving, image, work->file, error);
}

static bool save(Task *task, GError **error)
{
    WpFileWork *work = task->work;
    work->is_intact &= would_copy_do(task);
    update_metadata(task);
    if (work->loss && work->item->replaces_input && !work->is_intact)
        return wp_refuse(error, _("--overwrite would lose %s; save the result under another name"),
                         work->loss);
    bool is_last = (int)work->outcome->pages->len + 1 == work->pages;
    return (is_last && work->is_intact) || write_page(task, error);
}

bool wp_page_job_run(WpFileWork *work, GError **error)
{
    const WpBatchContext *context = work->context;
    const WpItem *item = work->item;
    g_auto(Task) task = {context, item->is_skipped ? context->list->measuring : context->recipe,
                         work, .last_lap = g_get_monotonic_time()};
    if (!open_page(&task, error) || !prepare(&task, error))
        return false;
    task.reserved =
        wp_buffer_pool_reserve(context->buffers, work->is_alone ? INFINITY : bytes_needed(&task));
    if (!read_source(&task, error))
        return false;
    lap(&task, WP_PHASE_READ);
    task.page.result = compute(&task, error);
    lap(&task, WP_PHASE_COMPUTE);
    if (!task.page.result || (item->output && !item->is_skipped && !save(&task, error)))
        return false;
    lap(&task, WP_PHASE_WRITE);
    g_array_append_val(work->outcome->pages, task.page);
    task.page = (WpPage){0};
    return true;
}
