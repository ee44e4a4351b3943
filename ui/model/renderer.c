#include "renderer.h"

#include <stdatomic.h>

/* A quick render ends and shows, or a moving slider would see none. A slower one is dropped. */
#define PATIENCE_MILLISECONDS 100.0

/* After an update that took longer than a frame, the next shows the visible part first. */
#define FRAME_MILLISECONDS 33.0

/* After such a pause, the GPU keeps only the source and the result. */
enum { TRIM_MILLISECONDS = 2000 };

typedef struct {
    WpRenderer *renderer;
    const WpInput *input;
    WpRecipe *recipe;
    bool wants_before, wants_sketch, is_first;
    WpShot shot;
    WpBackdrop backdrop;
    bool picks;
    WpPoint pixel; /* for that */
} Job;

struct WpRenderer {
    WpDevices *devices;
    WpFrontEnd front_end;
    WpShotFunc *receive;
    void *data;

    /* The UI thread's. */
    const WpInput *input;
    WpRecipe *recipe;
    WpBackdrop backdrop;
    WpPoint pixel; /* to pick */
    bool picks;
    WpViewport viewport;
    bool wants_before, needs_update, needs_sketch, needs_before;
    bool is_sketching; /* the job that runs is a sketch */
    bool shows_sketch; /* until its update has ended */
    gint64 asked;      /* 0 where nothing waits */
    guint idle, trim_timer;
    GCancellable *running;
    gint64 started;
    double last_milliseconds;

    /* The job's. */
    WpPreview *preview;
    const WpInput *previewed;
    WpRecipe *loaded; /* the last one that was prepared, for its images */
    _Atomic double progress;
};

/* Only the UI thread may talk to GIMP. It has one of the two finders. */
typedef struct {
    WpImageFinder *find_image;
    WpLayerFinder *find_layer;
    const char *name;
    const WpFrontEnd *front_end;
    GError **error;
    void *found;
    GAsyncQueue *done;
} Errand;

static gboolean run_errand(void *data)
{
    Errand *errand = data;
    if (errand->find_image)
        errand->found = errand->find_image(errand->name, errand->front_end->data, errand->error);
    else
        errand->found = errand->find_layer(errand->name, errand->front_end->data, errand->error);
    g_async_queue_push(errand->done, errand);
    return G_SOURCE_REMOVE;
}

static void *send_errand(Errand errand)
{
    g_autoptr(GAsyncQueue) done = errand.done = g_async_queue_new();
    g_idle_add_full(G_PRIORITY_DEFAULT, run_errand, &errand, NULL);
    g_async_queue_pop(done);
    return errand.found;
}

static WpImage *find_kernel(const char *name, void *data, GError **error)
{
    const WpFrontEnd *front_end = data;
    return send_errand((Errand){front_end->find_kernel, NULL, name, front_end, .error = error});
}

static WpImage *find_pattern(const char *name, void *data, GError **error)
{
    const WpFrontEnd *front_end = data;
    return send_errand((Errand){front_end->find_pattern, NULL, name, front_end, .error = error});
}

static WpLayer *find_layer(const char *name, void *data, GError **error)
{
    const WpFrontEnd *front_end = data;
    return send_errand((Errand){NULL, front_end->find_layer, name, front_end, .error = error});
}

static void note_progress(double fraction, void *data)
{
    WpRenderer *renderer = data;
    renderer->progress = MAX(renderer->progress, fraction);
}

/* Returns whether there is a recipe that can run. */
static bool prepare(Job *job, WpMonitor monitor, GError **error)
{
    WpRenderer *renderer = job->renderer;
    if (renderer->previewed != job->input) {
        wp_preview_free(renderer->preview);
        renderer->preview = wp_preview_new(renderer->devices, *job->input);
        renderer->previewed = job->input;
        wp_preview_watch(renderer->preview, monitor);
    }
    wp_preview_set_backdrop(renderer->preview, job->backdrop);
    WpFrontEnd proxy = {find_kernel, find_pattern, find_layer, &renderer->front_end,
                        renderer->front_end.foreground};
    if (job->recipe && renderer->loaded)
        wp_recipe_share_layers(job->recipe, renderer->loaded);
    bool runs = job->recipe && wp_recipe_prepare(job->recipe, &proxy, error);
    if (runs) {
        wp_recipe_free(renderer->loaded);
        renderer->loaded = wp_recipe_copy(job->recipe);
        wp_preview_start(renderer->preview, job->recipe);
    }
    return runs;
}

