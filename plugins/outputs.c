#include "outputs.h"

#include "paths.h"
#include "tiles.h"

#define RECIPE_PARASITE "warpaint-recipe"

static char *name_layer(const WpSource *source, const WpRecipe *recipe)
{
    const char *chosen = recipe->job.values[WP_JOB_NAME].text;
    if (chosen)
        return g_strdup(chosen);
    GString *name = g_string_new(source->name);
    for (guint i = 0; i < recipe->steps->len; i++)
        if (i == 0 || wp_recipe_step(recipe, i)->op != wp_recipe_step(recipe, i - 1)->op)
            g_string_append_printf(name, "%s%s", i ? ", " : " – ",
                                   _(wp_recipe_step(recipe, i)->op->label));
    return g_string_free(name, FALSE);
}

static gint32 new_layer(const WpSource *source, const WpResult *result, gint32 image, int width,
                        int height)
{
    bool alpha = result->image->format.has_alpha;
    GimpImageType type = gimp_image_base_type(image) == GIMP_GRAY
                             ? (alpha ? GIMP_GRAYA_IMAGE : GIMP_GRAY_IMAGE)
                             : (alpha ? GIMP_RGBA_IMAGE : GIMP_RGB_IMAGE);
    g_autofree char *name = name_layer(source, result->recipe);
    gint32 layer = gimp_layer_new(image, name, width, height, type, 100, GIMP_LAYER_MODE_NORMAL);

    g_autofree char *recipe = wp_recipe_to_stored(result->recipe);
    GimpParasite *parasite = gimp_parasite_new(RECIPE_PARASITE, GIMP_PARASITE_PERSISTENT,
                                               (guint32)strlen(recipe) + 1, recipe);
    gimp_item_attach_parasite(layer, parasite);
    gimp_parasite_free(parasite);
    return layer;
}

/* A picture is 16-bit grey. */
static gint32 new_picture(const WpSource *source, const WpResult *result, WpProgress progress)
{
    int width = result->image->width, height = result->image->height;
    gint32 image =
        gimp_image_new_with_precision(width, height, GIMP_GRAY, GIMP_PRECISION_U16_GAMMA);
    gint32 layer = new_layer(source, result, image, width, height);
    wp_tiles_write(layer, false, result->image, progress);
    gimp_image_undo_disable(image);
    gimp_image_insert_layer(image, layer, 0, 0);
    gimp_image_undo_enable(image);
    return layer;
}

static gint32 new_channel(const WpSource *source, const WpImage *coverage, WpProgress progress)
{
    gint32 image = source->image;
    gint32 channel = gimp_channel_new(image, "Warpaint", gimp_image_width(image),
                                      gimp_image_height(image), 0, &(GimpRGB){0});
    WpPoint corner = {source->area.x + source->origin.x, source->area.y + source->origin.y};
    wp_tiles_write_sparse(channel, coverage, corner, progress);
    return channel;
}

static void copy_blending(gint32 from, gint32 to)
{
    gimp_layer_set_opacity(to, gimp_layer_get_opacity(from));
    GimpLayerMode mode = gimp_layer_get_mode(from);
    if (mode == GIMP_LAYER_MODE_PASS_THROUGH) /* which only groups can have */
        return;
    gimp_layer_set_mode(to, mode);
    gimp_layer_set_blend_space(to, gimp_layer_get_blend_space(from));
    gimp_layer_set_composite_space(to, gimp_layer_get_composite_space(from));
    gimp_layer_set_composite_mode(to, gimp_layer_get_composite_mode(from));
}

