#include "sources.h"

static WpSource describe_drawable(gint32 drawable)
{
    WpSource source = {.kind = WP_KIND_CHANNEL,
                       .image = gimp_item_get_image(drawable),
                       .drawable = drawable,
                       .layer = -1,
                       .name = gimp_item_get_name(drawable),
                       .area.width = gimp_drawable_width(drawable),
                       .area.height = gimp_drawable_height(drawable)};
    gimp_drawable_offsets(drawable, &source.area.x, &source.area.y);
    if (gimp_item_is_layer(drawable)) {
        source.kind = WP_KIND_LAYER;
        source.layer = drawable;
    } else if (gimp_item_is_layer_mask(drawable)) {
        source.kind = WP_KIND_MASK;
        source.layer = gimp_layer_from_mask(drawable);
    }
    return source;
}

static WpSource describe_merged(gint32 image)
{
    return (WpSource){.kind = WP_KIND_MERGED,
                      .image = image,
                      .drawable = -1,
                      .layer = -1,
                      .name = g_strdup(_("Visible")),
                      .area = {0, 0, gimp_image_width(image), gimp_image_height(image)}};
}

/* NOLINTNEXTLINE(misc-no-recursion): groups nest */
static void add_visible_layers(GArray *sources, const gint32 *layers, int count)
{
    for (int i = 0; i < count; i++) {
        if (!gimp_item_get_visible(layers[i]) || gimp_layer_is_floating_sel(layers[i]))
            continue;
        if (gimp_item_is_group(layers[i])) {
            int members = 0;
            g_autofree gint32 *children = gimp_item_get_children(layers[i], &members);
            add_visible_layers(sources, children, members);
        } else {
            WpSource source = describe_drawable(layers[i]);
            g_array_append_val(sources, source);
        }
    }
}

/* The PDB has no such question, but it refuses to measure the selection on a loose drawable. */
static bool is_attached(gint32 drawable)
{
    int x1, y1, x2, y2;
    gimp_drawable_mask_bounds(drawable, &x1, &y1, &x2, &y2);
    return gimp_get_pdb_status() == GIMP_PDB_SUCCESS;
}

static bool check_arguments(gint32 image, gint32 drawable, GError **error)
{
    if (!gimp_image_is_valid(image))
        wp_refuse(error, _("There is no image %d"), image);
    else if (!gimp_item_is_valid(drawable) || !gimp_item_is_drawable(drawable))
        wp_refuse(error, _("There is no drawable %d: pass a layer, a mask or a channel"), drawable);
    else if (gimp_item_get_image(drawable) != image || !is_attached(drawable))
        wp_refuse(error, _("Drawable %d is not part of image %d"), drawable, image);
    else
        return true;
    return false;
}

/* A lock on a group holds for its members, and one on a layer for its mask. */
static bool is_locked(const WpSource *source)
{
    for (gint32 item = source->layer >= 0 ? source->layer : source->drawable; item >= 0;
         item = gimp_item_get_parent(item))
        if (gimp_item_get_lock_content(item))
            return true;
    return false;
}

static bool adds_layer(const WpRecipe *recipe)
{
    return wp_recipe_target(recipe) == WP_TARGET_LAYER && !wp_recipe_makes_picture(recipe);
}

bool wp_source_needs_rgb(const WpSource *source, const WpRecipe *recipe)
{
    return gimp_image_base_type(source->image) == GIMP_INDEXED &&
           (adds_layer(recipe) ||
            (wp_recipe_target(recipe) == WP_TARGET_REPLACE && source->kind == WP_KIND_LAYER));
}

bool wp_source_gets_clone(const WpSource *source, const WpRecipe *recipe)
{
    return source->kind == WP_KIND_LAYER && adds_layer(recipe) && !wp_recipe_draws(recipe);
}

bool wp_source_hides_if_seen(const WpSource *source, const WpRecipe *recipe)
{
    return (source->kind == WP_KIND_LAYER || source->kind == WP_KIND_MERGED) &&
           adds_layer(recipe) && !wp_recipe_draws(recipe) &&
           recipe->job.values[WP_JOB_HIDE_SOURCE].is_auto &&
           wp_options_int(&recipe->job, WP_JOB_PLACE) == WP_PLACE_ABOVE;
}

static const char *find_obstacle(const WpSource *source, const WpRecipe *recipe)
{
    WpTarget target = wp_recipe_target(recipe);
    bool is_layer = source->kind == WP_KIND_LAYER;
    if (target == WP_TARGET_REPLACE && source->kind == WP_KIND_MERGED)
        return _("source=merged has no pixels of its own to replace; use target=layer");
    if (target == WP_TARGET_REPLACE && is_layer && gimp_item_is_group(source->layer))
        return _("a group has no pixels of its own to replace; use target=layer");
    if (target == WP_TARGET_REPLACE && is_locked(source))
        return _("its pixels are locked; unlock them, or use target=layer");
    if (adds_layer(recipe) && is_layer && gimp_layer_is_floating_sel(source->layer))
        return _("no layer can go above a floating selection; anchor it, or use target=replace");
    if (wp_source_needs_rgb(source, recipe) && !wp_options_int(&recipe->job, WP_JOB_CONVERT))
        return _("an indexed image cannot hold the result; add convert=yes to turn it into RGB");
    return NULL;
}

void wp_source_drop_pixels(WpSource *source)
{
    g_clear_pointer(&source->pixels, wp_image_free);
    g_clear_pointer(&source->selection, wp_image_free);
    g_clear_pointer(&source->reader, wp_reader_free);
    g_clear_pointer(&source->profile, wp_profile_free);
}

static void clear_source(void *source)
{
    wp_source_drop_pixels(source);
    g_free(((WpSource *)source)->name);
}

GArray *wp_sources_find(gint32 image, gint32 drawable, const WpRecipe *recipe, GError **error)
{
    if (!check_arguments(image, drawable, error))
        return NULL;

    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(WpSource));
    g_array_set_clear_func(sources, clear_source);
    WpSourceChoice choice = wp_options_int(&recipe->job, WP_JOB_SOURCE);
    if (choice == WP_SOURCE_LAYERS) {
        int count = 0;
        g_autofree gint32 *layers = gimp_image_get_layers(image, &count);
        add_visible_layers(sources, layers, count);
    } else {
        WpSource source =
            choice == WP_SOURCE_MERGED ? describe_merged(image) : describe_drawable(drawable);
        g_array_append_val(sources, source);
    }
    if (sources->len == 0) {
        wp_refuse(error, _("source=layers: no layer is visible"));
        return NULL;
    }

    for (guint i = 0; i < sources->len; i++) {
        const WpSource *source = &g_array_index(sources, WpSource, i);
        const char *obstacle = find_obstacle(source, recipe);
        if (obstacle) {
            wp_refuse(error, "\"%s\": %s", source->name, obstacle);
            return NULL;
        }
    }
    return g_steal_pointer(&sources);
}