/* A dialog that has nothing to show yet shows the source at least. */
static void sketch(Job *job, WpMonitor monitor)
{
    WpShot *shot = &job->shot;
    bool runs = prepare(job, monitor, NULL);
    WpPreview *preview = job->renderer->preview;
    shot->after = runs ? wp_preview_sketch(preview, job->recipe, shot->viewport) : NULL;
    shot->is_sketch = shot->after != NULL;
    if (!shot->after && job->is_first)
        shot->after = wp_preview_look(preview, shot->viewport, false, NULL);
}

static void update(Job *job, WpMonitor monitor)
{
    WpRenderer *renderer = job->renderer;
    WpShot *shot = &job->shot;
    bool runs = prepare(job, monitor, &shot->error);
    gint64 start = g_get_monotonic_time();
    renderer->progress = 0;
    shot->result =
        wp_preview_update(renderer->preview, runs ? job->recipe : NULL, runs ? &shot->error : NULL);
    shot->milliseconds = (double)(g_get_monotonic_time() - start) / 1000;
}

static void work(GTask *task, G_GNUC_UNUSED void *source, void *data, GCancellable *cancellable)
{
    Job *job = data;
    WpShot *shot = &job->shot;
    WpMonitor monitor = {cancellable, note_progress, job->renderer};
    if (job->renderer->preview)
        wp_preview_watch(job->renderer->preview, monitor);
    if (shot->is_update)
        update(job, monitor);
    if (job->wants_sketch)
        sketch(job, monitor);
    else if (!g_cancellable_is_cancelled(cancellable))
        shot->after = wp_preview_look(job->renderer->preview, shot->viewport, true,
                                      shot->error ? NULL : &shot->error);
    if (shot->after && job->wants_before)
        shot->before = wp_preview_look(job->renderer->preview, shot->viewport, false, NULL);
    if (shot->after && job->picks)
        shot->picked = wp_preview_pick(job->renderer->preview, job->pixel);
    g_task_return_boolean(task, TRUE);
}

static void free_job(void *data)
{
    Job *job = data;
    wp_recipe_free(job->recipe);
    wp_backdrop_set(&job->backdrop, (WpBackdrop){0});
    wp_image_free(job->shot.before);
    wp_image_free(job->shot.after);
    wp_result_free(job->shot.result);
    g_clear_error(&job->shot.error);
    g_free(job);
}

static void finish(GObject *source, GAsyncResult *task, void *data);
static gboolean start(void *data);

static void trim(GTask *task, G_GNUC_UNUSED void *source, void *preview, GCancellable *cancellable)
{
    wp_preview_watch(preview, (WpMonitor){.cancellable = cancellable});
    wp_preview_trim(preview);
    g_task_return_boolean(task, TRUE);
}

static void finish_trim(G_GNUC_UNUSED GObject *source, G_GNUC_UNUSED GAsyncResult *task, void *data)
{
    WpRenderer *renderer = data;
    g_clear_object(&renderer->running);
    if (!renderer->idle)
        start(renderer);
}

static gboolean start_trim(void *data)
{
    WpRenderer *renderer = data;
    renderer->trim_timer = 0;
    renderer->started = g_get_monotonic_time();
    renderer->running = g_cancellable_new();
    g_autoptr(GTask) task = g_task_new(NULL, renderer->running, finish_trim, renderer);
    g_task_set_task_data(task, renderer->preview, NULL);
    g_task_run_in_thread(task, trim);
    return G_SOURCE_REMOVE;
}

static gboolean start(void *data)
{
    WpRenderer *renderer = data;
    renderer->idle = 0;
    if (renderer->running || !renderer->asked || !renderer->input || renderer->viewport.width <= 0)
        return G_SOURCE_REMOVE;
    g_clear_handle_id(&renderer->trim_timer, g_source_remove);
    bool is_slow =
        renderer->last_milliseconds == 0 || renderer->last_milliseconds > FRAME_MILLISECONDS;
    bool sketches = renderer->needs_sketch && renderer->recipe && is_slow;
    Job *job = g_new(Job, 1);
    *job =
        (Job){renderer,
              renderer->input,
              renderer->recipe && renderer->needs_update ? wp_recipe_copy(renderer->recipe) : NULL,
              renderer->wants_before && renderer->needs_before,
              sketches,
              !renderer->preview,
              {renderer->viewport, .is_update = renderer->needs_update && !sketches,
               .asked = renderer->asked},
              .picks = renderer->picks && !sketches,
              .pixel = renderer->pixel};
    wp_backdrop_set(&job->backdrop, renderer->backdrop);
    renderer->picks &= sketches;
    renderer->needs_before &= !job->wants_before;
    renderer->needs_update &= sketches;
    renderer->needs_sketch = false;
    renderer->is_sketching = sketches;
    renderer->asked = sketches ? renderer->asked : 0;
    renderer->progress = 0;
    renderer->started = g_get_monotonic_time();
    renderer->running = g_cancellable_new();
    g_autoptr(GTask) task = g_task_new(NULL, renderer->running, finish, job);
    g_task_set_task_data(task, job, NULL);
    g_task_run_in_thread(task, work);
    return G_SOURCE_REMOVE;
}

