#include "fetch.h"

#include "core/base/memory-budget.h"
#include "core/base/rect.h"
#include "core/ops/fill.h"
#include "core/run/crop.h"
#include "extension.h"
#include "formats.h"
#include "pdb.h"
#include "plugins/common/components.h"
#include "profiles.h"
#include "tiles.h"

static WpRect whole_of(const WpSource *source)
{
    return (WpRect){0, 0, source->area.width, source->area.height};
}

static bool is_selecting(const WpSource *source, const WpRecipe *recipe)
{
    return source->drawable != gimp_image_get_selection(source->image) &&
           wp_recipe_target(recipe) != WP_TARGET_SELECTION && !wp_recipe_takes_selection(recipe) &&
           !gimp_selection_is_empty(source->image);
}

static bool can_be_copied(const WpSource *source, const WpRecipe *recipe)
{
    return wp_source_gets_clone(source, recipe) && wp_pdb_is_raster(source->layer) &&
           gimp_image_get_base_type(source->image) != GIMP_INDEXED;
}

static WpPlan *plan_for(const WpSource *source, const WpRecipe *recipe, const WpImage *shape)
{
    return wp_plan_new(recipe, (WpInput){shape, .sheet = wp_layer_format(source->image)});
}

/* Where GIMP has the unselected pixels already, only the selection's surroundings have to move.
 * Returns the whole tiles to read. */
static WpRect narrow(WpSource *source, const WpRecipe *recipe, WpRect selected, WpFormat format)
{
    if (wp_recipe_target(recipe) == WP_TARGET_LAYER && !source->is_copied)
        return whole_of(source);
    source->changed = selected;
    if (format.has_alpha &&
        wp_source_hides_if_seen(source, recipe)) /* which any pixel may decide */
        return whole_of(source);
    WpImage shape = {NULL, source->area.width, source->area.height, format};
    g_autofree WpPlan *plan = plan_for(source, recipe, &shape);
    WpRect area = wp_area_that_matters(plan, selected);
    int side = wp_tiles_side();
    return wp_rect_intersect(wp_rect_of_tiles(wp_rect_tiles(area, side), side), whole_of(source));
}

/* Before anything is read. The runner asks again, once it knows the device. */
static bool fits_host(const WpSource *source, const WpRecipe *recipe, WpRect part, GError **error)
{
    const WpValue *device = &recipe->job.values[WP_JOB_DEVICE];
    WpImage shape = {NULL, part.width, part.height, wp_reader_format(source->reader)};
    g_autofree WpPlan *plan = plan_for(source, recipe, &shape);
    bool on_cpu = !device->is_auto && device->number == WP_DEVICE_CPU;
    return wp_memory_can_hold(plan->pair_bytes + (on_cpu ? plan->working_bytes : 0), error);
}

static WpReader *open_reader(const WpSource *source, GError **error)
{
    if (source->kind != WP_KIND_MERGED)
        return wp_reader_new(source->drawable, false, error);
    WpItem copy = gimp_layer_new_from_visible(source->image, source->image, "merged");
    wp_extension_watch_orphan(copy);
    return wp_reader_new(copy, true, error);
}

/* Leaves `pixels` NULL without an error where the fill has no narrow bounds. */
static bool read_fill_bounds(WpSource *source, const WpRecipe *recipe, WpRect *part, GError **error)
{
    GError *fault = NULL;
    source->pixels = wp_reader_read_bounds(source->reader, recipe, part, &fault);
    if (source->pixels)
        g_clear_pointer(&source->reader, wp_reader_free);
    if (fault)
        g_propagate_error(error, fault);
    return !fault;
}

