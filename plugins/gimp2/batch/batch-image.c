#include "batch-image.h"

#include "core/base/error.h"
#include "files.h"
#include "plugins/gimp/profiles.h"
#include "truncation.h"
#include "ui/model/script.h"

static bool fills_canvas(gint32 image, gint32 layer)
{
    int x = 0, y = 0;
    gimp_drawable_offsets(layer, &x, &y);
    return x == 0 && y == 0 && gimp_drawable_width(layer) == gimp_image_width(image) &&
           gimp_drawable_height(layer) == gimp_image_height(image) &&
           gimp_item_get_visible(layer) && gimp_layer_get_mask(layer) < 0 &&
           gimp_layer_get_opacity(layer) >= 100;
}

/* GIMP would save the values without the gAMA that gives them their meaning. */
static void turn_gamma_into_profile(gint32 image)
{
    g_autoptr(WpProfile) own = wp_read_profile(image);
    g_autoptr(WpProfile) implied = own ? NULL : wp_read_png_gamma(image);
    gsize bytes = 0;
    const void *icc = implied ? g_bytes_get_data(wp_profile_icc(implied), &bytes) : NULL;
    g_autoptr(GObject) profile =
        icc ? (GObject *)gimp_color_profile_new_from_icc_profile(icc, bytes, NULL) : NULL;
    if (!profile)
        return;
    gimp_image_set_color_profile(image, GIMP_COLOR_PROFILE(profile));
    gimp_image_detach_parasite(image, WP_GAMMA_PARASITE);
    /* Under a linear one, GIMP's export would undo a curve that the values do not have. */
    g_autoptr(GObject) srgb = !wp_profile_is_linear(implied) ? NULL
                              : wp_profile_colors(implied) == 1
                                  ? (GObject *)gimp_color_profile_new_d65_gray_srgb_trc()
                                  : (GObject *)gimp_color_profile_new_rgb_srgb();
    if (srgb)
        gimp_image_convert_color_profile(image, GIMP_COLOR_PROFILE(srgb),
                                         GIMP_COLOR_RENDERING_INTENT_RELATIVE_COLORIMETRIC, TRUE);
}

bool wp_batch_image_load(WpBatchImage *work, const char *path, GError **error)
{
    g_autofree char *real_path = wp_batch_path_for_gimp(path);
    if (!g_utf8_validate(real_path, -1, NULL))
        return wp_refuse(error, _("GIMP cannot open a file whose name is not UTF-8"));
    if (!wp_batch_check_whole(path, error))
        return false;
    work->image = gimp_file_load(GIMP_RUN_NONINTERACTIVE, real_path, real_path);
    if (work->image < 0)
        return wp_refuse(error, _("GIMP cannot load the file: %s"), gimp_get_pdb_error());
    gimp_image_undo_disable(work->image);
    turn_gamma_into_profile(work->image);
    g_autofree gint32 *layers = gimp_image_get_layers(work->image, &work->layer_count);
    if (work->layer_count == 1 && !gimp_item_is_group(layers[0]) &&
        fills_canvas(work->image, layers[0]))
        work->plain_layer = layers[0];
    return true;
}

static void set_default(WpOptions *job, int index, const char *text)
{
    if (!job->values[index].given)
        wp_options_change(job, index, text, NULL);
}

static char *spell_recipe_for(const WpBatchImage *work, const WpRecipe *recipe)
{
    g_autoptr(WpRecipe) copy = wp_recipe_copy(recipe);
    wp_options_change(&copy->job, WP_JOB_REPORT, NULL, NULL); /* the batch writes it, once */
    set_default(&copy->job, WP_JOB_CONVERT, "yes");
    if (work->plain_layer < 0 && wp_recipe_target(recipe) != WP_TARGET_REPLACE)
        set_default(&copy->job, WP_JOB_SOURCE, "merged");
    return wp_recipe_to_text(copy);
}

bool wp_batch_image_filter(WpBatchImage *work, const WpRecipe *recipe, GError **error)
{
    g_autofree char *text = spell_recipe_for(work, recipe);
    gint32 drawable =
        work->plain_layer >= 0 ? work->plain_layer : gimp_image_get_active_drawable(work->image);
    int count = 0;
    GimpParam *values = gimp_run_procedure(
        WP_PROCEDURE_PREFIX "run", &count, GIMP_PDB_INT32, GIMP_RUN_NONINTERACTIVE, GIMP_PDB_IMAGE,
        work->image, GIMP_PDB_DRAWABLE, drawable, GIMP_PDB_STRING, text, GIMP_PDB_END);
    bool is_done = values[0].data.d_status == GIMP_PDB_SUCCESS;
    if (is_done) {
        work->new_layer = values[1].data.d_layer;
        work->report = g_strdup(values[2].data.d_string);
    } else {
        wp_refuse(error, _("The recipe failed: %s"), gimp_get_pdb_error());
    }
    gimp_destroy_params(values, count);

    if (is_done && wp_recipe_makes_picture(recipe)) {
        gimp_image_delete(work->image);
        work->image = gimp_item_get_image(work->new_layer);
        work->plain_layer = work->new_layer;
        work->new_layer = -1;
    }
    return is_done;
}

static bool has_opaque_ground(gint32 image)
{
    int count = 0;
    g_autofree gint32 *layers = gimp_image_get_layers(image, &count);
    for (int i = 0; i < count; i++)
        if (!gimp_drawable_has_alpha(layers[i]) && fills_canvas(image, layers[i]))
            return true;
    return false;
}

gint32 wp_batch_image_merge(const WpBatchImage *work, const WpRecipe *recipe)
{
    /* Merging would round the pixels once more, so a filter's result goes round it. */
    if (work->plain_layer >= 0 && work->new_layer < 0)
        return work->plain_layer;
    if (work->plain_layer >= 0 && !wp_recipe_draws(recipe) && gimp_selection_is_empty(work->image))
        return gimp_image_remove_layer(work->image, work->plain_layer) ? work->new_layer : -1;

    if (has_opaque_ground(work->image))
        return gimp_image_flatten(work->image);
    gint32 visible = gimp_layer_new_from_visible(work->image, work->image, "Warpaint");
    int count = 0;
    g_autofree gint32 *layers = gimp_image_get_layers(work->image, &count);
    for (int i = 0; i < count; i++)
        gimp_image_remove_layer(work->image, layers[i]);
    return gimp_image_insert_layer(work->image, visible, 0, 0) ? visible : -1;
}

void wp_batch_image_clear(WpBatchImage *work)
{
    if (work->image >= 0)
        gimp_image_delete(work->image);
    g_free(work->report);
}