static void finish(G_GNUC_UNUSED GObject *source, G_GNUC_UNUSED GAsyncResult *task, void *data)
{
    Job *job = data;
    WpRenderer *renderer = job->renderer;
    bool is_dropped = g_cancellable_is_cancelled(renderer->running);
    g_clear_object(&renderer->running);
    renderer->needs_update |= is_dropped;
    renderer->needs_before |= job->wants_before && (is_dropped || !job->shot.before);
    if (job->shot.is_update)
        renderer->last_milliseconds =
            MAX(job->shot.milliseconds, is_dropped * renderer->last_milliseconds);
    if (!is_dropped)
        renderer->shows_sketch = job->shot.is_sketch;
    renderer->trim_timer = g_timeout_add(TRIM_MILLISECONDS, start_trim, renderer);
    if (!renderer->idle)
        start(renderer);
    if (!is_dropped && (job->shot.after || !job->wants_sketch))
        renderer->receive(&job->shot, renderer->data);
    free_job(job);
}

static void ask(WpRenderer *renderer)
{
    renderer->asked = g_get_monotonic_time();
    if (!renderer->idle)
        renderer->idle = g_idle_add_full(G_PRIORITY_HIGH_IDLE, start, renderer, NULL);
}

WpRenderer *wp_renderer_new(WpDevices *devices, WpFrontEnd front_end, WpShotFunc *receive,
                            void *data)
{
    WpRenderer *renderer = g_new(WpRenderer, 1);
    *renderer = (WpRenderer){devices, front_end, receive, .data = data};
    return renderer;
}

void wp_renderer_free(WpRenderer *renderer)
{
    renderer->asked = 0;
    g_clear_handle_id(&renderer->idle, g_source_remove);
    g_cancellable_cancel(renderer->running);
    while (renderer->running)
        g_main_context_iteration(NULL, TRUE);
    g_clear_handle_id(&renderer->trim_timer, g_source_remove);

    g_autoptr(GCancellable) in_haste = g_cancellable_new(); /* the engine may hang */
    g_cancellable_cancel(in_haste);
    if (renderer->preview)
        wp_preview_watch(renderer->preview, (WpMonitor){.cancellable = in_haste});
    wp_preview_free(renderer->preview);
    wp_recipe_free(renderer->recipe);
    wp_recipe_free(renderer->loaded);
    wp_backdrop_set(&renderer->backdrop, (WpBackdrop){0});
    g_free(renderer);
}

void wp_renderer_set_recipe(WpRenderer *renderer, const WpInput *input, WpRecipe *recipe)
{
    double running = (double)(g_get_monotonic_time() - renderer->started) / 1000;
    double expected = renderer->is_sketching ? 0 : renderer->last_milliseconds;
    if (MAX(running, expected) > PATIENCE_MILLISECONDS)
        g_cancellable_cancel(renderer->running);
    wp_recipe_free(renderer->recipe);
    renderer->recipe = recipe;
    renderer->needs_before |= input != renderer->input;
    renderer->input = input;
    renderer->needs_update = renderer->needs_sketch = true;
    ask(renderer);
}

void wp_renderer_set_backdrop(WpRenderer *renderer, WpBackdrop backdrop)
{
    renderer->needs_before |= memcmp(&backdrop, &renderer->backdrop, sizeof backdrop) != 0;
    wp_backdrop_set(&renderer->backdrop, backdrop);
}

void wp_renderer_pick(WpRenderer *renderer, WpPoint pixel)
{
    renderer->picks = true;
    renderer->pixel = pixel;
    ask(renderer);
}

void wp_renderer_set_view(WpRenderer *renderer, WpViewport viewport, bool wants_before)
{
    renderer->viewport = viewport;
    renderer->wants_before = wants_before;
    renderer->needs_before = true;
    /* A sketch has nothing beyond its window, and the update may be a long way off. */
    if (renderer->shows_sketch || renderer->is_sketching)
        renderer->needs_update = renderer->needs_sketch = true;
    if (renderer->shows_sketch && !renderer->is_sketching)
        g_cancellable_cancel(renderer->running);
    ask(renderer);
}

double wp_renderer_progress(const WpRenderer *renderer)
{
    return renderer->progress;
}

bool wp_renderer_is_busy(const WpRenderer *renderer)
{
    return renderer->running || renderer->asked;
}
