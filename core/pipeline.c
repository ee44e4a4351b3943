#include "pipeline.h"

static WpBuffer place(WpBackend *backend, const WpImage *image)
{
    WpView view = wp_image_view(image);
    return backend->uses_host_memory ? wp_buffer_borrow(view) : wp_buffer_new(backend, view);
}

WpBuffer wp_pipeline_upload(WpBackend *backend, const WpImage *image)
{
    WpBuffer buffer = place(backend, image);
    if (!backend->uses_host_memory)
        backend->upload(backend, image->pixels, &buffer.view);
    return buffer;
}

static WpValue *space_option(const WpStep *step)
{
    int index = wp_params_find(step->op->params, "space");
    return index < 0 ? NULL : &step->options.values[index];
}

static WpSpace step_space(const WpStep *step, WpSpace stored)
{
    const WpValue *option = space_option(step);
    return !option || option->number == WP_SPACE_STORED ? stored : (WpSpace)option->number;
}

static void default_to_stored(WpRecipe *recipe)
{
    for (guint i = 0; i < recipe->steps->len; i++) {
        WpValue *option = space_option(wp_recipe_step(recipe, i));
        if (option && !option->given)
            option->number = WP_SPACE_STORED;
    }
}

void wp_pipeline_step(WpBackend *backend, WpStep *step, WpSpace stored, WpView input, WpView output,
                      const WpView *selection)
{
    WpSpace space = step_space(step, stored);
    WpCall call = {.backend = backend,
                   .options = &step->options,
                   .input = wp_view_in(input, space),
                   .output = wp_view_in(output, space),
                   .selection = selection};
    step->op->apply(&call);
    step->method = call.method;
}

static void apply_selection(WpBackend *backend, WpView filtered, const WpView *selection,
                            WpView source, unsigned locked, WpView result)
{
    /* A soft selection mixes light, as in GIMP. Locks alone must not round through the curve. */
    WpSpace space = selection ? WP_LINEAR : source.space;
    WpView inputs[] = {wp_view_in(filtered, space), selection ? *selection : source,
                       wp_view_in(source, space)};
    WpCombine how = {selection ? WP_COMBINE_SELECT : WP_COMBINE_KEEP, locked};
    result.space = space;
    backend->combine(backend, how, inputs, selection ? 3 : 2, &result);
}

static void enqueue(WpBackend *backend, WpRecipe *recipe, const WpInput *input, WpImage *result,
                    const WpMonitor *monitor)
{
    WpSpace stored = input->image->format.space;
    bool selects = !input->caller_selects && (input->selection || input->locked);
    g_auto(WpBuffer) source = wp_pipeline_upload(backend, input->image);
    g_auto(WpBuffer) output = place(backend, result);
    g_auto(WpBuffer) mask = {0};
    if (input->selection)
        mask = wp_pipeline_upload(backend, input->selection);
    const WpView *selection = input->selection ? &mask.view : NULL;

    g_auto(WpBuffer) current = wp_buffer_borrow(source.view);
    guint count = recipe->steps->len;
    for (guint i = 0; i < count; i++) {
        WpStep *step = wp_recipe_step(recipe, i);
        WpView floats = wp_view_floats(wp_view_in(source.view, step_space(step, stored)));
        bool is_final = i + 1 == count && !selects;
        WpBuffer next = is_final ? wp_buffer_borrow(output.view) : wp_buffer_new(backend, floats);
        wp_pipeline_step(backend, step, stored, current.view, next.view, selection);
        wp_buffer_replace(&current, next);
        if (monitor->progress)
            monitor->progress((i + 1.0) / count, monitor->data);
    }

    if (selects)
        apply_selection(backend, current.view, selection, source.view, input->locked, output.view);
    if (!backend->uses_host_memory)
        backend->download(backend, &output.view, result->pixels);
}

bool wp_pipeline_run(WpBackend *backend, WpRecipe *recipe, const WpInput *input, WpImage *result,
                     const WpMonitor *monitor, GError **error)
{
    if (input->is_mask)
        default_to_stored(recipe);
    backend->memory_limit = (size_t)wp_options_int(&recipe->job, WP_JOB_MEMORY) << 20;
    backend->cancellable = monitor->cancellable;
    enqueue(backend, recipe, input, result, monitor);
    bool done = wp_backend_finish(backend, error);
    backend->cancellable = NULL;
    return done;
}
