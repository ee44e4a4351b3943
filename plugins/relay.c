#include "relay.h"

#include "fetch.h"

/* Where reading and computing end on a relay's stretch of the progress bar. */
#define READ_END 0.3
#define COMPUTE_END 0.55

enum { PROGRESS_STEPS = 1000, POLL_MICROSECONDS = 50000 };

/* One for each source that has pixels. */
typedef struct {
    WpSource *source;
    WpFlow *flow;
    bool shows_through;
} Leg;

typedef struct {
    WpRelay relay;
    Leg *legs;
    WpInput *inputs;
    int count;
    GCancellable *cancellable;
    int computed; /* of PROGRESS_STEPS */
    GError *error;
} Run;

static void run_clear(Run *run)
{
    for (int i = 0; i < run->count; i++)
        wp_flow_free(run->legs[i].flow);
    g_free(run->legs);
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
    const WpRelay *relay = &run->relay;
    WpBatch batch = {run->inputs, run->count, relay->progress.to - relay->progress.from};
    GPtrArray *results =
        wp_run_batch(relay->engine, relay->recipe, batch,
                     &(WpMonitor){run->cancellable, note_progress, run}, &run->error);
    for (Leg *leg = run->legs; leg < run->legs + run->count; leg++)
        wp_flow_end(leg->flow);
    for (Leg *leg = run->legs; results && leg < run->legs + run->count; leg++)
        leg->shows_through = wp_source_hides_if_seen(leg->source, relay->recipe) &&
                             wp_image_shows_through(leg->source->pixels, leg->flow->result);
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
    const WpRecipe *recipe = run->relay.recipe;
    for (int i = 0; i < run->relay.count; i++) {
        WpSource *source = &run->relay.sources[i];
        if (!wp_source_open(source, recipe, error))
            return false;
        if (!source->pixels)
            continue;
        WpInput input = wp_source_to_input(source, &recipe->job);
        if (!(input.flow = wp_output_flow(recipe, &input, error)))
            return false;
        run->legs[run->count] = (Leg){source, input.flow, false};
        run->inputs[run->count++] = input;
    }
    return true;
}

static WpProgress turn_of(const Run *run, int index, double from, double to)
{
    return wp_progress_part(wp_progress_part(run->relay.progress, from, to),
                            (double)index / run->count, (index + 1.0) / run->count);
}

static bool read_and_write(Run *run, WpOutput *outputs, GError **error)
{
    const WpRelay *relay = &run->relay;
    for (int i = 0; i < run->count; i++)
        wp_source_fetch(run->legs[i].source, run->legs[i].flow, turn_of(run, i, 0, READ_END));
    wp_report_lap(relay->report, WP_PHASE_READ);

    WpProgress computing = wp_progress_part(relay->progress, READ_END, COMPUTE_END);
    while (!wp_flow_await_news(run->legs->flow, POLL_MICROSECONDS))
        wp_progress_show(computing, (double)g_atomic_int_get(&run->computed) / PROGRESS_STEPS);
    for (int i = 0; i < run->count; i++) {
        WpFlow *flow = run->legs[i].flow;
        bool has_pixels = wp_flow_await_result(flow, 1);
        wp_report_lap(relay->report, WP_PHASE_COMPUTE);
        if (has_pixels && !wp_output_send(&outputs[i], relay->recipe, flow,
                                          turn_of(run, i, COMPUTE_END, 1), error))
            return false;
        wp_report_lap(relay->report, WP_PHASE_WRITE);
    }
    return true;
}

static bool complete(const Run *run, const Leg *leg, const WpResult *result, WpOutput *output,
                     GError **error)
{
    if (leg->flow->is_redone) {
        wp_output_discard(output);
        if (!wp_output_send(output, run->relay.recipe, leg->flow, WP_NO_PROGRESS, error))
            return false;
    }
    wp_output_complete(output, result, leg->flow, leg->shows_through);
    return true;
}

GPtrArray *wp_relay_run(WpRelay relay, GArray *outputs, GError **error)
{
    g_auto(Run) run = {relay, g_new(Leg, relay.count), g_new(WpInput, relay.count),
                       .cancellable = g_cancellable_new()};
    if (!open_sources(&run, error))
        return NULL;
    if (run.count == 0)
        return g_ptr_array_new();
    for (int i = 0; i < run.count; i++)
        g_array_append_vals(outputs, (WpOutput[]){wp_output_for(run.legs[i].source)}, 1);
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
        ok = complete(&run, &run.legs[i], results->pdata[i], &own[i], error);
    wp_report_lap(relay.report, WP_PHASE_WRITE);
    return ok ? g_steal_pointer(&results) : NULL;
}
