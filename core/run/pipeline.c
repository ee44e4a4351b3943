#include "pipeline.h"

#include "core/backend/cpu/cpu.h"
#include "core/backend/primitives/pointwise.h"
#include "core/backend/staging/bands.h"
#include "step-layer.h"
#include "transfer.h"

/* Every buffer holds the whole stack. */
typedef struct {
    WpBackend *backend;
    WpStack stack;
    const WpPlan *plan; /* the first frame's; the others are like it */
    WpBuffer source, selection;
    WpBuffer output; /* has no pixels if only to report */
    WpBuffer image;  /* what a drawing step looks at */
    WpBuffer sheet;  /* what has been drawn since */
    WpBuffer base;   /* the source, or what the last flatten made if that is needed */
    WpBuffer under;  /* what the result is laid on, in its format */
    WpBuffer curves; /* has no pixels unless the image has curves of its own */
    WpRowSync sync;  /* has no input unless it is in use */
} Run;

static void run_clear(Run *run)
{
    WpBuffer *buffers[] = {&run->source, &run->selection, &run->output, &run->image,
                           &run->sheet,  &run->base,      &run->under,  &run->curves};
    for (size_t i = 0; i < G_N_ELEMENTS(buffers); i++)
        wp_buffer_clear(buffers[i]);
    if (run->sync.input)
        wp_cpu_set_row_sync(run->backend, NULL);
    g_free(run->sync.stored);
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

/* Selecting and flattening mend pixels after they have stored them, so those rows go out at the
 * end. */
static void start_row_sync(Run *run)
{
    const WpInput *input = &run->plan->input;
    bool mends = run->plan->selects || run->plan->has_under ||
                 wp_recipe_last_step(run->plan->recipe)->op->role == WP_ROLE_FLATTENS;
    run->sync = (WpRowSync){&input->source, &input->sink, input->image,
                            mends ? NULL : run->stack.frames->output,
                            .stored = g_new0(atomic_int, input->image->height)};
    wp_cpu_set_row_sync(run->backend, &run->sync);
}

static void place_inputs(Run *run)
{
    const WpInput *first = &run->plan->input;
    run->source = place(run, first->image);
    if (!first->selection)
        return;
    run->selection = place(run, first->selection);
    for (int i = 0; !run->backend->uses_host_memory && i < run->stack.count; i++)
        wp_trip_up(run->backend, run->stack.frames[i].plan->input.selection->pixels,
                   frame_of(run, &run->selection, i));
}

static void bring_in(Run *run)
{
    WpBackend *backend = run->backend;
    const WpRowSource *source = &run->plan->input.source;
    bool is_being_read = source->fetch && !source->tile_height;
    if (backend->uses_host_memory && !backend->gpu && is_being_read && wp_plan_is_local(run->plan))
        return start_row_sync(run);
    for (int i = 0; i < run->stack.count; i++)
        wp_transfer_in(backend, run->stack.frames[i].plan, frame_of(run, &run->source, i));
}

/* Each try starts from the request, so nothing that a failed one guessed is left. */
void wp_pipeline_step(const WpFrame *frame, guint index, WpCall call)
{
    const WpStepPlan *planned = &frame->plan->steps[index];
    call.options = &planned->step->options;
    call.resolved = &wp_recipe_step(frame->result->recipe, frame->first_step + index)->options;
    wp_options_copy(call.options, call.resolved);
    if (wp_space_option(call.resolved))
        wp_space_option(call.resolved)->number = planned->space_choice;

    call.found = &frame->result->findings[frame->first_step + index];
    wp_findings_clear(call.found);
    if (planned->step->op->list)
        call.found->list = g_array_new(FALSE, FALSE, sizeof(double));
    if (index + 1 == frame->plan->count && wp_recipe_makes_picture(frame->plan->recipe)) {
        call.picture = &frame->result->image;
        g_clear_pointer(call.picture, wp_image_free);
    }
    call.input.space = call.output.space = planned->space;
    planned->step->op->apply(&call);
    if (!call.found->warning)
        call.found->warning =
            wp_layer_option_warning(wp_step_image(planned->step), frame->plan->input.image);
}

static WpLayerCache *layer_cache(const Run *run)
{
    return run->stack.on_device ? run->stack.on_device->layers : NULL;
}

static WpPointwise blending(const Run *run, WpPointwiseKind kind)
{
    return (WpPointwise){
        .kind = kind, .curves = run->plan->input.blends_as_srgb ? NULL : run->curves.view.pixels};
}

static void apply_to_frames(const Run *run, guint index, const WpBuffer *src, const WpBuffer *dst)
{
    const WpFrame *frames = run->stack.frames;
    const WpOp *op = run->plan->steps[index].step->op;
    int calls = op->takes_stacks ? 1 : run->stack.count;
    bool is_original = op->needs_original && !run->plan->gains_alpha &&
                       src->view.pixels == run->source.view.pixels;
    WpProgress whole = run->backend->progress;
    g_auto(WpBuffer) layer = wp_step_layer_get(run->backend, layer_cache(run),
                                               run->plan->steps[index].step, &run->plan->input);
    for (int i = 0; i < calls; i++) {
        run->backend->progress = wp_progress_turn(whole, i, calls);
        const WpInput *input = &frames[i].plan->input;
        WpView selection = wp_view_frame(run->selection.view, calls, i);
        wp_pipeline_step(
            &frames[i], index,
            (WpCall){.backend = run->backend,
                     .input = wp_view_frame(src->view, calls, i),
                     .above = wp_view_frame(run->sheet.view, calls, i),
                     .output = wp_view_frame(dst->view, calls, i),
                     .layer = layer.view,
                     .has_paint = run->plan->steps[index].route == WP_ROUTE_SHEET,
                     .selection = input->selection ? &selection : NULL,
                     .frames = run->stack.count / calls,
                     .start_share = run->stack.start_share / calls,
                     .precision = input->image->format.component,
                     .ceiling = run->plan->result.format.component <= WP_U32 ? 1 : input->ceiling,
                     .origin = input->origin,
                     .offset = input->offset,
                     .original = is_original ? input->image : NULL,
                     .components = input->components,
                     .profile = input->paints_as_srgb ? NULL : run->plan->profile,
                     .curves = op->role == WP_ROLE_DRAWS ? blending(run, WP_POINTWISE_OVER).curves
                                                         : run->curves.view.pixels});
    }
    for (int i = calls; i < run->stack.count; i++) {
        wp_options_copy(&wp_recipe_step(frames->result->recipe, index)->options,
                        &wp_recipe_step(frames[i].result->recipe, index)->options);
        frames[i].result->findings[index].method = frames->result->findings[index].method;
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
    const WpStepPlan *planned = &run->plan->steps[index];
    WpRole role = planned->step->op->role;
    if (!run->curves.view.pixels || role == WP_ROLE_FLATTENS)
        return apply_to_frames(run, index, src, dst);
    WpSpace space = planned->space_choice == WP_SPACE_STORED ? WP_PERCEPTUAL : WP_LINEAR;
    g_auto(WpBuffer) input = room_in(run, src, space);
    g_auto(WpBuffer) output =
        role == WP_ROLE_DRAWS ? wp_buffer_borrow(dst->view) : room_in(run, dst, space);
    copy_through_curves(run, src, &input);
    apply_to_frames(run, index, &input, &output);
    copy_through_curves(run, &output, dst);
}

/* Layers mix light, as in GIMP. */
static void mix(const Run *run, WpPointwiseKind kind, WpView first, WpView second, WpView dst)
{
    dst.space = WP_LINEAR;
    wp_pointwise(run->backend, blending(run, kind),
                 (WpView[]){wp_view_in(first, WP_LINEAR), wp_view_in(second, WP_LINEAR)}, 2, &dst);
}

static WpBuffer step_output(const Run *run, const WpStepPlan *planned)
{
    if (planned->route != WP_ROUTE_FLOATS)
        return wp_buffer_borrow(planned->route == WP_ROUTE_RESULT ? run->output.view : (WpView){0});
    WpImage shape = {NULL, run->source.view.width, run->source.view.height, planned->floats};
    return wp_buffer_new(run->backend, wp_image_view(&shape));
}

static void run_step(Run *run, guint index)
{
    const WpStepPlan *planned = &run->plan->steps[index];
    WpRole role = planned->step->op->role;
    if (planned->route == WP_ROUTE_SHEET)
        return apply_step(run, index, &run->image, &run->sheet);
    if (planned->adopts_sheet) {
        wp_buffer_replace(&run->image, run->sheet);
        run->sheet = (WpBuffer){0};
    }
    if (role == WP_ROLE_FLATTENS && !planned->has_sheet) {
        run->sheet = run->image;
        run->image = run->base;
        run->base = (WpBuffer){0};
    }
    WpBuffer *src = role == WP_ROLE_FILTERS && planned->has_sheet ? &run->sheet : &run->image;
    WpBuffer next = step_output(run, planned);
    apply_step(run, index, src, &next);
    if (role == WP_ROLE_DRAWS && planned->has_sheet && planned->route != WP_ROUTE_NOWHERE)
        mix(run, run->plan->makes_selection ? WP_POINTWISE_UNITE : WP_POINTWISE_OVER, next.view,
            run->sheet.view, next.view);
    if (role == WP_ROLE_FLATTENS) {
        wp_buffer_replace(&run->sheet, (WpBuffer){0});
        wp_buffer_replace(&run->base, planned->keeps_base ? next : (WpBuffer){0});
        next = planned->keeps_base ? wp_buffer_borrow(next.view) : next;
    }
    wp_buffer_replace(role == WP_ROLE_DRAWS ? &run->sheet : src, next);
}

static void finish_sheet(const Run *run)
{
    const WpPlan *plan = run->plan;
    WpView sheet = run->sheet.view.width ? run->sheet.view : run->image.view;
    WpView output = run->output.view;
    if (sheet.pixels == output.pixels)
        return;
    if (plan->selects)
        mix(run, WP_POINTWISE_MASK, sheet, run->selection.view, plan->merges ? sheet : output);
    if (plan->merges)
        mix(run, WP_POINTWISE_MERGE, sheet, run->source.view, output);
    if (!plan->selects && !plan->merges) /* a selection with itself is only clamped */
        mix(run, plan->makes_selection ? WP_POINTWISE_UNITE : WP_POINTWISE_COPY, sheet, sheet,
            output);
}

static void finish_filter(const Run *run)
{
    /* A soft selection mixes light. Locks alone must not round through the curve. */
    bool soft = run->plan->input.selection != NULL;
    WpView source = run->source.view;
    WpSpace space = soft ? WP_LINEAR : source.space;
    WpView inputs[] = {wp_view_in(run->image.view, space), soft ? run->selection.view : source,
                       wp_view_in(source, space)};
    WpPointwise how = blending(run, soft ? WP_POINTWISE_SELECT : WP_POINTWISE_KEEP);
    how.locked = run->plan->input.locked;
    wp_pointwise(run->backend, how, inputs, soft ? 3 : 2,
                 (WpView[]){wp_view_in(run->output.view, space)});
}

static void start_under(Run *run)
{
    const WpPlan *plan = run->plan;
    const WpOnDevice *on_device = run->stack.on_device;
    run->under =
        on_device && plan->input.has_earlier
            ? wp_buffer_borrow(on_device->earlier)
            : wp_layer_cache_get(layer_cache(run), run->backend, wp_recipe_into(plan->recipe),
                                 wp_input_area(&plan->input));
    if (!wp_format_equals(run->under.view.format, run->output.view.format)) {
        WpBuffer converted = wp_buffer_new(run->backend, run->output.view);
        wp_copy_pixels(run->backend, run->under.view, converted.view);
        wp_buffer_replace(&run->under, converted);
    }
    if (!plan->paints_under)
        return;
    wp_keep_pixels(run->backend, run->under.view, run->output.view);
    run->sheet = wp_buffer_borrow(run->output.view);
}

static void finish_under(const Run *run)
{
    WpView output = wp_view_in(run->output.view, WP_LINEAR);
    WpView under = wp_view_in(run->under.view, WP_LINEAR);
    if (!run->plan->paints_under)
        mix(run, WP_POINTWISE_MERGE, run->sheet.view.width ? run->sheet.view : run->image.view,
            under, output);
    if (run->plan->selects)
        wp_pointwise(run->backend, blending(run, WP_POINTWISE_SELECT),
                     (WpView[]){output, run->selection.view, under}, 3, &output);
}

static void add_alpha(Run *run)
{
    WpView shape = run->source.view;
    shape.format.has_alpha = true;
    WpBuffer source = wp_buffer_new(run->backend, shape);
    wp_copy_pixels(run->backend, run->source.view, source.view);
    wp_buffer_replace(&run->source, source);
}

static void compute(Run *run)
{
    const WpPlan *plan = run->plan;
    WpProgress whole = run->backend->progress;
    run->backend->progress = wp_progress_part(whole, 0, 0);
    if (plan->gains_alpha)
        add_alpha(run);
    if (plan->has_under)
        start_under(run);
    run->image = run->base = wp_buffer_borrow(run->source.view);
    for (guint i = 0; i < plan->count; i++) {
        run->backend->progress = wp_progress_turn(whole, i, plan->count);
        run_step(run, i);
    }
    run->backend->progress = wp_progress_part(whole, 1, 1);
    if (plan->has_under)
        finish_under(run);
    else if (plan->makes_pixels && (plan->draws || plan->makes_selection))
        finish_sheet(run);
    else if (plan->makes_pixels && plan->selects)
        finish_filter(run);
}

/* A sink hears of uniform tiles before its first row, so those need the whole result. */
static bool run_in_bands(const Run *run)
{
    const WpPlan *plan = run->plan;
    if (run->backend->uses_host_memory || run->stack.count > 1 || !plan->makes_pixels ||
        !wp_plan_is_local(plan) || plan->has_layers || plan->input.sink.uniform_tiles ||
        !wp_backend_ok(run->backend))
        return false;
    g_autoptr(WpBackend) bands = wp_bands_new(run->backend, run->source.view.height);
    g_auto(Run) noted = {bands,
                         run->stack,
                         plan,
                         .source = wp_buffer_borrow(run->source.view),
                         .selection = wp_buffer_borrow(run->selection.view),
                         .curves = wp_buffer_borrow(run->curves.view)};
    noted.output = place(&noted, run->stack.frames->output);
    compute(&noted);
    return wp_transfer_in_bands(bands, plan, run->source.view, noted.output.view,
                                run->stack.frames->output);
}

static void enqueue(WpBackend *backend, WpStack stack)
{
    const WpPlan *plan = stack.frames->plan;
    g_auto(Run) run = {backend, stack, plan,
                       .curves = wp_buffer_from_curves(backend, plan->curves)};
    if (stack.on_device) {
        run.source = wp_buffer_borrow(stack.on_device->source);
        run.selection = wp_buffer_borrow(stack.on_device->selection);
        run.output = wp_buffer_borrow(stack.on_device->output);
        return compute(&run);
    }
    place_inputs(&run);
    if (run_in_bands(&run))
        return;
    if (plan->makes_pixels)
        run.output = place(&run, stack.frames->output);
    bring_in(&run);
    compute(&run);
    for (int i = 0; plan->makes_pixels && i < stack.count; i++)
        wp_transfer_out(backend, &stack.frames[i].plan->input.sink, frame_of(&run, &run.output, i),
                        stack.frames[i].output, run.sync.delivered);
}

static void sign(WpResult *result, const WpBackend *backend)
{
    result->device = backend->has_used_cpu ? "mixed" : backend->kind;
    g_free(result->device_name);
    result->device_name = g_strdup(backend->name);
    result->is_resident = backend->is_resident;
    if (backend->has_used_cpu && !result->notice)
        result->notice = g_strdup(
            _("The image exceeds the GPU's memory, so the CPU did what needs all of it at once"));
}

bool wp_pipeline_run(WpBackend *backend, WpStack stack, const WpMonitor *monitor, GError **error)
{
    const WpOptions *job = &stack.frames->plan->recipe->job;
    backend->memory_limit = (size_t)wp_options_int(job, WP_JOB_MEMORY) << 20;
    WpMonitor outer = backend->monitor;
    backend->monitor = *monitor;
    backend->progress = (WpProgress){0, 1};
    backend->has_used_cpu = false;
    enqueue(backend, stack);
    bool done = wp_backend_finish(backend, error);
    backend->monitor = outer;
    for (int i = 0; done && i < stack.count; i++)
        sign(stack.frames[i].result, backend);
    return done;
}
