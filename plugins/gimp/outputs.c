#include "outputs.h"

#include "extension.h"
#include "into.h"
#include "layers.h"
#include "paths.h"
#include "pdb.h"
#include "writer.h"

static WpWriting shadow_of(const WpSource *source, const WpImage *pixels)
{
    return (WpWriting){source->drawable, pixels, source->origin, source->changed, .shadow = true};
}

static WpItem new_channel(WpDocument image)
{
    WpItem channel = wp_pdb_new_channel(image, "Warpaint");
    wp_extension_watch_orphan(channel);
    return channel;
}

WpRowStream *wp_output_new_stream(const WpSource *source, const WpRecipe *recipe, WpInput input,
                                  GError **error)
{
    g_autofree WpPlan *plan = wp_plan_new(recipe, input);
    if (!plan->makes_pixels)
        return wp_row_stream_new(NULL, 0);
    WpImage *result =
        wp_image_new(plan->result.width, plan->result.height, plan->result.format, error);
    bool skips_tiles = plan->is_sheet && !plan->has_under && !wp_source_needs_rgb(source, recipe);
    return result ? wp_row_stream_new(result, skips_tiles ? wp_tiles_side() : 0) : NULL;
}

static bool send_into(WpOutput *output, const WpRecipe *recipe, WpRowStream *stream,
                      WpProgress progress, GError **error)
{
    const WpImage *result = stream->sink.image;
    if (!wp_row_stream_await_result(stream, result->height))
        return true;
    output->into = wp_into_find(output->source->image, recipe);
    if (output->into == WP_NONE) /* it has been renamed or deleted meanwhile */
        return wp_refuse(error, "into=%s: %s", recipe->job.values[WP_JOB_INTO].text,
                         _("the image has no such layer"));
    g_autoptr(WpLayer) pixels = wp_into_compose(recipe, result, output->source->area, error);
    if (pixels && wp_into_fits(output->into, pixels))
        wp_into_write(output->into, pixels, progress);
    else
        output->waiting = wp_layer_ref(pixels);
    return pixels != NULL;
}

bool wp_output_send(WpOutput *output, const WpRecipe *recipe, WpRowStream *stream,
                    WpProgress progress, GError **error)
{
    const WpSource *source = output->source;
    WpTarget target = wp_recipe_target(recipe);
    if (!stream->sink.image)
        return true;
    if (wp_recipe_into(recipe))
        return send_into(output, recipe, stream, progress, error);
    WpWriting writing = shadow_of(source, stream->sink.image);
    writing.stream = stream;
    writing.shadow = target == WP_TARGET_REPLACE;
    if (target == WP_TARGET_SELECTION) {
        writing.drawable = output->channel = new_channel(source->image);
        writing.origin.x += source->area.x;
        writing.origin.y += source->area.y;
        writing.area = source->area;
    } else if (target == WP_TARGET_LAYER) {
        writing.drawable = output->layer =
            wp_layer_new_for(source, recipe, stream->sink.image->format);
    }
    if (wp_source_gets_clone(source, recipe) && !wp_layer_make_clone(output->layer, source, error))
        return false;
    if (!wp_source_needs_rgb(source, recipe))
        wp_write(writing, progress);
    return true;
}

static bool should_hide(const WpOutput *output, const WpRecipe *recipe, bool shows_through)
{
    const WpSource *source = output->source;
    if (wp_source_hides_if_seen(source, recipe))
        return shows_through || !wp_layer_covers_what_is_below(output->layer);
    return !recipe->job.values[WP_JOB_HIDE_SOURCE].is_auto &&
           wp_options_int(&recipe->job, WP_JOB_HIDE_SOURCE);
}

void wp_output_complete(WpOutput *output, const WpResult *result, WpRowStream *stream,
                        bool shows_through)
{
    const WpRecipe *recipe = result->recipe;
    WpTarget target = wp_recipe_target(recipe);
    output->is_picture = wp_recipe_makes_picture(recipe);
    if (output->is_picture) {
        output->layer = wp_layer_new_picture(output->source, result);
    } else if (target == WP_TARGET_LAYER && !wp_recipe_into(recipe)) {
        wp_layer_keep_recipe(output->layer, recipe);
        output->hides_source = should_hide(output, recipe, shows_through);
    } else if (target == WP_TARGET_PATH) {
        output->paths = wp_paths_new(output->source, result);
    }
    if (wp_source_needs_rgb(output->source, recipe))
        output->unsent = g_steal_pointer(&stream->sink.image);
}

/* GIMP drops the shadow buffers itself when the call ends. */
void wp_output_discard(WpOutput *output)
{
    if (output->is_picture)
        gimp_image_delete(gimp_item_get_image(output->layer));
    else if (output->layer != WP_NONE)
        gimp_item_delete(output->layer);
    if (output->channel != WP_NONE)
        gimp_item_delete(output->channel);
    for (guint k = 0; output->paths && k < output->paths->len; k++)
        gimp_item_delete(g_array_index(output->paths, WpItem, k));
    wp_output_clear(output);
    *output = wp_output_for(output->source);
}

static bool insert_layer(const WpOutput *output, bool below)
{
    const WpSource *source = output->source;
    g_autoptr(GArray) outermost = wp_pdb_layers(source->image, WP_NONE);
    gimp_layer_set_offsets(output->layer, source->area.x, source->area.y);
    if (!wp_layer_insert(output->layer, source->image, source->layer, below))
        return false;

    if (output->hides_source && source->kind == WP_KIND_LAYER)
        gimp_item_set_visible(source->layer, FALSE);
    for (guint i = 0; output->hides_source && source->kind == WP_KIND_MERGED && i < outermost->len;
         i++)
        gimp_item_set_visible(g_array_index(outermost, WpItem, i), FALSE);
    return true;
}

