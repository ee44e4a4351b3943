#include "preview.h"

#include "core/algo/drawing/overlay.h"
#include "core/backend/primitives/pointwise.h"
#include "core/backend/primitives/render-viewport.h"

/* What is selected shows as GIMP's quick mask would show the rest. */
#define SELECTION_TINT 0xff000080

static const WpFormat screen_format = {WP_U8, WP_PERCEPTUAL, 3, true};

struct WpPreview {
    WpDevices *devices;
    WpInput input;
    GError *gpu_fault; /* why device=auto has left the GPU */

    WpBackend *backend;
    int device; /* as the option has it */
    WpBuffer source, selection;
    WpBuffer result;
    bool is_sheet, is_below, is_picture;

    /* Each click of a bucket tool adds a step. The sheet of all but the last is kept. */
    WpBuffer earlier;
    char *earlier_key, *whole_key;
};

WpPreview *wp_preview_new(WpDevices *devices, WpInput input)
{
    WpPreview *preview = g_new0(WpPreview, 1);
    preview->devices = devices;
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
    wp_buffer_replace(&preview->source, (WpBuffer){0});
    wp_buffer_replace(&preview->selection, (WpBuffer){0});
    if (preview->backend)
        wp_backend_finish(preview->backend, NULL);
    preview->backend = NULL;
}

void wp_preview_free(WpPreview *preview)
{
    if (!preview)
        return;
    leave_backend(preview);
    g_clear_error(&preview->gpu_fault);
    g_free(preview);
}

static bool move_to(WpPreview *preview, int device, GError **error)
{
    if (preview->backend && device == preview->device)
        return true;
    leave_backend(preview); /* first, since opening one GPU closes another */
    WpBackend *backend = device == WP_DEVICE_CPU ? wp_devices_cpu(preview->devices)
                                                 : wp_devices_gpu(preview->devices, device, error);
    if (!backend)
        return false;
    preview->backend = backend;
    preview->device = device;
    backend->memory_limit = 0;
    preview->source = wp_buffer_from_host(backend, wp_image_view(preview->input.image));
    if (preview->input.selection)
        preview->selection = wp_buffer_from_host(backend, wp_image_view(preview->input.selection));
    if (wp_backend_finish(backend, error))
        return true;
    leave_backend(preview);
    return false;
}

static bool run_into(WpPreview *preview, WpRecipe *recipe, WpBuffer *output,
                     GCancellable *cancellable, GError **error)
{
    WpInput input = preview->input;
    if (wp_recipe_target(recipe) == WP_TARGET_SELECTION) /* which replaces the old one */
        input.selection = NULL;
    WpImage shape = {NULL, input.image->width, input.image->height,
                     wp_result_format(recipe, &input)};
    bool has_pixels = wp_recipe_makes_pixels(recipe);
    /* Fresh host memory is slow to touch. */
    if (!has_pixels || !output->owner || preview->is_picture ||
        !wp_format_equals(output->view.format, shape.format)) {
        wp_buffer_replace(output, (WpBuffer){0});
        if (has_pixels)
            *output = wp_buffer_new(preview->backend, wp_image_view(&shape));
    }
    preview->is_picture = false;
    WpOnDevice on_device = {preview->source.view, preview->selection.view, output->view};
    WpFrame frame = {input, recipe, has_pixels ? &shape : NULL};
    return wp_pipeline_run(preview->backend, (WpStack){&frame, 1, 1, &on_device},
                           &(WpMonitor){.cancellable = cancellable}, error);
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
        paints &= wp_recipe_step(recipe, i)->op->role == WP_ROLE_DRAWS &&
                  !wp_recipe_step(recipe, i)->op->list;
    return paints;
}