static bool open_source(WpSource *source, const WpRecipe *recipe, bool is_whole, GError **error)
{
    WpRect part = source->changed = whole_of(source), selected = part;
    bool selects = is_selecting(source, recipe);
    if (selects)
        selected = wp_rect_intersect(
            wp_rect_moved(wp_selection_bounds(source->image), -source->area.x, -source->area.y),
            part);
    if (selected.width == 0)
        return true;
    if (!(source->reader = open_reader(source, error)))
        return false;
    source->profile = wp_read_profile(source->image);
    source->is_shown_as_srgb = !source->profile;
    if (source->is_shown_as_srgb)
        source->profile = wp_read_png_gamma(source->image);
    WpFormat format = wp_reader_format(source->reader);
    /* Only a copy takes the live filters along. */
    source->is_copied =
        can_be_copied(source, recipe) && (selects || wp_pdb_has_live_filters(source->layer));
    if (selects && !is_whole)
        part = narrow(source, recipe, selected, format);
    if (!is_whole && wp_fill_has_bounds(recipe) && !read_fill_bounds(source, recipe, &part, error))
        return false;
    if (!source->pixels &&
        !(fits_host(source, recipe, part, error) &&
          (source->pixels = wp_image_new(part.width, part.height, format, error))))
        return false;

    source->origin = (WpPoint){part.x, part.y};
    if (!selects)
        return true;
    source->selection = wp_read_selection(
        source->image, wp_rect_moved(part, source->area.x, source->area.y), error);
    if (!source->selection)
        return false;
    /* A fill's bounds may well stop short of the selection. */
    if (source->reader && wp_image_bounds(source->selection).width == 0)
        wp_source_drop_pixels(source);
    return true;
}

bool wp_source_open(WpSource *source, const WpRecipe *recipe, GError **error)
{
    return open_source(source, recipe, false, error);
}

void wp_source_fetch(WpSource *source, WpRowStream *stream, WpProgress progress)
{
    if (source->reader)
        wp_reader_fill(source->reader, source->pixels, source->origin, stream, progress);
    else
        wp_row_stream_arrive(stream, source->pixels->height);
    g_clear_pointer(&source->reader, wp_reader_free);
}

bool wp_source_read_whole(WpSource *source, const WpRecipe *recipe, GError **error)
{
    if (!open_source(source, recipe, true, error))
        return false;
    if (source->pixels)
        wp_source_fetch(source, NULL, WP_NO_PROGRESS);
    else
        wp_source_refuse_selection(source, error);
    return source->pixels != NULL;
}

void wp_source_refuse_selection(const WpSource *source, GError **error)
{
    wp_refuse(error, _("The selection does not touch \"%s\""), source->name);
}

/* What GIMP shields from any filter: a locked alpha, and channels switched off in their dialog. */
static unsigned locked_channels(const WpSource *source)
{
    WpDocument image = source->image;
    GimpImageBaseType type = gimp_image_get_base_type(image);
    unsigned locked = 0;
    if (type == GIMP_GRAY && !gimp_image_get_component_active(image, GIMP_CHANNEL_GRAY))
        locked = WP_RED | WP_GREEN | WP_BLUE;
    for (int c = 0; type == GIMP_RGB && c < 3; c++)
        if (!gimp_image_get_component_active(image, GIMP_CHANNEL_RED + c))
            locked |= WP_RED << c;

    /* The PDB tells of the alpha channel's switch only in RGB images. */
    bool alpha_off =
        type == GIMP_RGB && !gimp_image_get_component_active(image, GIMP_CHANNEL_ALPHA);
    if (source->pixels->format.has_alpha && (alpha_off || gimp_layer_get_lock_alpha(source->layer)))
        locked |= WP_ALPHA;
    return locked;
}

WpInput wp_source_to_input(const WpSource *source, const WpOptions *job)
{
    return (WpInput){.image = source->pixels,
                     .selection = source->selection,
                     .locked = source->kind == WP_KIND_LAYER ? locked_channels(source) : 0,
                     .caller_selects = wp_options_int(job, WP_JOB_TARGET) != WP_TARGET_LAYER ||
                                       job->values[WP_JOB_INTO].layer,
                     .is_mask = source->kind == WP_KIND_MASK || source->kind == WP_KIND_CHANNEL,
                     .sheet = wp_layer_format(source->image),
                     .origin = source->origin,
                     .offset = {source->area.x, source->area.y},
                     .components = wp_gimp_components,
                     .profile = source->profile,
                     .blends_as_srgb = WP_BLENDS_AS_SRGB,
                     .paints_as_srgb = source->is_shown_as_srgb};
}
