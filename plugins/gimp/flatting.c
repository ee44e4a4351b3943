#include "flatting.h"

#include <json-glib/json-glib.h>

#include "core/algo/fill/similarity.h"
#include "core/backend/cpu/convert.h"
#include "core/backend/cpu/cpu.h"
#include "into.h"
#include "layers.h"
#include "pdb.h"

#define PARASITE "warpaint-flats"
#define USUAL_NAME N_("Flats")

enum { FORMAT_VERSION = 1, USUAL_GROW = 2 };

/* It is empty where the image has none, or one of another version. */
static JsonObject *read_memory(WpDocument image)
{
    GimpParasite *parasite = gimp_image_get_parasite(image, PARASITE);
    g_autofree char *text = parasite ? g_strndup(parasite->data, parasite->size) : NULL;
    g_clear_pointer(&parasite, gimp_parasite_free);
    g_autoptr(JsonNode) root = text ? json_from_string(text, NULL) : NULL;
    bool is_known = root && JSON_NODE_HOLDS_OBJECT(root) &&
                    json_object_get_int_member_with_default(json_node_get_object(root), "version",
                                                            0) == FORMAT_VERSION;
    return is_known ? json_node_dup_object(root) : json_object_new();
}

static WpItem recall_layer(WpDocument image, JsonObject *memory, const char *role)
{
    int tattoo = (int)json_object_get_int_member_with_default(memory, role, 0);
    return tattoo > 0 ? gimp_image_get_layer_by_tattoo(image, tattoo) : WP_NONE;
}

WpRecentColors wp_flatting_colors(WpDocument image)
{
    g_autoptr(JsonObject) memory = read_memory(image);
    return wp_recent_colors_parse(json_object_get_string_member_with_default(memory, "colors", ""));
}

/* From the top; past the end for WP_NONE. */
static guint depth_of(const GArray *layers, WpItem layer)
{
    guint depth = 0;
    while (depth < layers->len && g_array_index(layers, WpItem, depth) != layer)
        depth++;
    return depth;
}

static WpItem find_usual_flats(const GArray *layers)
{
    for (guint i = 0; i < layers->len; i++) {
        g_autofree char *name = gimp_item_get_name(g_array_index(layers, WpItem, i));
        if (g_ascii_strcasecmp(name, USUAL_NAME) == 0 || g_str_equal(name, _(USUAL_NAME)))
            return g_array_index(layers, WpItem, i);
    }
    return WP_NONE;
}

/* The nearest visible layer above the flats, or else below them. */
static WpItem find_usual_lines(const GArray *layers, WpItem flats)
{
    int own = (int)depth_of(layers, flats);
    for (int i = 1; i < (int)layers->len; i++) {
        WpItem layer = g_array_index(layers, WpItem, i <= own ? own - i : i);
        if (gimp_item_get_visible(layer) && !gimp_item_is_group(layer))
            return layer;
    }
    return WP_NONE;
}

static void name_layer(WpRecipe *settings, int option, WpItem layer)
{
    g_autofree char *name = gimp_item_get_name(layer);
    wp_options_change(&settings->job, option, name, NULL);
}

void wp_flatting_resume(WpSubject subject, WpRecipe *settings)
{
    if (subject.count != 1 || !gimp_item_is_layer(*subject.drawables))
        return;
    g_autoptr(JsonObject) memory = read_memory(subject.image);
    g_autoptr(GArray) layers = wp_layers_list(subject.image);
    WpItem active = *subject.drawables, lines = recall_layer(subject.image, memory, "lines");
    WpItem flats = recall_layer(subject.image, memory, "flats");
    if (flats == WP_NONE || (active != lines && active != flats)) {
        flats = find_usual_flats(layers);
        lines = depth_of(layers, active) < depth_of(layers, flats) ? active : WP_NONE;
    }
    if (flats == WP_NONE || !wp_pdb_is_raster(flats))
        return;
    if (lines == WP_NONE && wp_options_int(&settings->job, WP_JOB_SOURCE) == WP_SOURCE_DRAWABLE)
        lines = find_usual_lines(layers, flats);
    if (lines != WP_NONE)
        name_layer(settings, WP_JOB_FROM, lines);
    name_layer(settings, WP_JOB_INTO, flats);
}

