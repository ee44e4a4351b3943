#include "preview.h"

#include "attempt.h"
#include "core/algo/drawing/overlay.h"
#include "core/backend/cpu/convert.h"
#include "core/backend/primitives/render-viewport.h"
#include "core/backend/staging/trip.h"
#include "sketch.h"

/* What is selected shows as GIMP's quick mask would show the rest. */
#define SELECTION_TINT 0xff000080

struct WpPreview {
    WpAttempt attempt;
    WpInput input;
    WpMonitor monitor;
    WpBackend *backend;
    int device; /* as the option has it */
    WpBuffer source, selection;
    WpLayerCache *layers;
    WpBackdrop backdrop;
    WpBuffer result;
    bool is_sheet, is_below, is_picture, is_paint;

    /* Each click of a bucket tool adds a step. The sheet of all but the last is kept. */
    WpBuffer earlier;
    char *earlier_key, *whole_key;
};

/* One call's work, for each back end that tries it. Without a plan it only sends the source. */
typedef struct {
    WpPreview *preview;
    const WpPlan *plan;
    WpResult *result;
} Update;

static void share(WpLayer **own, WpLayer *other)
{
    wp_layer_ref(other);
    wp_layer_unref(*own);
    *own = other;
}

void wp_backdrop_set(WpBackdrop *backdrop, WpBackdrop from)
{
    for (size_t i = 0; i < G_N_ELEMENTS(from.views); i++)
        share(&backdrop->views[i], from.views[i]);
    share(&backdrop->paint, from.paint);
}

void wp_preview_set_backdrop(WpPreview *preview, WpBackdrop backdrop)
{
    wp_backdrop_set(&preview->backdrop, backdrop);
}

WpPreview *wp_preview_new(WpDevices *devices, WpInput input)
{
    WpPreview *preview = g_new0(WpPreview, 1);
    preview->attempt.devices = devices;
    preview->layers = wp_layer_cache_new();
    preview->input = input;
    preview->input.caller_selects = false;
    return preview;
}

static void forget_results(WpPreview *preview)
{
    wp_buffer_replace(&preview->result, (WpBuffer){0});
    wp_buffer_replace(&preview->earlier, (WpBuffer){0});
    g_clear_pointer(&preview->earlier_key, g_free);
    g_clear_pointer(&preview->whole_key, g_free);
}

static void leave_backend(WpPreview *preview)
{
    forget_results(preview);
    wp_layer_cache_sweep(preview->layers, true);
    wp_buffer_replace(&preview->source, (WpBuffer){0});
    wp_buffer_replace(&preview->selection, (WpBuffer){0});
    if (!preview->backend)
        return;
    wp_backend_finish(preview->backend, NULL);
    preview->backend->monitor = (WpMonitor){0};
    preview->backend = NULL;
}

/* Each move of a slider cancels, which must not cost the source its place. */
static void recover(WpPreview *preview)
{
    const WpBackend *backend = preview->backend;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): there is always a CPU to move to */
    if (backend->is_lost || backend->gpu ||
        !g_cancellable_is_cancelled(preview->monitor.cancellable))
        leave_backend(preview);
}

void wp_preview_watch(WpPreview *preview, WpMonitor monitor)
{
    preview->monitor = monitor;
    if (preview->backend)
        preview->backend->monitor = monitor;
}

void wp_preview_trim(WpPreview *preview)
{
    if (!wp_devices_trim(preview->attempt.devices, preview->monitor.cancellable))
        leave_backend(preview);
}

void wp_preview_free(WpPreview *preview)
{
    if (!preview)
        return;
    leave_backend(preview);
    wp_layer_cache_free(preview->layers);
    wp_backdrop_set(&preview->backdrop, (WpBackdrop){0});
    g_clear_error(&preview->attempt.cause);
    g_free(preview);
}

