#include "interactive.h"

#include "core/report/report.h"
#include "fetch.h"
#include "installed.h"
#include "resources.h"
#include "ui/bucket.h"
#include "ui/dialog.h"
#include "ui/model/presets.h"
#include "ui/texts.h"

/* The drawable, and what is visible. Each is read when it is first wanted. */
typedef struct {
    WpSubject subject;
    GArray *sources[2];
    WpDialogSource read[2];
} Sources;

static void sources_clear(Sources *sources)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sources->sources); i++)
        g_clear_pointer(&sources->sources[i], g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sources, sources_clear)

/* Among several, the first drawable stands for them all. */
static const WpDialogSource *read_source(WpSourceChoice choice, void *data, GError **error)
{
    Sources *sources = data;
    bool is_merged = choice == WP_SOURCE_MERGED;
    if (sources->sources[is_merged])
        return &sources->read[is_merged];

    g_autoptr(WpRecipe) reading =
        wp_recipe_parse(is_merged ? "blur target=none source=merged" : "blur target=none", NULL);
    g_autoptr(GArray) found = wp_sources_find(sources->subject, reading, error);
    WpSource *source = found ? &g_array_index(found, WpSource, 0) : NULL;
    if (!source || !wp_source_read_whole(source, reading, error))
        return NULL;
    sources->read[is_merged] =
        (WpDialogSource){wp_source_to_input(source, &reading->job), source->name, source->area};
    sources->sources[is_merged] = g_steal_pointer(&found);
    return &sources->read[is_merged];
}

static bool check(const WpRecipe *recipe, void *data, GError **error)
{
    const Sources *sources = data;
    g_autoptr(GArray) found = wp_sources_find(sources->subject, recipe, error);
    return found && wp_report_check_path(recipe, error);
}

static void start_ui(const char *icon)
{
    wp_toolkit_init();
    g_autofree char *path = wp_installed_icon(icon);
    g_autoptr(GError) ignored = NULL; /* without one, GTK warns where it cannot read SVG */
    gtk_window_set_default_icon_from_file(path, &ignored);
}

static char *presets_path(const WpOp *op)
{
    return g_strdup_printf("%s/warpaint/%s.json", gimp_directory(), op ? op->name : "run");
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

    start_ui(op ? op->name : "run");
    g_auto(Sources) sources = {.subject = subject};
    WpDialogHost host = {op,   subject.image, devices, wp_gimp_front_end(&subject.image),
                         path, read_source,   check,   &sources};
    WpRecipe *recipe = wp_dialog_run(&host, &settings, error);
    g_autofree char *last = wp_recipe_to_text(settings);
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
    return g_steal_pointer(&recipe);
}

void wp_show_info(const char *info)
{
    start_ui("info");
    wp_info_run(info);
}