static bool only_darkens(WpItem layer)
{
    GimpLayerMode mode = gimp_layer_get_mode(layer);
    return mode == GIMP_LAYER_MODE_MULTIPLY || mode == GIMP_LAYER_MODE_MULTIPLY_LEGACY ||
           mode == GIMP_LAYER_MODE_DARKEN_ONLY || mode == GIMP_LAYER_MODE_DARKEN_ONLY_LEGACY ||
           mode == GIMP_LAYER_MODE_LINEAR_BURN;
}

static bool has_clear_paper(const WpImage *image)
{
    g_autoptr(WpBackend) cpu = wp_cpu_new(wp_cpu_best_kernels(), 1);
    return wp_image_pixel(image, wp_similarity_find_paper(cpu, wp_image_view(image)), WP_LINEAR).a <
           0.5f;
}

const char *wp_flatting_arrange(const WpSource *source, WpRecipe *settings)
{
    WpOptions *options = &wp_recipe_step(settings, 0)->options;
    bool is_layer = source->kind == WP_KIND_LAYER;
    if (!is_layer && source->kind != WP_KIND_MERGED)
        return NULL;
    bool is_see_through =
        (is_layer && only_darkens(source->layer)) || has_clear_paper(source->pixels);
    WpItem flats = wp_into_find(source->image, settings);
    g_autoptr(GArray) layers = wp_layers_list(source->image);
    bool is_below = flats == WP_NONE
                        ? is_see_through
                        : !is_layer || depth_of(layers, flats) > depth_of(layers, source->layer);
    bool hides_lines = !is_below && (flats == WP_NONE || !only_darkens(flats));
    wp_options_change(&settings->job, WP_JOB_PLACE, is_see_through ? "below" : NULL, NULL);
    wp_options_put(options, "ink", hides_lines ? "keep" : NULL);
    WpValue *grow = wp_options_named(options, "grow");
    if (is_see_through && !grow->given) /* or the lines' soft edges would show a rim */
        *grow = (WpValue){.number = USUAL_GROW, .given = true};
    return is_layer && is_below && !is_see_through
               ? _("The lines' opaque paper hides that layer. Set their mode to Multiply, or paint "
                   "into a layer above them.")
               : NULL;
}

void wp_flatting_remember(WpSubject subject, const WpRecipe *recipe, WpItem flats)
{
    if (flats == WP_NONE)
        return;
    const char *from = recipe->job.values[WP_JOB_FROM].text;
    bool is_active =
        subject.count > 0 && wp_options_int(&recipe->job, WP_JOB_SOURCE) == WP_SOURCE_DRAWABLE;
    WpItem lines = from        ? gimp_image_get_layer_by_name(subject.image, from)
                   : is_active ? *subject.drawables
                               : WP_NONE;
    WpRecentColors colors = wp_flatting_colors(subject.image);
    for (guint i = 0; i < recipe->steps->len; i++)
        wp_recent_colors_note(&colors, &wp_recipe_step(recipe, i)->options);
    g_autofree char *list = wp_recent_colors_to_text(colors);
    g_autofree char *text =
        g_strdup_printf("{\"version\":%d,\"lines\":%u,\"flats\":%u,\"colors\":\"%s\"}",
                        FORMAT_VERSION, lines == WP_NONE ? 0 : (guint)gimp_item_get_tattoo(lines),
                        (guint)gimp_item_get_tattoo(flats), list);
    GimpParasite *parasite =
        gimp_parasite_new(PARASITE, GIMP_PARASITE_PERSISTENT, (guint32)strlen(text) + 1, text);
    gimp_image_attach_parasite(subject.image, parasite);
    gimp_parasite_free(parasite);
}