static bool copy_mask(gint32 from, gint32 to, GError **error)
{
    gint32 mask = gimp_layer_get_mask(from);
    if (mask < 0)
        return true;
    g_autoptr(WpImage) pixels = wp_tiles_read(mask, WP_NO_PROGRESS, error);
    if (!pixels)
        return false;
    gint32 copy = gimp_layer_create_mask(to, GIMP_ADD_MASK_WHITE);
    gimp_layer_add_mask(to, copy);
    wp_tiles_write(copy, false, pixels, WP_NO_PROGRESS);
    gimp_layer_set_apply_mask(to, gimp_layer_get_apply_mask(from));
    gimp_layer_set_edit_mask(to, FALSE);
    return true;
}

static bool covers_what_is_below(gint32 layer)
{
    GimpLayerMode mode = gimp_layer_get_mode(layer);
    return (mode == GIMP_LAYER_MODE_NORMAL || mode == GIMP_LAYER_MODE_NORMAL_LEGACY) &&
           gimp_layer_get_opacity(layer) >= 100 &&
           (gimp_layer_get_mask(layer) < 0 || !gimp_layer_get_apply_mask(layer));
}

static bool should_hide(const WpSource *source, gint32 layer, const WpResult *result)
{
    const WpOptions *job = &result->recipe->job;
    if (source->kind == WP_KIND_MASK || source->kind == WP_KIND_CHANNEL)
        return false;
    if (!job->values[WP_JOB_HIDE_SOURCE].is_auto)
        return wp_options_int(job, WP_JOB_HIDE_SOURCE);
    return wp_options_int(job, WP_JOB_PLACE) == WP_PLACE_ABOVE &&
           !wp_recipe_draws(result->recipe) &&
           (!covers_what_is_below(layer) || wp_image_shows_through(source->pixels, result->image));
}

bool wp_output_stage(WpOutput *output, const WpSource *source, WpResult *result,
                     WpProgress progress, GError **error)
{
    const WpOptions *job = &result->recipe->job;
    WpTarget target = wp_options_int(job, WP_JOB_TARGET);
    *output = (WpOutput){.source = source, .layer = -1, .channel = -1};
    if (target == WP_TARGET_SELECTION)
        output->channel = new_channel(source, result->image, progress);
    if (target == WP_TARGET_REPLACE && wp_source_needs_rgb(source, result->recipe))
        output->unsent = g_steal_pointer(&result->image);
    else if (target == WP_TARGET_REPLACE)
        wp_tiles_write(source->drawable, true, result->image, progress);
    if (target == WP_TARGET_PATH)
        output->paths = wp_paths_new(source, result->recipe);
    if (target != WP_TARGET_LAYER)
        return true;

    output->is_picture = wp_recipe_makes_picture(result->recipe);
    if (output->is_picture) {
        output->layer = new_picture(source, result, progress);
        return true;
    }
    output->layer =
        new_layer(source, result, source->image, source->area.width, source->area.height);
    if (wp_recipe_draws(result->recipe))
        wp_tiles_write_sparse(output->layer, result->image, source->origin, progress);
    else
        wp_tiles_write(output->layer, false, result->image, progress);
    if (source->kind == WP_KIND_LAYER && !wp_recipe_draws(result->recipe)) {
        copy_blending(source->layer, output->layer);
        if (!copy_mask(source->layer, output->layer, error))
            return false;
    }
    output->hides_source = should_hide(source, output->layer, result);
    return true;
}

static bool insert_layer(const WpOutput *output, bool below)
{
    const WpSource *source = output->source;
    int count = 0;
    g_autofree gint32 *top_level = gimp_image_get_layers(source->image, &count);
    gint32 parent = 0;
    int position = below ? count : 0;
    if (source->layer >= 0) {
        parent = MAX(0, gimp_item_get_parent(source->layer));
        position = gimp_image_get_item_position(source->image, source->layer) + below;
    }
    gimp_layer_set_offsets(output->layer, source->area.x, source->area.y);
    if (!gimp_image_insert_layer(source->image, output->layer, parent, position))
        return false;

    if (output->hides_source && source->kind == WP_KIND_LAYER)
        gimp_item_set_visible(source->layer, FALSE);
    for (int i = 0; output->hides_source && source->kind == WP_KIND_MERGED && i < count; i++)
        gimp_item_set_visible(top_level[i], FALSE);
    return true;
}

