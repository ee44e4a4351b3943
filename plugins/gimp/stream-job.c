#include "stream-job.h"

#include "fetch.h"

/* Where reading and computing end on a job's stretch of the progress bar. */
#define READ_END 0.3
#define COMPUTE_END 0.55

enum { PROGRESS_STEPS = 1000, POLL_MICROSECONDS = 50000 };

/* One for each source that has pixels. */
typedef struct {
    WpSource *source;
    WpRowStream *stream;
    bool shows_through;
} Item;

typedef struct {
    WpStreamJob job;
    Item *items;
    WpInput *inputs;
    int count;
    GCancellable *cancellable;
    int computed; /* of PROGRESS_STEPS */
    GError *error;
} Run;

static void run_clear(Run *run)
{
    for (int i = 0; i < run->count; i++)
        wp_row_stream_free(run->items[i].stream);
    g_free(run->items);
    g_free(run->inputs);
    g_object_unref(run->cancellable);
    g_clear_error(&run->error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static void note_progress(double fraction, void *run)
{
    g_atomic_int_set(&((Run *)run)->computed, (int)(fraction * PROGRESS_STEPS));
}

static void *compute(void *data)
{
    Run *run = data;
    const WpStreamJob *job = &run->job;
    WpInputs inputs = {run->inputs, run->count, job->progress.to - job->progress.from};
    GPtrArray *results =
        wp_run_all(job->devices, job->recipe, inputs,
                   &(WpMonitor){run->cancellable, note_progress, run}, &run->error);
    for (Item *item = run->items; item < run->items + run->count; item++)
        wp_row_stream_end(item->stream);
    for (Item *item = run->items; results && item < run->items + run->count; item++)
        item->shows_through =
            wp_source_hides_if_seen(item->source, job->recipe) &&
            wp_image_shows_through(item->source->pixels, item->stream->sink.image);
    return results;
}

/* Ahead of the reader, which would else wait for the system to provide fresh memory. */
static void *fault_in(void *data)
{
    const Run *run = data;
    for (int i = 0; i < run->count; i++)
        wp_image_fault_in(run->inputs[i].image, run->cancellable);
    return NULL;
}

static bool open_sources(Run *run, GError **error)
{
    const WpRecipe *recipe = run->job.recipe;
    for (int i = 0; i < run->job.count; i++) {
        WpSource *source = &run->job.sources[i];
        if (!wp_source_open(source, recipe, error))
            return false;
        if (!source->pixels)
            continue;
        WpInput input = wp_source_to_input(source, &recipe->job);
        WpRowStream *stream = wp_output_new_stream(source, recipe, input, error);
        if (!stream)
            return false;
        input.source = stream->source;
        input.sink = stream->sink;
        run->items[run->count] = (Item){source, stream, false};
        run->inputs[run->count++] = input;
    }
    return true;
}

static WpProgress turn_of(const Run *run, int index, double from, double to)
{
    return wp_progress_turn(wp_progress_part(run->job.progress, from, to), index, run->count);
}

static bool read_and_write(Run *run, WpOutput *outputs, GError **error)
{
    const WpStreamJob *job = &run->job;
    for (int i = 0; i < run->count; i++)
        wp_source_fetch(run->items[i].source, run->items[i].stream, turn_of(run, i, 0, READ_END));
    wp_report_lap(job->report, WP_PHASE_READ);

    WpProgress computing = wp_progress_part(job->progress, READ_END, COMPUTE_END);
    while (!wp_row_stream_await_news(run->items->stream, POLL_MICROSECONDS))
        wp_progress_show(computing, (double)g_atomic_int_get(&run->computed) / PROGRESS_STEPS);
    for (int i = 0; i < run->count; i++) {
        WpRowStream *stream = run->items[i].stream;
        bool has_pixels = wp_row_stream_await_result(stream, 1);
        wp_report_lap(job->report, WP_PHASE_COMPUTE);
        if (has_pixels && !wp_output_send(&outputs[i], job->recipe, stream,
                                          turn_of(run, i, COMPUTE_END, 1), error))
            return false;
        wp_report_lap(job->report, WP_PHASE_WRITE);
    }
    return true;
}

static bool complete(const Run *run, const Item *item, const WpResult *result, WpOutput *output,
                     GError **error)
{
    if (item->stream->is_redone) {
        wp_output_discard(output);
        if (!wp_output_send(output, run->job.recipe, item->stream, WP_NO_PROGRESS, error))
            return false;
    }
    wp_output_complete(output, result, item->stream, item->shows_through);
    return true;
}

GPtrArray *wp_stream_job_run(WpStreamJob job, GArray *outputs, GError **error)
{
    g_auto(Run) run = {job, g_new(Item, job.count), g_new(WpInput, job.count),
                       .cancellable = g_cancellable_new()};
    if (!open_sources(&run, error))
        return NULL;
    if (run.count == 0)
        return g_ptr_array_new();
    for (int i = 0; i < run.count; i++)
        g_array_append_vals(outputs, (WpOutput[]){wp_output_for(run.items[i].source)}, 1);
    WpOutput *own = &g_array_index(outputs, WpOutput, outputs->len - run.count);

    GThread *thread = g_thread_try_new("compute", compute, &run, error);
    if (!thread)
        return NULL;
    GThread *ahead = g_thread_try_new("fault-in", fault_in, &run, NULL);
    bool ok = read_and_write(&run, own, error);
    if (!ok)
        g_cancellable_cancel(run.cancellable);
    g_autoptr(GPtrArray) results = g_thread_join(thread);
    g_cancellable_cancel(run.cancellable);
    if (ahead)
        g_thread_join(ahead);
    if (ok && !results)
        g_propagate_error(error, g_steal_pointer(&run.error));
    ok = ok && results;
    for (int i = 0; ok && i < run.count; i++)
        ok = complete(&run, &run.items[i], results->pdata[i], &own[i], error);
    wp_report_lap(job.report, WP_PHASE_WRITE);
    return ok ? g_steal_pointer(&results) : NULL;
}