static bool update_earlier(WpPreview *preview, WpRecipe *steps, GCancellable *cancellable,
                           GError **error)
{
    g_autofree char *key = wp_recipe_steps_to_text(steps);
    if (g_strcmp0(key, preview->earlier_key) == 0)
        return true;
    g_free(preview->earlier_key);
    preview->earlier_key = g_strdup(key);
    if (g_strcmp0(key, preview->whole_key) != 0)
        return run_into(preview, steps, &preview->earlier, cancellable, error);
    if (preview->earlier.owner) {
        WpView sheets[] = {wp_view_in(preview->result.view, WP_LINEAR),
                           wp_view_in(preview->earlier.view, WP_LINEAR)};
        wp_pointwise(preview->backend, (WpPointwise){.kind = WP_POINTWISE_OVER}, sheets, 2, sheets);
    }
    wp_buffer_replace(&preview->earlier, preview->result);
    preview->result = (WpBuffer){0};
    return true;
}

/* A soft selection applies once, to the finished sheet, so under one the steps run together. */
static bool run_steps(WpPreview *preview, WpRecipe *recipe, GCancellable *cancellable,
                      GError **error)
{
    guint last = recipe->steps->len - 1;
    char *key =
        only_paints(recipe) && !preview->input.selection ? wp_recipe_steps_to_text(recipe) : NULL;
    bool done;
    if (key && last > 0) {
        g_autoptr(WpRecipe) earlier = copy_steps(recipe, 0, last),
                            latest = copy_steps(recipe, last, 1);
        done = update_earlier(preview, earlier, cancellable, error) &&
               run_into(preview, latest, &preview->result, cancellable, error);
        WpStep ran = *wp_recipe_step(latest, 0);
        *wp_recipe_step(latest, 0) = *wp_recipe_step(recipe, last);
        *wp_recipe_step(recipe, last) = ran;
    } else {
        wp_buffer_replace(&preview->earlier, (WpBuffer){0});
        g_clear_pointer(&preview->earlier_key, g_free);
        done = run_into(preview, recipe, &preview->result, cancellable, error);
    }
    g_free(preview->whole_key);
    preview->whole_key = key;
    return done;
}

/* Turns what the recipe made into a layer to look at. */
static void present(WpPreview *preview, WpResult *result)
{
    WpBackend *backend = preview->backend;
    const WpRecipe *recipe = result->recipe;
    WpTarget target = wp_recipe_target(recipe);
    result->image = g_steal_pointer(&wp_recipe_last_step(recipe)->picture);
    preview->is_picture = result->image != NULL;
    preview->is_sheet = target == WP_TARGET_SELECTION ||
                        (target == WP_TARGET_LAYER && wp_recipe_draws(recipe) && !result->image);
    preview->is_below =
        target == WP_TARGET_LAYER && wp_options_int(&recipe->job, WP_JOB_PLACE) == WP_PLACE_BELOW;
    if (result->image) {
        preview->result = wp_buffer_new(backend, wp_image_view(result->image));
        wp_backend_write(backend, result->image->pixels, &preview->result.view);
    } else if (target == WP_TARGET_SELECTION) {
        WpView shape = preview->result.view;
        shape.format = screen_format;
        shape.space = screen_format.space;
        WpBuffer tint = wp_buffer_new(backend, shape);
        wp_overlay_paint(backend, tint.view, preview->result.view, SELECTION_TINT, NULL, 1);
        wp_buffer_replace(&preview->result, tint);
    }
}

static WpResult *update_on(WpPreview *preview, int device, const WpRecipe *recipe,
                           GCancellable *cancellable, GError **error)
{
    if (!move_to(preview, device, error))
        return NULL;
    g_autoptr(WpResult) result = g_new0(WpResult, 1);
    result->recipe = wp_recipe_copy(recipe);
    result->device = preview->backend->kind;
    result->device_name = g_strdup(preview->backend->name);
    /* Where no pixels are wanted, the preview still shows what was found. */
    WpValue *target = &result->recipe->job.values[WP_JOB_TARGET];
    if (target->number == WP_TARGET_PATH || target->number == WP_TARGET_NONE)
        target->number = WP_TARGET_LAYER;

    if (run_steps(preview, result->recipe, cancellable, error)) {
        present(preview, result);
        if (wp_backend_finish(preview->backend, error))
            return g_steal_pointer(&result);
    }
    forget_results(preview);
    return NULL;
}