static bool move_to(WpPreview *preview, WpBackend *backend, GError **error)
{
    if (backend == preview->backend)
        return true;
    leave_backend(preview);
    preview->backend = backend;
    backend->memory_limit = 0;
    backend->monitor = preview->monitor;
    preview->source = wp_trip_from_host(backend, wp_image_view(preview->input.image));
    if (preview->input.selection)
        preview->selection = wp_trip_from_host(backend, wp_image_view(preview->input.selection));
    if (wp_backend_finish(backend, error))
        return true;
    leave_backend(preview);
    return false;
}

static bool run_into(const Update *update, const WpRecipe *recipe, guint first_step,
                     WpBuffer *output, GError **error)
{
    WpPreview *preview = update->preview;
    WpInput input = preview->input;
    input.has_earlier = first_step > 0;
    g_autofree WpPlan *plan = wp_plan_new(recipe, input);
    WpView shape = wp_image_view(&plan->result), old = output->view;
    /* Fresh host memory is slow to touch. */
    if (!plan->makes_pixels || !output->owner || old.width != shape.width ||
        old.height != shape.height || !wp_format_equals(old.format, shape.format)) {
        wp_buffer_replace(output, (WpBuffer){0});
        if (plan->makes_pixels)
            *output = wp_buffer_new(preview->backend, shape);
    }
    WpOnDevice on_device = {preview->source.view, preview->selection.view, output->view,
                            preview->earlier.view, preview->layers};
    return wp_pipeline_run(
        preview->backend,
        (WpStack){&(WpFrame){plan, update->result, NULL, first_step}, 1, 1, &on_device},
        &preview->monitor, error);
}

static WpRecipe *copy_steps(const WpRecipe *recipe, guint first, guint count)
{
    WpRecipe *part = wp_recipe_copy(recipe);
    g_array_set_size(part->steps, first + count);
    g_array_remove_range(part->steps, 0, first);
    return part;
}

static bool only_paints(const WpRecipe *recipe)
{
    bool paints = wp_recipe_target(recipe) == WP_TARGET_LAYER;
    for (guint i = 0; i < recipe->steps->len; i++)
        paints &= wp_recipe_step(recipe, i)->op->is_bucket;
    return paints;
}

static char *key_of(const WpRecipe *recipe)
{
    g_autofree char *steps = wp_recipe_steps_to_text(recipe);
    return g_strconcat(steps, " ", recipe->job.values[WP_JOB_INTO].text, NULL);
}

static bool update_earlier(const Update *update, const WpRecipe *steps, GError **error)
{
    WpPreview *preview = update->preview;
    g_autofree char *key = key_of(steps);
    if (g_strcmp0(key, preview->earlier_key) == 0)
        return true;
    g_clear_pointer(&preview->earlier_key, g_free);
    if (g_strcmp0(key, preview->whole_key) == 0) {
        WpBuffer spare = preview->earlier;
        preview->earlier = preview->result;
        preview->result = spare;
    } else if (!run_into(update, steps, 0, &preview->earlier, error)) {
        return false;
    }
    preview->earlier_key = g_steal_pointer(&key);
    return true;
}

/* A soft selection applies once, to the finished sheet, so under one the steps run together. */
static bool run_steps(const Update *update, GError **error)
{
    WpPreview *preview = update->preview;
    const WpRecipe *recipe = update->plan->recipe;
    g_autofree char *key = only_paints(recipe) && !preview->input.selection ? key_of(recipe) : NULL;
    guint kept = key ? recipe->steps->len - 1 : 0;
    g_autoptr(WpRecipe) earlier = copy_steps(recipe, 0, kept),
                        latest = copy_steps(recipe, kept, recipe->steps->len - kept);
    if (!kept) {
        wp_buffer_replace(&preview->earlier, (WpBuffer){0});
        g_clear_pointer(&preview->earlier_key, g_free);
    }
    bool done = (!kept || update_earlier(update, earlier, error)) &&
                run_into(update, latest, kept, &preview->result, error);
    g_free(preview->whole_key);
    preview->whole_key = done ? g_steal_pointer(&key) : NULL;
    return done;
}

