#include "file-job.h"

#include "core/backend/cpu/convert.h"

typedef struct {
    const WpBatchContext *context;
    const WpRecipe *recipe;
    WpOutcome *outcome;
    WpImageFile *image_file;
    WpImage shape; /* of the source, as the recipe gets it */
    WpInput input;
    WpPlan *plan;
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
    wp_buffer_pool_put_back(buffers, task->input.sink.image);
    g_free(task->plan);
    wp_buffer_pool_release(buffers, task->reserved);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Task, task_clear)

static void lap(Task *task, WpPhase phase)
{
    gint64 now = g_get_monotonic_time();
    task->outcome->microseconds[phase] = now - task->last_lap;
    task->last_lap = now;
}

static unsigned changes_by(const WpPlan *plan)
{
    unsigned changes = plan->makes_selection ? WP_REPLACED : 0;
    for (const WpStepPlan *planned = plan->steps; planned < plan->steps + plan->count; planned++)
        if (planned->step->op->role == WP_ROLE_FILTERS && planned->reach.x + planned->reach.y > 0)
            changes |= WP_MIXED;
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
    task->plan = wp_plan_new(recipe, task->input);
    if (!task->plan->makes_pixels)
        return true;

    task->saving =
        wp_saving_plan(task->image_file, task->plan->result, item->format, changes_by(task->plan));
    /* A filter's result comes as it is saved, so that it is rounded once. */
    task->input.filtered = task->shape.format;
    task->input.filtered.component = task->saving.shape.format.component;
    task->input.filtered.space = task->saving.shape.format.space;
    g_free(task->plan);
    task->plan = wp_plan_new(recipe, task->input);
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
    return task->plan->pair_bytes + fmax(task->plan->likely_bytes, fmax(reading, writing));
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
    if (task->image_file->ceiling > 0 && task->saving.format == task->image_file->format)
        task->input.ceiling = task->image_file->ceiling / task->image_file->white;
    return task->source != NULL;
}

static bool keep_metadata(Task *task, GError **error)
{
    if (task->saving.format)
        wp_image_file_update_metadata(task->image_file, &task->saving);
    const char *loss = task->outcome->item->replaces_input ? task->image_file->metadata.loss : NULL;
    return !loss ||
           wp_refuse(error, _("--overwrite would lose %s; save the result under another name"),
                     loss);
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
    task->outcome->white = task->image_file->white;
    for (guint i = 0; result && i < task->plan->count; i++)
        restore_unit(task->plan->steps[i].step->op, result->findings[i].list, task->outcome->white);
    return result;
}

static bool write_result(Task *task, WpItem *item, WpResult *result, GError **error)
{
    g_autoptr(WpImage) accumulator = g_steal_pointer(&result->image);
    WpImage *image = accumulator ? accumulator : task->input.sink.image;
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
