#include "sources.h"

#include "into.h"
#include "layers.h"
#include "pdb.h"

static WpSource describe_drawable(WpItem drawable)
{
    WpSource source = {.kind = WP_KIND_CHANNEL,
                       .image = gimp_item_get_image(drawable),
                       .drawable = drawable,
                       .layer = WP_NONE,
                       .name = gimp_item_get_name(drawable),
                       .area = wp_drawable_area(drawable)};
    if (gimp_item_is_layer(drawable)) {
        source.kind = WP_KIND_LAYER;
        source.layer = drawable;
    } else if (gimp_item_is_layer_mask(drawable)) {
        source.kind = WP_KIND_MASK;
        source.layer = gimp_layer_from_mask(drawable);
    }
    return source;
}

static WpSource describe_merged(WpDocument image)
{
    return (WpSource){.kind = WP_KIND_MERGED,
                      .image = image,
                      .drawable = WP_NONE,
                      .layer = WP_NONE,
                      .name = g_strdup(_("Visible")),
                      .area = {0, 0, gimp_image_get_width(image), gimp_image_get_height(image)}};
}

/* NOLINTNEXTLINE(misc-no-recursion): groups nest */
static void add_visible_layers(GArray *sources, WpDocument image, WpItem group)
{
    g_autoptr(GArray) layers = wp_pdb_layers(image, group);
    for (guint i = 0; i < layers->len; i++) {
        WpItem layer = g_array_index(layers, WpItem, i);
        if (!gimp_item_get_visible(layer) || gimp_layer_is_floating_sel(layer))
            continue;
        if (gimp_item_is_group(layer))
            add_visible_layers(sources, image, layer);
        else
            g_array_append_vals(sources, (WpSource[]){describe_drawable(layer)}, 1);
    }
}

/* The PDB has no such question, but it refuses to measure the selection on a loose drawable. */
static bool is_attached(WpItem drawable)
{
    int x1, y1, x2, y2;
    gimp_drawable_mask_bounds(drawable, &x1, &y1, &x2, &y2);
    return wp_pdb_status() == GIMP_PDB_SUCCESS;
}

static bool check_subject(WpSubject subject, GError **error)
{
    if (!gimp_image_is_valid(subject.image))
        return wp_refuse(error, _("There is no image %d"), gimp_image_get_id(subject.image));
    for (int i = 0; i < subject.count; i++) {
        WpItem drawable = subject.drawables[i];
        if (!gimp_item_is_valid(drawable) || !gimp_item_is_drawable(drawable))
            return wp_refuse(error, _("There is no drawable %d: pass a layer, a mask or a channel"),
                             gimp_item_get_id(drawable));
        if (gimp_item_get_image(drawable) != subject.image || !is_attached(drawable))
            return wp_refuse(error, _("Drawable %d is not part of image %d"),
                             gimp_item_get_id(drawable), gimp_image_get_id(subject.image));
    }
    return true;
}

static bool adds_layer(const WpRecipe *recipe)
{
    return wp_recipe_target(recipe) == WP_TARGET_LAYER && !wp_recipe_makes_picture(recipe) &&
           !wp_recipe_into(recipe);
}

bool wp_source_needs_rgb(const WpSource *source, const WpRecipe *recipe)
{
    return gimp_image_get_base_type(source->image) == GIMP_INDEXED &&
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
    if (target == WP_TARGET_REPLACE &&
        wp_item_is_locked(source->layer != WP_NONE ? source->layer : source->drawable))
        return _("its pixels are locked; unlock them, or use target=layer");
    if (target == WP_TARGET_REPLACE && wp_recipe_adds_alpha(recipe) &&
        !gimp_drawable_has_alpha(source->drawable))
        return _("it has no alpha channel for transparent corners; add one, or use target=layer");
    if (adds_layer(recipe) && is_layer && gimp_layer_is_floating_sel(source->layer))
        return _("no layer can go above a floating selection; anchor it, or use target=replace");
    if (wp_source_needs_rgb(source, recipe) && !wp_options_int(&recipe->job, WP_JOB_CONVERT))
        return _("an indexed image cannot hold the result without convert=yes");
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

GArray *wp_sources_find(WpSubject subject, const WpRecipe *recipe, GError **error)
{
    if (!check_subject(subject, error))
        return NULL;

    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(WpSource));
    g_array_set_clear_func(sources, clear_source);
    const char *name = recipe->job.values[WP_JOB_FROM].text;
    WpItem named = name ? gimp_image_get_layer_by_name(subject.image, name) : WP_NONE;
    if (name && named == WP_NONE) {
        wp_refuse(error, "from=%s: %s", name, _("the image has no such layer"));
        return NULL;
    }
    subject = name ? (WpSubject){subject.image, &named, 1} : subject;
    WpSourceChoice choice = name ? WP_SOURCE_DRAWABLE : wp_options_int(&recipe->job, WP_JOB_SOURCE);
    if (choice == WP_SOURCE_LAYERS)
        add_visible_layers(sources, subject.image, WP_NONE);
    if (choice == WP_SOURCE_MERGED)
        g_array_append_vals(sources, (WpSource[]){describe_merged(subject.image)}, 1);
    for (int i = 0; choice == WP_SOURCE_DRAWABLE && i < subject.count; i++)
        g_array_append_vals(sources, (WpSource[]){describe_drawable(subject.drawables[i])}, 1);
    if (sources->len == 0) {
        wp_refuse(error, choice == WP_SOURCE_LAYERS ? _("source=layers: no layer is visible")
                                                    : _("No layer, mask or channel is given"));
        return NULL;
    }
    if (choice == WP_SOURCE_DRAWABLE && sources->len > 1 &&
        wp_recipe_target(recipe) == WP_TARGET_SELECTION) {
        wp_refuse(error, _("an image has one selection, so target=selection takes one drawable"));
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
    return wp_into_check(subject.image, recipe, sources->len, error) ? g_steal_pointer(&sources)
                                                                     : NULL;
}
