#include "pipeline.h"

#include "core/backend/cpu/cpu.h"
#include "core/backend/primitives/pointwise.h"
#include "transfer.h"

/* Every buffer holds the whole stack. */
typedef struct {
    WpBackend *backend;
    WpStack stack;
    const WpInput *input; /* the first; the others are like it */
    WpBuffer source, selection;
    WpBuffer output;          /* has no pixels if only to report */
    WpBuffer image;           /* what a drawing step looks at */
    WpBuffer sheet;           /* what has been drawn since */
    WpBuffer curves;          /* has no pixels unless the image has curves of its own */
    const WpProfile *profile; /* NULL where it changes nothing */
    bool has_sheet, sheet_is_filtered;
    bool selects, merges; /* what is left to do after the last step */
    WpRowSync *sync;
} Run;

static void run_clear(Run *run)
{
    WpBuffer *buffers[] = {&run->source, &run->selection, &run->output,
                           &run->image,  &run->sheet,     &run->curves};
    for (size_t i = 0; i < G_N_ELEMENTS(buffers); i++)
        wp_buffer_clear(buffers[i]);
    if (run->sync)
        wp_cpu_set_row_sync(run->backend, NULL);
    g_clear_pointer(&run->sync, wp_row_sync_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static WpView frame_of(const Run *run, const WpBuffer *buffer, int index)
{
    return wp_view_frame(buffer->view, run->stack.count, index);
}

/* Room for the stack, whose first frame is `image`. */
static WpBuffer place(const Run *run, const WpImage *image)
{
    WpView view = wp_image_view(image);
    view.height *= run->stack.count;
    return run->backend->uses_host_memory ? wp_buffer_borrow(view)
                                          : wp_buffer_new(run->backend, view);
}

static bool needs_original(const WpRecipe *recipe)
{
    for (guint i = 0; i < recipe->steps->len; i++)
        if (wp_recipe_step(recipe, i)->op->needs_original)
            return true;
    return false;
}

static void bring_in(Run *run)
{
    WpBackend *backend = run->backend;
    const WpOnDevice *on_device = run->stack.on_device;
    if (on_device) {
        run->source = run->image = wp_buffer_borrow(on_device->source);
        run->selection = wp_buffer_borrow(on_device->selection);
        run->output = wp_buffer_borrow(on_device->output);
        return;
    }
    run->source = place(run, run->input->image);
    if (run->stack.frames->result)
        run->output = place(run, run->stack.frames->result);
    if (run->input->selection)
        run->selection = place(run, run->input->selection);
    run->image = wp_buffer_borrow(run->source.view);

    for (int i = 0; i < run->stack.count; i++)
        wp_row_stream_start_over(run->stack.frames[i].input.stream);
    if (backend->uses_host_memory && !backend->gpu && run->input->stream &&
        wp_recipe_is_local(run->stack.frames->recipe)) {
        /* Applying a selection mends pixels after it has stored them. */
        run->sync = wp_row_sync_new(run->input->stream, run->input->image, !run->selects);
        wp_cpu_set_row_sync(backend, run->sync);
        return;
    }
    for (int i = 0; i < run->stack.count; i++) {
        const WpInput *input = &run->stack.frames[i].input;
        if (input->selection && !backend->uses_host_memory)
            backend->upload(backend, input->selection->pixels,
                            (WpView[]){frame_of(run, &run->selection, i)});
        wp_transfer_in(backend, input, frame_of(run, &run->source, i),
                       needs_original(run->stack.frames->recipe));
    }
}

static void bring_out(const Run *run)
{
    for (int i = 0; i < run->stack.count; i++)
        wp_transfer_out(run->backend, &run->stack.frames[i].input, frame_of(run, &run->output, i),
                        run->stack.frames[i].result);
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

void wp_pipeline_step(WpStep *step, WpSpace stored, WpCall call)
{
    g_clear_pointer(&step->list, g_array_unref);
    g_clear_pointer(&step->picture, wp_image_free);
    if (step->op->list)
        call.list = step->list = g_array_new(FALSE, FALSE, sizeof(double));
    for (int i = 0; i < WP_MAX_NUMBERS; i++)
        step->numbers[i] = NAN;
    call.numbers = step->numbers;
    call.options = &step->options;
    call.input.space = call.output.space = step_space(step, stored);
    step->op->apply(&call);
    step->method = call.method;
}

static void apply_to_frames(const Run *run, guint index, const WpBuffer *src, const WpBuffer *dst)
{
    const WpRecipe *recipe = run->stack.frames->recipe;
    WpStep *first = wp_recipe_step(recipe, index);
    int calls = first->op->takes_stacks ? 1 : run->stack.count;
    for (int i = 0; i < run->stack.count; i++) {
        WpStep *step = wp_recipe_step(run->stack.frames[i].recipe, index);
        if (i >= calls) {
            wp_options_copy(&first->options, &step->options);
            step->method = first->method;
            continue;
        }
        const WpInput *input = &run->stack.frames[i].input;
        bool is_original = step->op->needs_original && src->view.pixels == run->source.view.pixels;
        WpView selection = wp_view_frame(run->selection.view, calls, i);
        bool wants_picture = index + 1 == recipe->steps->len && wp_recipe_makes_picture(recipe);
        wp_pipeline_step(step, run->input->image->format.space,
                         (WpCall){.backend = run->backend,
                                  .input = wp_view_frame(src->view, calls, i),
                                  .sheet = wp_view_frame(run->sheet.view, calls, i),
                                  .output = wp_view_frame(dst->view, calls, i),
                                  .selection = run->input->selection ? &selection : NULL,
                                  .frames = run->stack.count / calls,
                                  .start_share = run->stack.start_share / calls,
                                  .precision = input->image->format.component,
                                  .origin = input->origin,
                                  .original = is_original ? input->image : NULL,
                                  .components = input->components,
                                  .profile = input->paints_as_srgb ? NULL : run->profile,
                                  .curves = run->curves.view.pixels,
                                  .picture = wants_picture ? &step->picture : NULL});
    }
}

/* The buffer itself where it is stored in `space`, and else room for its values in that. */
static WpBuffer room_in(const Run *run, const WpBuffer *buffer, WpSpace space)
{
    return buffer->view.format.space == space
               ? wp_buffer_borrow(buffer->view)
               : wp_buffer_new(run->backend, wp_view_floats(wp_view_in(buffer->view, space)));
}

static void copy_through_curves(const Run *run, const WpBuffer *src, const WpBuffer *dst)
{
    if (src->view.pixels != dst->view.pixels)
        wp_pointwise(run->backend,
                     (WpPointwise){.kind = WP_POINTWISE_COPY, .curves = run->curves.view.pixels},
                     (WpView[]){wp_view_in(src->view, WP_LINEAR)}, 1,
                     (WpView[]){wp_view_in(dst->view, WP_LINEAR)});
}

/* The filters' kernels know only the sRGB curve, so a profile's own take a pass each way. */
static void apply_step(const Run *run, guint index, const WpBuffer *src, const WpBuffer *dst)
{
    const WpStep *step = wp_recipe_step(run->stack.frames->recipe, index);
    if (!run->curves.view.pixels || step->op->role == WP_ROLE_FLATTENS)
        return apply_to_frames(run, index, src, dst);
    const WpValue *option = space_option(step);
    WpSpace space = option && option->number != WP_SPACE_STORED ? WP_LINEAR : WP_PERCEPTUAL;
    g_auto(WpBuffer) input = room_in(run, src, space);
    g_auto(WpBuffer) output =
        step->op->role == WP_ROLE_DRAWS ? wp_buffer_borrow(dst->view) : room_in(run, dst, space);
    copy_through_curves(run, src, &input);
    apply_to_frames(run, index, &input, &output);
    copy_through_curves(run, &output, dst);
}

static WpPointwise blending(const Run *run, WpPointwiseKind kind)
{
    return (WpPointwise){.kind = kind,
                         .curves = run->input->blends_as_srgb ? NULL : run->curves.view.pixels};
}

/* Layers mix light, as in GIMP. */
static void mix(const Run *run, WpPointwiseKind kind, WpView first, WpView second, WpView dst)
{
    dst.space = WP_LINEAR;
    wp_pointwise(run->backend, blending(run, kind),
                 (WpView[]){wp_view_in(first, WP_LINEAR), wp_view_in(second, WP_LINEAR)}, 2, &dst);
}

static bool makes_selection(const Run *run)
{
    return wp_recipe_target(run->stack.frames->recipe) == WP_TARGET_SELECTION;
}

/* The last step writes the result itself, where nothing has to follow it. */
static WpBuffer step_output(const Run *run, guint index, WpView like, bool needs_finishing)
{
    const WpRecipe *recipe = run->stack.frames->recipe;
    if (index + 1 == recipe->steps->len && run->output.view.pixels && !run->selects &&
        !run->merges && !needs_finishing)
        return wp_buffer_borrow(run->output.view);
    const WpStep *step = wp_recipe_step(recipe, index);
    /* Under a profile, WP_PERCEPTUAL must go on meaning its curves. */
    WpSpace space = space_option(step) && !run->profile
                        ? step_space(step, run->input->image->format.space)
                        : like.format.space;
    return wp_buffer_new(run->backend, wp_view_floats(wp_view_in(like, space)));
}

static void filter(Run *run, guint index)
{
    WpBuffer *current = run->has_sheet ? &run->sheet : &run->image;
    WpBuffer next = step_output(run, index, current->view, makes_selection(run));
    apply_step(run, index, current, &next);
    wp_buffer_replace(current, next);
    run->sheet_is_filtered = run->has_sheet;
}

static void take_as_image(Run *run, WpBuffer image)
{
    wp_buffer_replace(&run->image, image);
    run->sheet = (WpBuffer){0};
    run->has_sheet = run->sheet_is_filtered = false;
}

static bool only_drawing_follows(const WpRecipe *recipe, guint index)
{
    while (++index < recipe->steps->len)
        if (wp_recipe_step(recipe, index)->op->role != WP_ROLE_DRAWS)
            return false;
    return true;
}

static void draw(Run *run, guint index)
{
    const WpFrame *frame = run->stack.frames;
    if (run->sheet_is_filtered)
        take_as_image(run, run->sheet);
    if (!frame->result && only_drawing_follows(frame->recipe, index)) {
        apply_step(run, index, &run->image, &(WpBuffer){0});
        return;
    }
    WpView like = run->image.view;
    like.format = wp_sheet_format(frame->recipe, run->input);
    WpBuffer next = step_output(run, index, like, run->has_sheet);
    apply_step(run, index, &run->image, &next);
    if (run->has_sheet)
        mix(run, makes_selection(run) ? WP_POINTWISE_UNITE : WP_POINTWISE_OVER, next.view,
            run->sheet.view, next.view);
    wp_buffer_replace(&run->sheet, next);
    run->has_sheet = true;
}

static void flatten(Run *run, guint index)
{
    WpBuffer next = step_output(run, index, run->image.view, false);
    apply_step(run, index, &run->image, &next);
    wp_buffer_clear(&run->sheet);
    take_as_image(run, next);
}

static void finish_sheet(const Run *run)
{
    WpView sheet = run->has_sheet ? run->sheet.view : run->image.view, output = run->output.view;
    if (sheet.pixels == output.pixels)
        return;
    if (run->selects)
        mix(run, WP_POINTWISE_MASK, sheet, run->selection.view, run->merges ? sheet : output);
    if (run->merges)
        mix(run, WP_POINTWISE_MERGE, sheet, run->source.view, output);
    if (!run->selects && !run->merges) /* a selection with itself is only clamped */
        mix(run, makes_selection(run) ? WP_POINTWISE_UNITE : WP_POINTWISE_COPY, sheet, sheet,
            output);
}

static void finish_filter(const Run *run)
{
    /* A soft selection mixes light. Locks alone must not round through the curve. */
    bool soft = run->input->selection != NULL;
    WpView source = run->source.view;
    WpSpace space = soft ? WP_LINEAR : source.space;
    WpView inputs[] = {wp_view_in(run->image.view, space), soft ? run->selection.view : source,
                       wp_view_in(source, space)};
    WpPointwise how = blending(run, soft ? WP_POINTWISE_SELECT : WP_POINTWISE_KEEP);
    how.locked = run->input->locked;
    wp_pointwise(run->backend, how, inputs, soft ? 3 : 2,
                 (WpView[]){wp_view_in(run->output.view, space)});
}

static void enqueue(WpBackend *backend, WpStack stack, const WpMonitor *monitor)
{
    const WpRecipe *recipe = stack.frames->recipe;
    const WpInput *input = &stack.frames->input;
    bool draws = wp_recipe_draws(recipe);
    g_auto(Run) run = {.backend = backend,
                       .stack = stack,
                       .input = input,
                       .selects = !input->caller_selects &&
                                  (input->selection || (input->locked && !draws)),
                       .merges = wp_result_merges(recipe)};
    if (!wp_profile_is_srgb(input->profile) && (!input->is_mask || wp_result_is_sheet(recipe)))
        run.profile = input->profile;
    run.curves = wp_buffer_from_curves(backend, wp_input_curves(input));
    bring_in(&run);
    for (guint i = 0; i < recipe->steps->len; i++) {
        static void (*const by_role[])(Run *, guint) = {
            [WP_ROLE_FILTERS] = filter, [WP_ROLE_DRAWS] = draw, [WP_ROLE_FLATTENS] = flatten};
        by_role[wp_recipe_step(recipe, i)->op->role](&run, i);
        if (monitor->progress)
            monitor->progress((i + 1.0) / recipe->steps->len, monitor->data);
    }

    if (!stack.frames->result)
        return;
    if (draws || makes_selection(&run))
        finish_sheet(&run);
    else if (run.selects)
        finish_filter(&run);
    if (!stack.on_device)
        bring_out(&run);
}

bool wp_pipeline_run(WpBackend *backend, WpStack stack, const WpMonitor *monitor, GError **error)
{
    for (int i = 0; stack.frames->input.is_mask && i < stack.count; i++)
        default_to_stored(stack.frames[i].recipe);
    backend->memory_limit = (size_t)wp_options_int(&stack.frames->recipe->job, WP_JOB_MEMORY) << 20;
    backend->cancellable = monitor->cancellable;
    enqueue(backend, stack, monitor);
    bool done = wp_backend_finish(backend, error);
    backend->cancellable = NULL;
    return done;
}