/* GIMP selects only from a channel that is part of the image, and inserting one makes it active. */
static bool select_channel(WpDocument image, WpItem channel, const GArray *active)
{
    gimp_context_push();
    gimp_context_set_feather(FALSE);
    bool done = gimp_image_select_item(image, GIMP_CHANNEL_OP_REPLACE, channel);
    gimp_context_pop();
    gimp_image_remove_channel(image, channel);
    wp_pdb_activate(image, active);
    return done;
}

static bool replace_selection(WpOutput *output)
{
    WpDocument image = output->source->image;
    g_autoptr(GArray) active = wp_pdb_active_drawables(image);
    WpItem channel = output->channel;
    if (!gimp_image_insert_channel(image, channel, WP_NONE, 0))
        return false;
    output->channel = WP_NONE;
    return select_channel(image, channel, active);
}

/* GIMP applies the selection and the locks as it merges, so a selection that was a depth map is put
 * aside meanwhile. */
static bool merge_shadow(WpItem drawable, const WpRecipe *recipe)
{
    WpDocument image = gimp_item_get_image(drawable);
    bool puts_aside = wp_recipe_takes_selection(recipe);
    g_autoptr(GArray) active = puts_aside ? wp_pdb_active_drawables(image) : NULL;
    WpItem saved = puts_aside ? (WpItem)gimp_selection_save(image) : WP_NONE;
    bool done = (!puts_aside || gimp_selection_none(image)) &&
                gimp_drawable_merge_shadow(drawable, TRUE) &&
                gimp_drawable_update(drawable, 0, 0, gimp_drawable_get_width(drawable),
                                     gimp_drawable_get_height(drawable));
    return (!puts_aside || select_channel(image, saved, active)) && done;
}

static bool commit_into(WpOutput *output, const WpRecipe *recipe)
{
    if (output->waiting && !wp_into_reshape(output->into, output->waiting))
        return false;
    if (output->waiting)
        wp_into_write(output->into, output->waiting, WP_NO_PROGRESS);
    return merge_shadow(output->into, recipe);
}

/* The strongest ends up on top. */
static bool insert_paths(WpOutput *output)
{
    GArray *paths = output->paths;
    for (; paths->len > 0; g_array_set_size(paths, paths->len - 1))
        if (!gimp_image_insert_path(output->source->image,
                                    g_array_index(paths, WpItem, paths->len - 1), WP_NONE, 0))
            return false;
    return true;
}

void wp_output_clear(void *data)
{
    WpOutput *output = data;
    g_clear_pointer(&output->waiting, wp_layer_unref);
    g_clear_pointer(&output->unsent, wp_image_free);
    g_clear_pointer(&output->paths, g_array_unref);
}

void wp_outputs_show(GArray *outputs)
{
    for (guint i = 0; i < outputs->len; i++)
        if (g_array_index(outputs, WpOutput, i).is_picture)
            gimp_display_new(gimp_item_get_image(g_array_index(outputs, WpOutput, i).layer));
    gimp_displays_flush();
}

/* GIMP 3 makes only indexed layers for an indexed image. So a new one joins it as such, and gets
 * its pixels after the conversion. */
static bool convert_and_send(GArray *outputs)
{
    if (!gimp_image_convert_rgb(g_array_index(outputs, WpOutput, 0).source->image))
        return false;
    for (guint i = 0; i < outputs->len; i++) {
        const WpOutput *output = &g_array_index(outputs, WpOutput, i);
        WpRect area = output->source->area;
        WpWriting writing = shadow_of(output->source, output->unsent);
        writing.shadow = output->layer == WP_NONE;
        writing.drawable = writing.shadow ? writing.drawable : output->layer;
        wp_write(writing, WP_NO_PROGRESS);
        gimp_drawable_update(writing.drawable, 0, 0, area.width, area.height);
    }
    return true;
}

bool wp_outputs_commit(GArray *outputs, const WpRecipe *recipe, GError **error)
{
    WpTarget target = wp_recipe_target(recipe);
    if (target == WP_TARGET_NONE || wp_recipe_makes_picture(recipe))
        return true;

    const WpSource *first = g_array_index(outputs, WpOutput, 0).source;
    bool below = wp_options_int(&recipe->job, WP_JOB_PLACE) == WP_PLACE_BELOW;
    gimp_image_undo_group_start(first->image);
    bool done = true;
    for (guint i = 0; done && target == WP_TARGET_LAYER && i < outputs->len; i++)
        done = wp_recipe_into(recipe) ? commit_into(&g_array_index(outputs, WpOutput, i), recipe)
                                      : insert_layer(&g_array_index(outputs, WpOutput, i), below);
    done = done && (!wp_source_needs_rgb(first, recipe) || convert_and_send(outputs));
    for (guint i = 0; done && target != WP_TARGET_LAYER && i < outputs->len; i++) {
        WpOutput *output = &g_array_index(outputs, WpOutput, i);
        done = target == WP_TARGET_REPLACE     ? merge_shadow(output->source->drawable, recipe)
               : target == WP_TARGET_SELECTION ? replace_selection(output)
                                               : insert_paths(output);
    }
    /* The user can still lock or delete layers while a filter runs. */
    if (!done)
        wp_refuse(error, "%s", wp_pdb_error());
    gimp_image_undo_group_end(first->image);
    return done;
}