void wp_preview_start(WpPreview *preview, const WpRecipe *recipe)
{
    const WpValue *device = &recipe->job.values[WP_JOB_DEVICE];
    if (!device->is_auto)
        move_to(preview, (int)device->number, NULL);
    else if (!preview->gpu_fault)
        move_to(preview, 0, &preview->gpu_fault);
}

WpResult *wp_preview_update(WpPreview *preview, const WpRecipe *recipe, GCancellable *cancellable,
                            GError **error)
{
    const WpImage *image = preview->input.image;
    if (!recipe || !wp_recipe_fits(recipe, (WpRect){0, 0, image->width, image->height}, error)) {
        forget_results(preview);
        return NULL;
    }
    const WpValue *device = &recipe->job.values[WP_JOB_DEVICE];
    g_autoptr(GError) own_fault = NULL;
    GError **fault = device->is_auto ? &preview->gpu_fault : &own_fault;
    int wanted = device->is_auto ? 0 : (int)device->number;
    WpResult *result = *fault ? NULL : update_on(preview, wanted, recipe, cancellable, fault);
    if (result)
        return result;

    /* The call itself will take the image in parts. */
    bool is_too_large =
        wanted != WP_DEVICE_CPU && g_error_matches(*fault, WP_ERROR, WP_ERROR_MEMORY);
    if (g_error_matches(*fault, G_IO_ERROR, G_IO_ERROR_CANCELLED) ||
        !(device->is_auto || is_too_large))
        g_propagate_error(error, g_steal_pointer(fault));
    else if ((result = update_on(preview, WP_DEVICE_CPU, recipe, cancellable, error)))
        result->notice = g_strdup((*fault)->message);
    return result;
}

/* From the bottom up. Returns their number. */
static int list_layers(const WpPreview *preview, bool at_result, WpView *layers)
{
    int count = 0;
    bool has_result = at_result && preview->result.owner;
    if (!has_result || (preview->is_sheet && !preview->is_below))
        layers[count++] = preview->source.view;
    if (has_result && preview->earlier.owner)
        layers[count++] = preview->earlier.view;
    if (has_result)
        layers[count++] = preview->result.view;
    if (has_result && preview->is_sheet && preview->is_below)
        layers[count++] = preview->source.view;
    for (int i = 0; i < count; i++)
        layers[i].space = WP_LINEAR;
    return count;
}

static int64_t to_fixed(double pixels)
{
    return llround(ldexp(pixels, WP_VIEWPORT_BITS));
}

WpImage *wp_preview_look(WpPreview *preview, WpViewport viewport, bool at_result, GError **error)
{
    g_autoptr(WpImage) image = wp_image_new(viewport.width, viewport.height, screen_format, error);
    if (!image || (!preview->backend && !move_to(preview, WP_DEVICE_CPU, error)))
        return NULL;
    WpView layers[WP_VIEWPORT_MAX_LAYERS];
    int count = list_layers(preview, at_result, layers);
    WpViewportGrid where = {to_fixed(viewport.x), to_fixed(viewport.y), to_fixed(1 / viewport.zoom),
                            to_fixed(1 / viewport.zoom)};
    if (at_result && preview->result.owner && preview->is_picture)
        where = (WpViewportGrid){0, 0, to_fixed((double)layers->width / viewport.width),
                                 to_fixed((double)layers->height / viewport.height)};

    WpBackend *backend = preview->backend;
    backend->memory_limit = 0;
    WpBuffer shown = wp_buffer_new(backend, wp_image_view(image));
    wp_render_viewport(backend, layers, count, where,
                       (WpView[]){wp_view_premultiplied(wp_view_in(shown.view, WP_LINEAR))});
    wp_backend_read(backend, &shown.view, image->pixels);
    wp_buffer_clear(&shown);
    if (wp_backend_finish(backend, error))
        return g_steal_pointer(&image);
    leave_backend(preview);
    return NULL;
}