/* Turns what the recipe made into a layer to look at. */
static void present(WpPreview *preview, const WpPlan *plan, const WpResult *result)
{
    WpBackend *backend = preview->backend;
    WpTarget target = wp_recipe_target(plan->recipe);
    preview->is_picture = result->image != NULL;
    preview->is_sheet = plan->is_sheet && plan->makes_pixels;
    preview->is_paint = preview->is_sheet && !plan->makes_selection;
    preview->is_below = target == WP_TARGET_LAYER &&
                        wp_options_int(&plan->recipe->job, WP_JOB_PLACE) == WP_PLACE_BELOW;
    if (result->image) {
        preview->result = wp_buffer_new(backend, wp_image_view(result->image));
        wp_backend_write(backend, result->image->pixels, &preview->result.view);
    } else if (plan->makes_selection) {
        WpView shape = preview->result.view;
        shape.format = WP_SCREEN_FORMAT;
        shape.space = shape.format.space;
        WpBuffer tint = wp_buffer_new(backend, shape);
        wp_overlay_paint(backend, tint.view, preview->result.view, SELECTION_TINT, NULL, 1);
        wp_buffer_replace(&preview->result, tint);
    }
}

static bool update_on(void *data, WpBackend *backend, GError **error)
{
    Update *update = data;
    WpPreview *preview = update->preview;
    if (!move_to(preview, backend, error))
        return false;
    if (!update->plan)
        return true;
    wp_layer_cache_sweep(preview->layers, false);
    update->result = wp_result_new(update->plan->recipe);
    if (run_steps(update, error)) {
        present(preview, update->plan, update->result);
        if (wp_backend_finish(backend, error))
            return true;
    }
    g_clear_pointer(&update->result, wp_result_free);
    recover(preview);
    return false;
}

/* Many updates share the start and the source's way up, so only tiles can be too slow. */
static bool prefers_gpu(void *data, WpBackend *gpu, WpGpuState state)
{
    const Update *update = data;
    return state != WP_GPU_TILED ||
           (update->plan &&
            wp_gpu_finishes_first(wp_devices_cpu(update->preview->attempt.devices), gpu, state,
                                  (WpStack){&(WpFrame){.plan = update->plan}, 1, 1, NULL}));
}

static bool attempt(Update *update, const WpRecipe *recipe, GError **error)
{
    WpPreview *preview = update->preview;
    const WpValue *device = &recipe->job.values[WP_JOB_DEVICE];
    int index = device->is_auto ? 0 : (int)device->number;
    if (index != preview->device) /* opening one GPU closes another */
        leave_backend(preview);
    preview->device = index;
    preview->attempt.run = update_on;
    preview->attempt.prefers_gpu = prefers_gpu;
    preview->attempt.data = update;
    return wp_attempt_run(&preview->attempt, &recipe->job, preview->monitor.cancellable, error);
}

void wp_preview_start(WpPreview *preview, const WpRecipe *recipe)
{
    attempt(&(Update){.preview = preview}, recipe, NULL);
}

WpResult *wp_preview_update(WpPreview *preview, const WpRecipe *recipe, GError **error)
{
    const WpImage *image = preview->input.image;
    Update update = {.preview = preview};
    if (recipe && wp_recipe_fits(recipe, (WpRect){0, 0, image->width, image->height}, error)) {
        /* Where no pixels are wanted, the preview still shows what was found. */
        g_autoptr(WpRecipe) shown = wp_recipe_copy(recipe);
        WpValue *target = &shown->job.values[WP_JOB_TARGET];
        if (target->number == WP_TARGET_PATH || target->number == WP_TARGET_NONE)
            target->number = WP_TARGET_LAYER;
        g_autofree WpPlan *plan = wp_plan_new(shown, preview->input);
        update.plan = plan;
        attempt(&update, shown, error);
    }
    if (update.result)
        wp_attempt_explain(&preview->attempt, update.result);
    else
        forget_results(preview);
    return update.result;
}

static WpView view_of(WpPreview *preview, WpLayer *layer, WpBuffer *held)
{
    *held = wp_layer_cache_get(preview->layers, preview->backend, layer,
                               wp_input_area(&preview->input));
    return held->view;
}

