#include "task.h"

#include "convert.h"
#include "estimate.h"

typedef struct {
    const WpWorkshop *workshop;
    WpOutcome *outcome;
    WpPicture *picture;
    WpImage *source;
    WpInput input;
    double reserved;
    gint64 last_lap;
} Task;

static void task_clear(Task *task)
{
    WpStock *stock = task->workshop->stock;
    g_clear_pointer(&task->picture, wp_picture_free);
    wp_stock_put_back(stock, task->source);
    if (task->input.flow)
        wp_stock_put_back(stock, g_steal_pointer(&task->input.flow->result));
    wp_flow_free(task->input.flow);
    wp_stock_release(stock, task->reserved);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Task, task_clear)

static void lap(Task *task, WpPhase phase)
{
    gint64 now = g_get_monotonic_time();
    task->outcome->microseconds[phase] = now - task->last_lap;
    task->last_lap = now;
}

static bool turn_into_rgb(Task *task, GError **error)
{
    WpFormat rgb = task->source->format;
    rgb.colors = 3;
    g_autoptr(WpImage) gray = task->source;
    task->source = wp_image_convert(gray, rgb, error);
    task->picture->has_profile = false; /* it was one for grey */
    return task->source != NULL;
}

static bool read_source(Task *task, GError **error)
{
    const WpWorkshop *workshop = task->workshop;
    task->picture = wp_picture_open(task->outcome->item->input, workshop->arguments->file, error);
    if (!task->picture)
        return false;
    task->reserved =
        wp_image_pair_bytes(workshop->recipe, &(WpInput){.image = &task->picture->shape});
    wp_stock_reserve(workshop->stock, task->reserved);
    task->source = wp_stock_take(workshop->stock, task->picture->shape, error);
    if (!task->source || !wp_picture_read(task->picture, task->source, error))
        return false;
    bool wants_rgb =
        wp_options_int(&workshop->recipe->job, WP_JOB_CONVERT) && task->source->format.colors == 1;
    return !wants_rgb || turn_into_rgb(task, error);
}

/* A filter's result comes as it is saved, so that it is rounded once. */
static bool describe_input(Task *task, GError **error)
{
    const WpRecipe *recipe = task->workshop->recipe;
    WpImage shape = *task->source, *result = NULL;
    task->input.image = task->source;
    if (wp_recipe_makes_pixels(recipe)) {
        task->input.filtered =
            wp_picture_saved_format(task->picture, shape.format, task->outcome->item->format);
        shape.format = wp_result_format(recipe, &task->input);
        result = wp_stock_take(task->workshop->stock, shape, error);
        if (!result)
            return false;
    }
    task->input.flow = wp_flow_new(result, 0);
    wp_flow_arrive(task->input.flow, shape.height);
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
    WpResult *result = describe_input(task, error)
                           ? wp_lanes_run(task->workshop->lanes, &task->input, error)
                           : NULL;
    wp_stock_put_back(task->workshop->stock,
                      g_steal_pointer(&task->source)); /* for another thread */
    task->outcome->white = task->picture->white;
    for (guint i = 0; result && i < result->recipe->steps->len; i++)
        restore_fluxes(wp_recipe_step(result->recipe, i), task->picture->white);
    return result;
}

/* Coverage and votes are not light: no profile describes them, and no curve applies. */
static void treat_as_numbers(WpPicture *picture, WpImage *image, const WpFileFormat *format)
{
    if (picture->fits && picture->options.precision == WP_KEEP_PRECISION)
        picture->options.precision = (int)MIN(WP_FLOAT, format->deepest);
    picture->has_profile = false;
    picture->white = 1;
    image->format.space = wp_picture_saved_format(picture, image->format, format).space;
}

static bool write_result(Task *task, WpResult *result, GError **error)
{
    const WpItem *item = task->outcome->item;
    g_autoptr(WpImage) accumulator = g_steal_pointer(&result->image);
    WpImage *image = accumulator ? accumulator : task->input.flow->result;
    WpPicture blank = {.options = task->picture->options, .precision = image->format.component};
    WpPicture *origin = accumulator ? &blank : task->picture;
    if (accumulator || wp_recipe_target(result->recipe) == WP_TARGET_SELECTION)
        treat_as_numbers(origin, image, item->format);

    g_autoptr(WpDraft) draft = wp_draft_new(item->output, error);
    return draft && wp_picture_write(origin, image, item->format, draft, error) &&
           wp_plan_publish(task->workshop->plan, item, draft, error);
}

static WpResult *work(const WpWorkshop *workshop, WpOutcome *outcome, GError **error)
{
    g_auto(Task) task = {workshop, outcome, .last_lap = g_get_monotonic_time()};
    if (!read_source(&task, error))
        return NULL;
    lap(&task, WP_PHASE_READ);
    g_autoptr(WpResult) result = compute(&task, error);
    lap(&task, WP_PHASE_COMPUTE);
    if (!result || (outcome->item->output && !write_result(&task, result, error)))
        return NULL;
    lap(&task, WP_PHASE_WRITE);
    return g_steal_pointer(&result);
}

WpOutcome *wp_task_run(const WpWorkshop *workshop, const WpItem *item)
{
    WpOutcome *outcome = g_new0(WpOutcome, 1);
    outcome->item = item;
    if (item->fault)
        outcome->fault = g_error_copy(item->fault);
    else if (!item->is_skipped)
        outcome->result = work(workshop, outcome, &outcome->fault);
    return outcome;
}

void wp_outcome_free(WpOutcome *outcome)
{
    wp_result_free(outcome->result);
    g_clear_error(&outcome->fault);
    g_free(outcome);
}
