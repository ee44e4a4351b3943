#include "file-job.h"

#include "core/backend/cpu/convert.h"
#include "core/run/cost.h"

typedef struct {
    const WpBatchContext *context;
    const WpRecipe *recipe;
    WpOutcome *outcome;
    WpImageFile *image_file;
    WpImage shape; /* of the source, as the recipe gets it */
    WpInput input;
    WpSaving saving; /* for a result of the source's size */
    WpImage *source;
    double reserved;
    gint64 last_lap;
} Task;

static void task_clear(Task *task)
{
    WpBufferPool *buffers = task->context->buffers;
    g_clear_pointer(&task->image_file, wp_image_file_free);
    wp_buffer_pool_put_back(buffers, task->source);
    if (task->input.stream)
        wp_buffer_pool_put_back(buffers, g_steal_pointer(&task->input.stream->result));
    wp_row_stream_free(task->input.stream);
    wp_buffer_pool_release(buffers, task->reserved);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Task, task_clear)

static void lap(Task *task, WpPhase phase)
{
    gint64 now = g_get_monotonic_time();
    task->outcome->microseconds[phase] = now - task->last_lap;
    task->last_lap = now;
}

static unsigned changes_by(const WpRecipe *recipe)
{
    unsigned changes = wp_recipe_target(recipe) == WP_TARGET_SELECTION ? WP_REPLACED : 0;
    for (guint i = 0; i < recipe->steps->len; i++) {
        const WpStep *step = wp_recipe_step(recipe, i);
        WpReach reach = step->op->reach ? step->op->reach(&step->options) : (WpReach){1, 1, false};
        if (step->op->role == WP_ROLE_FILTERS && reach.x + reach.y > 0)
            changes |= WP_MIXED;
    }
    return changes;
}

/* All that the header decides, so that what cannot succeed costs no time. */
static bool prepare(Task *task, GError **error)
{
    const WpRecipe *recipe = task->recipe;
    const WpItem *item = task->outcome->item;
    task->image_file = wp_image_file_open(item->input, task->context->arguments->file, error);
    if (!task->image_file)
        return false;
    task->shape = task->image_file->shape;
    if (wp_options_int(&recipe->job, WP_JOB_CONVERT))
        task->shape.format.colors = 3;
    task->input = (WpInput){&task->shape, .profile = task->image_file->profile};
    if (!wp_recipe_fits(recipe, (WpRect){0, 0, task->shape.width, task->shape.height}, error))
        return false;
    if (!wp_recipe_makes_pixels(recipe))
        return true;

    WpImage result = task->shape;
    result.format = wp_result_format(recipe, &task->input);
    task->saving = wp_saving_plan(task->image_file, result, item->format, changes_by(recipe));
    /* A filter's result comes as it is saved, so that it is rounded once. */
    task->input.filtered = task->shape.format;
    task->input.filtered.component = task->saving.shape.format.component;
    task->input.filtered.space = task->saving.shape.format.space;
    return wp_saving_check(&task->saving, error);
}

/* Reading, computing and writing follow each other, so only the greediest of them counts. */
static double bytes_needed(const Task *task)
{
    const WpImageFile *image_file = task->image_file;
    double pixels = (double)task->shape.width * task->shape.height;
    double reading = pixels * image_file->format->scratch_bytes +
                     (image_file->orientation > 1 ? (double)wp_image_bytes(&task->shape) : 0);
    double writing = task->saving.format ? pixels * task->saving.format->scratch_bytes : 0;
    return wp_image_pair_bytes(task->recipe, &task->input) +
           fmax(wp_likely_working_bytes(task->recipe, &task->input), fmax(reading, writing));
}

static bool read_source(Task *task, GError **error)
{
    task->source = wp_buffer_pool_take(task->context->buffers, task->image_file->shape, error);
    if (!task->source || !wp_image_file_read(task->image_file, task->source, error))
        return false;
    if (task->source->format.colors != task->shape.format.colors) {
        g_autoptr(WpImage) gray = task->source;
        task->source = wp_image_convert(gray, task->shape.format, NULL, error);
    }
    task->input.image = task->source;
    return task->source != NULL;
}

static bool keep_metadata(Task *task, GError **error)
{
    if (task->saving.format)
        wp_image_file_update_metadata(task->image_file, &task->saving);
    const char *loss = task->outcome->item->replaces_input ? task->image_file->metadata.loss : NULL;
    if (loss)
        g_set_error(error, WP_ERROR, WP_ERROR_INPUT,
                    _("--overwrite would lose %s; save the result under another name"), loss);
    return !loss;
}

