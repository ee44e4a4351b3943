#include "interactive.h"

#include "backdrop.h"
#include "core/report/report.h"
#include "fetch.h"
#include "flatting.h"
#include "installed.h"
#include "layers.h"
#include "resources.h"
#include "ui/bucket.h"
#include "ui/dialog.h"
#include "ui/model/presets.h"
#include "ui/texts.h"
#include "ui/widgets/window.h"

typedef struct {
    GArray *found; /* of which the first stands for them all */
    WpDialogSource shown;
} Reading;

/* Each source is read when it is first wanted. */
typedef struct {
    WpSubject subject;
    GHashTable *readings; /* by the words that choose them */
    const WpSource *current;
    WpBackdrop backdrop;
    char *backdrop_key;
} Sources;

static void free_reading(void *data)
{
    g_array_unref(((Reading *)data)->found);
    g_free(data);
}

static void sources_clear(Sources *sources)
{
    g_hash_table_unref(sources->readings);
    wp_backdrop_set(&sources->backdrop, (WpBackdrop){0});
    g_free(sources->backdrop_key);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sources, sources_clear)

static const WpDialogSource *read_source(const WpOptions *job, void *data, GError **error)
{
    Sources *sources = data;
    bool is_merged = wp_options_int(job, WP_JOB_SOURCE) == WP_SOURCE_MERGED;
    g_autoptr(WpRecipe) recipe =
        wp_recipe_parse(is_merged ? "blur target=none source=merged" : "blur target=none", NULL);
    wp_options_change(&recipe->job, WP_JOB_FROM, job->values[WP_JOB_FROM].text, NULL);
    g_autofree char *key = wp_recipe_to_text(recipe);
    Reading *reading = g_hash_table_lookup(sources->readings, key);
    if (!reading) {
        g_autoptr(GArray) found = wp_sources_find(sources->subject, recipe, error);
        WpSource *source = found ? &g_array_index(found, WpSource, 0) : NULL;
        if (!source || !wp_source_read_whole(source, recipe, error))
            return NULL;
        reading = g_new(Reading, 1);
        *reading =
            (Reading){g_steal_pointer(&found),
                      {wp_source_to_input(source, &recipe->job), source->name, source->area}};
        g_hash_table_insert(sources->readings, g_steal_pointer(&key), reading);
    }
    sources->current = &g_array_index(reading->found, WpSource, 0);
    return &reading->shown;
}

static const char *arrange(WpRecipe *settings, void *sources)
{
    return wp_flatting_arrange(((Sources *)sources)->current, settings);
}

static bool read_backdrop(const WpRecipe *settings, void *data, WpBackdrop *borrowed,
                          GError **error)
{
    Sources *sources = data;
    const char *into = settings->job.values[WP_JOB_INTO].text;
    g_autofree char *key =
        g_strdup_printf("%p %d %s", (const void *)sources->current,
                        wp_options_int(&settings->job, WP_JOB_PLACE), into ? into : "");
    if (g_strcmp0(key, sources->backdrop_key) != 0) {
        g_clear_pointer(&sources->backdrop_key, g_free);
        wp_backdrop_set(&sources->backdrop, (WpBackdrop){0});
        if (!wp_backdrop_read(sources->current, settings, &sources->backdrop, error))
            return false;
        sources->backdrop_key = g_steal_pointer(&key);
    }
    *borrowed = sources->backdrop;
    return true;
}

static bool check(const WpRecipe *recipe, void *data, GError **error)
{
    const Sources *sources = data;
    g_autoptr(GArray) found = wp_sources_find(sources->subject, recipe, error);
    return found && wp_report_check_path(recipe, error);
}

void wp_start_ui(const char *icon)
{
    wp_toolkit_init();
    g_autofree char *path = wp_installed_icon(icon);
    g_autoptr(GError) ignored = NULL; /* without one, GTK warns where it cannot read SVG */
    gtk_window_set_default_icon_from_file(path, &ignored);
}

static char *presets_path(const WpOp *op)
{
    return wp_settings_path(op ? op->name : "run", "json");
}

static WpRecipe *read_last(const WpOp *op, GError **error)
{
    g_autofree char *path = presets_path(op);
    GError *fault = NULL;
    g_autofree char *text = wp_presets_get(path, NULL, &fault);
    if (!fault)
        return wp_dialog_settings(op, text, error);
    g_propagate_error(error, fault);
    return NULL;
}

static GStrv list_layer_names(WpDocument image)
{
    g_autoptr(GArray) layers = wp_layers_list(image);
    GStrv names = g_new0(char *, layers->len + 1);
    for (guint i = 0; i < layers->len; i++)
        names[i] = gimp_item_get_name(g_array_index(layers, WpItem, i));
    return names;
}

/* The last values may be of another image. */
static void drop_missing_images(WpRecipe *settings, WpDocument image, const char *const *layers)
{
    for (guint i = 0; i < settings->steps->len; i++) {
        WpStep *step = wp_recipe_step(settings, i);
        const WpValue *value = wp_step_image(step);
        const char *name = value ? wp_value_layer_name(value) : NULL;
        if (value && (name ? !g_strv_contains(layers, name) : gimp_selection_is_empty(image)))
            wp_options_change(&step->options, wp_params_find_image(step->op->params), NULL, NULL);
    }
}

WpRecipe *wp_ask_user(WpDevices *devices, const WpOp *op, WpSubject subject, const WpRecipe *given,
                      GError **error)
{
    g_autoptr(GError) fault = NULL;
    g_autofree char *text = given ? wp_recipe_to_text(given) : NULL, *path = presets_path(op);
    g_autoptr(WpRecipe) settings =
        given ? wp_dialog_settings(op, text, &fault) : read_last(op, &fault);
    if (!settings) {
        gimp_message(fault->message);
        settings = wp_dialog_settings(op, NULL, NULL);
    }

    g_auto(GStrv) names = list_layer_names(subject.image);
    const char *const *layers = (const char *const *)names;
    if (!given)
        drop_missing_images(settings, subject.image, layers);
    if (!given && op && op->is_bucket)
        wp_flatting_resume(subject, settings);

    wp_start_ui(op ? op->name : "run");
    g_auto(Sources) sources = {
        subject, .readings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_reading)};
    WpDialogHost host = {op,          subject.image,
                         devices,     wp_gimp_front_end(&subject.image),
                         path,        layers,
                         read_source, check,
                         &sources,    wp_flatting_colors(subject.image),
                         arrange,     read_backdrop};
    WpRecipe *recipe = wp_dialog_run(&host, &settings, error);
    g_autofree char *last = wp_dialog_spell_settings(op, settings);
    if (recipe && !fault && !wp_presets_set(path, NULL, last, &fault))
        gimp_message(fault->message);
    return recipe;
}

/* The bucket tool's last values have no clicks, so it asks for new ones. */
WpRecipe *wp_repeat_last(WpDevices *devices, const WpOp *op, WpSubject subject, GError **error)
{
    g_autoptr(WpRecipe) recipe = read_last(op, error);
    if (recipe && op && op->is_bucket && wp_bucket_needs_clicks(recipe) && wp_has_screen())
        return wp_ask_user(devices, op, subject, NULL, error);
    if (recipe)
        wp_recipe_drop_muted(recipe);
    return g_steal_pointer(&recipe);
}

void wp_show_info(const char *info)
{
    wp_start_ui("info");
    wp_info_run(info);
}