/* The result, or else the backdrop's paint; or it is empty. */
static WpView top_view(WpPreview *preview, bool at_result, WpBuffer *held)
{
    if (at_result && preview->result.owner)
        return preview->result.view;
    return preview->backdrop.paint ? view_of(preview, preview->backdrop.paint, held) : (WpView){0};
}

static WpImage *look_among(WpPreview *preview, WpView paint, WpViewport viewport, GError **error)
{
    WpBuffer held[WP_VIEWPORT_MAX_LAYERS] = {0};
    WpView layers[WP_VIEWPORT_MAX_LAYERS] = {[3] = paint};
    for (int i = 0; i < (paint.width ? 3 : 1); i++)
        layers[i] = view_of(preview, preview->backdrop.views[i], &held[i]);
    WpImage *image = wp_look(preview->backend, layers, paint.width ? 4 : 1, viewport,
                             paint.width ? WP_LOOK_BACKDROP : WP_LOOK_STACKED, error);
    for (size_t i = 0; i < G_N_ELEMENTS(held); i++)
        wp_buffer_clear(&held[i]);
    return image;
}

static WpImage *look(WpPreview *preview, WpViewport viewport, bool at_result, GError **error)
{
    g_auto(WpBuffer) held = {0};
    WpView top = top_view(preview, at_result, &held), source = preview->source.view;
    bool has_result = at_result && preview->result.owner;
    if (preview->backdrop.views[0] && (!has_result || preview->is_paint))
        return look_among(preview, top, viewport, error);
    if (!top.width)
        return wp_look(preview->backend, &source, 1, viewport, WP_LOOK_STACKED, error);
    if (has_result && !preview->is_sheet)
        return wp_look(preview->backend, &top, 1, viewport,
                       preview->is_picture ? WP_LOOK_STRETCHED : WP_LOOK_STACKED, error);
    WpView layers[] = {preview->is_below ? top : source, preview->is_below ? source : top};
    return wp_look(preview->backend, layers, 2, viewport, WP_LOOK_STACKED, error);
}

WpImage *wp_preview_look(WpPreview *preview, WpViewport viewport, bool at_result, GError **error)
{
    if (!preview->backend && !move_to(preview, wp_devices_cpu(preview->attempt.devices), error))
        return NULL;
    WpImage *image = look(preview, viewport, at_result, error);
    if (!image)
        recover(preview);
    return image;
}

guint32 wp_preview_pick(WpPreview *preview, WpPoint pixel)
{
    WpViewport there = {pixel.x, pixel.y, 1, 1, 1};
    g_autoptr(WpImage) shown = wp_preview_look(preview, there, true, NULL);
    g_auto(WpBuffer) held = {0};
    WpView top = shown ? top_view(preview, true, &held) : (WpView){0};
    g_autoptr(WpImage) paint =
        top.width ? wp_look(preview->backend, &top, 1, there, WP_LOOK_STACKED, NULL) : NULL;
    const WpImage *picked = paint && paint->pixels[3] ? paint : shown;
    if (!picked)
        return 0;
    WpPixel color = wp_image_pixel(picked, (WpPoint){0, 0}, WP_PERCEPTUAL);
    const WpInput *input = &preview->input;
    if (!input->paints_as_srgb && !wp_profile_is_srgb(input->profile) &&
        wp_profile_colors(input->profile) == 3) {
        color = wp_change_colors(color, WP_PERCEPTUAL, input->image->format.space);
        wp_profile_to_srgb(input->profile, &color, 1);
    }
    return (guint32)wp_quantize(color.r, UINT8_MAX) << 24 | wp_quantize(color.g, UINT8_MAX) << 16 |
           wp_quantize(color.b, UINT8_MAX) << 8 | wp_quantize(color.a, UINT8_MAX);
}

WpImage *wp_preview_sketch(WpPreview *preview, const WpRecipe *recipe, WpViewport viewport)
{
    if (!preview->backend)
        return NULL;
    g_autoptr(GError) error = NULL;
    WpImage *image = wp_sketch(preview->backend, recipe, preview->input, viewport, &error);
    if (error && !g_error_matches(error, WP_ERROR, WP_ERROR_INPUT))
        recover(preview);
    return image;
}