/* GIMP applies the selection and the locks as it merges. */
static bool replace_pixels(WpOutput *output)
{
    const WpSource *source = output->source;
    if (output->unsent)
        wp_tiles_write(source->drawable, true, output->unsent, WP_NO_PROGRESS);
    g_clear_pointer(&output->unsent, wp_image_free);
    return gimp_drawable_merge_shadow(source->drawable, TRUE) &&
           gimp_drawable_update(source->drawable, 0, 0, source->area.width, source->area.height);
}

/* GIMP selects only from a channel that is part of the image, and inserting one makes it active. */
static bool replace_selection(WpOutput *output)
{
    gint32 image = output->source->image;
    gint32 layer = gimp_image_get_active_layer(image),
           channel = gimp_image_get_active_channel(image);
    if (!gimp_image_insert_channel(image, output->channel, 0, 0))
        return false;
    gimp_context_push();
    gimp_context_set_feather(FALSE);
    bool done = gimp_image_select_item(image, GIMP_CHANNEL_OP_REPLACE, output->channel);
    gimp_context_pop();
    gimp_image_remove_channel(image, output->channel);
    output->channel = -1;
    if (layer >= 0)
        gimp_image_set_active_layer(image, layer);
    else if (channel >= 0)
        gimp_image_set_active_channel(image, channel);
    return done;
}

/* The strongest ends up on top. */
static bool insert_paths(WpOutput *output)
{
    GArray *paths = output->paths;
    for (; paths->len > 0; g_array_set_size(paths, paths->len - 1))
        if (!gimp_image_insert_vectors(output->source->image,
                                       g_array_index(paths, gint32, paths->len - 1), 0, 0))
            return false;
    return true;
}

void wp_output_clear(void *data)
{
    WpOutput *output = data;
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

bool wp_outputs_commit(GArray *outputs, const WpRecipe *recipe, GError **error)
{
    WpTarget target = wp_recipe_target(recipe);
    if (target == WP_TARGET_NONE || wp_recipe_makes_picture(recipe))
        return true;

    const WpSource *first = g_array_index(outputs, WpOutput, 0).source;
    bool below = wp_options_int(&recipe->job, WP_JOB_PLACE) == WP_PLACE_BELOW;
    gimp_image_undo_group_start(first->image);
    bool done = !wp_source_needs_rgb(first, recipe) || gimp_image_convert_rgb(first->image);
    for (guint i = 0; done && i < outputs->len; i++) {
        WpOutput *output = &g_array_index(outputs, WpOutput, i);
        done = target == WP_TARGET_REPLACE     ? replace_pixels(output)
               : target == WP_TARGET_SELECTION ? replace_selection(output)
               : target == WP_TARGET_PATH      ? insert_paths(output)
                                               : insert_layer(output, below);
    }
    /* The user can still lock or delete layers while a filter runs. */
    if (!done)
        g_set_error_literal(error, WP_ERROR, WP_ERROR_INPUT, gimp_get_pdb_error());
    gimp_image_undo_group_end(first->image);
    return done;
}

/* GIMP drops the shadow buffers itself when the call ends. */
void wp_outputs_discard(GArray *outputs)
{
    for (guint i = 0; i < outputs->len; i++) {
        WpOutput *output = &g_array_index(outputs, WpOutput, i);
        if (output->is_picture)
            gimp_image_delete(gimp_item_get_image(output->layer));
        else if (output->layer >= 0)
            gimp_item_delete(output->layer);
        if (output->channel >= 0)
            gimp_item_delete(output->channel);
        for (guint k = 0; output->paths && k < output->paths->len; k++)
            gimp_item_delete(g_array_index(output->paths, gint32, k));
    }
}