static bool start_flow(Task *task, GError **error)
{
    WpImage shape = task->shape, *result = NULL;
    shape.format = wp_result_format(task->recipe, &task->input);
    if (task->saving.format &&
        !(result = wp_buffer_pool_take(task->context->buffers, shape, error)))
        return false;
    task->input.stream = wp_row_stream_new(result, 0);
    wp_row_stream_arrive(task->input.stream, shape.height);
    return true;
}

/* An astronomer compares fluxes between frames, so they go back to the file's own unit. */
static void restore_fluxes(const WpStep *step, double white)
{
    guint columns = step->list ? wp_op_count_columns(step->op) : 0;
    for (guint column = 0; column < columns; column++)
        if (g_str_equal(step->op->columns[column], "flux"))
            for (guint at = column; at < step->list->len; at += columns)
                g_array_index(step->list, double, at) *= white;
}

static WpResult *compute(Task *task, GError **error)
{
    WpResult *result =
        start_flow(task, error)
            ? wp_device_pool_run(task->context->device_pool, task->recipe, &task->input, error)
            : NULL;
    wp_buffer_pool_put_back(task->context->buffers,
                            g_steal_pointer(&task->source)); /* for another thread */
    task->outcome->white = task->image_file->white;
    for (guint i = 0; result && i < result->recipe->steps->len; i++)
        restore_fluxes(wp_recipe_step(result->recipe, i), task->image_file->white);
    return result;
}

static bool write_result(Task *task, WpItem *item, WpResult *result, GError **error)
{
    g_autoptr(WpImage) accumulator = g_steal_pointer(&result->image);
    WpImage *image = accumulator ? accumulator : task->input.stream->result;
    WpImageFile blank = {.options = task->image_file->options,
                         .precision = image->format.component};
    WpSaving saving =
        accumulator ? wp_saving_plan(&blank, *image, item->format, WP_REPLACED) : task->saving;
    g_autofree char *recipe = wp_recipe_steps_to_text(result->recipe);
    saving.recipe = recipe;

    g_autoptr(WpAtomicFile) file =
        wp_saving_check(&saving, error) ? wp_item_new_file(item, error) : NULL;
    return file &&
           wp_image_file_write(accumulator ? &blank : task->image_file, &saving, image, file,
                               error) &&
           wp_file_list_publish(task->context->list, item, file, error);
}

static WpResult *work(const WpBatchContext *context, WpItem *item, WpOutcome *outcome,
                      bool is_alone)
{
    GError **error = &outcome->fault;
    g_auto(Task) task = {context, item->is_skipped ? context->list->measuring : context->recipe,
                         outcome, .last_lap = g_get_monotonic_time()};
    if (!prepare(&task, error))
        return NULL;
    task.reserved =
        wp_buffer_pool_reserve(context->buffers, is_alone ? INFINITY : bytes_needed(&task));
    if (!read_source(&task, error) || !keep_metadata(&task, error))
        return NULL;
    lap(&task, WP_PHASE_READ);
    g_autoptr(WpResult) result = compute(&task, error);
    lap(&task, WP_PHASE_COMPUTE);
    if (!result || (item->output && !item->is_skipped && !write_result(&task, item, result, error)))
        return NULL;
    lap(&task, WP_PHASE_WRITE);
    return g_steal_pointer(&result);
}

static WpOutcome *new_outcome(const WpItem *item)
{
    WpOutcome *outcome = g_new0(WpOutcome, 1);
    outcome->item = item;
    outcome->fault = item->fault ? g_error_copy(item->fault) : NULL;
    return outcome;
}

WpOutcome *wp_file_job_run(const WpBatchContext *context, WpItem *item)
{
    WpOutcome *outcome = new_outcome(item);
    if (item->is_read)
        outcome->result = work(context, item, outcome, false);
    /* The budget goes by estimates, so the other files may be to blame. */
    if (g_error_matches(outcome->fault, WP_ERROR, WP_ERROR_MEMORY) &&
        context->arguments->jobs > 1 && context->list->items->len > 1) {
        g_clear_error(&outcome->fault);
        outcome->result = work(context, item, outcome, true);
    }
    return outcome;
}

WpOutcome *wp_file_job_give_up(const WpItem *item)
{
    WpOutcome *outcome = new_outcome(item);
    if (item->is_read)
        wp_file_list_refuse_stopped(&outcome->fault);
    return outcome;
}

void wp_outcome_free(WpOutcome *outcome)
{
    wp_result_free(outcome->result);
    g_clear_error(&outcome->fault);
    g_free(outcome);
}
