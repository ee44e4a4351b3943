#include "bucket.h"

#include <gdk/gdkkeysyms.h>

#include "core/ops/fill.h"

typedef struct {
    WpPoint seed;
    char *step;     /* without its seed */
    bool continues; /* it is undone with the one before */
} Click;

struct WpBucket {
    WpNotify changed;
    const WpRecipe *settings;
    WpDocument image;
    WpRect area;
    GArray *clicks;
    bool adjusts;
    GtkWidget *undo;
};

const char *const wp_bucket_seed_options[] = {"x", "y", "seeds", NULL};

bool wp_bucket_needs_clicks(const WpRecipe *settings)
{
    return wp_fill_is_seeded(&wp_recipe_step(settings, 0)->options);
}

static void clear_click(void *click)
{
    g_free(((Click *)click)->step);
}

WpBucket *wp_bucket_new(WpNotify changed)
{
    WpBucket *bucket = g_new0(WpBucket, 1);
    bucket->changed = changed;
    bucket->clicks = g_array_new(FALSE, FALSE, sizeof(Click));
    g_array_set_clear_func(bucket->clicks, clear_click);
    return bucket;
}

void wp_bucket_free(WpBucket *bucket)
{
    if (bucket)
        g_array_unref(bucket->clicks);
    g_free(bucket);
}

static Click *click_at(const WpBucket *bucket, guint index)
{
    return &g_array_index(bucket->clicks, Click, index);
}

static bool is_on_source(const WpBucket *bucket, WpPoint seed)
{
    return seed.x >= 0 && seed.y >= 0 && seed.x < bucket->area.width &&
           seed.y < bucket->area.height;
}

void wp_bucket_start(WpBucket *bucket, WpDocument image, WpRect area)
{
    WpPoint shift = {bucket->area.x - area.x, bucket->area.y - area.y};
    bucket->image = image;
    bucket->area = area;
    for (guint i = bucket->clicks->len; i-- > 0;) {
        WpPoint *seed = &click_at(bucket, i)->seed;
        *seed = (WpPoint){seed->x + shift.x, seed->y + shift.y};
        if (!is_on_source(bucket, *seed))
            g_array_remove_index(bucket->clicks, i);
    }
}

/* A click keeps the foreground colour of its time. */
static char *spell_settings(const WpBucket *bucket, bool is_seeded)
{
    g_autoptr(WpRecipe) recipe = wp_recipe_starter(wp_recipe_step(bucket->settings, 0)->op);
    WpOptions *options = &wp_recipe_step(recipe, 0)->options;
    wp_options_copy(&wp_recipe_step(bucket->settings, 0)->options, options);
    WpValue *color = &options->values[wp_params_find(options->params, "color")];
    if (color->is_auto)
        *color = (WpValue){.number = wp_foreground(), .given = true};
    if (is_seeded)
        wp_options_change(options, wp_params_find(options->params, "regions"), NULL, NULL);
    return wp_recipe_to_text(recipe);
}

static void add_click(WpBucket *bucket, WpPoint seed, bool continues)
{
    g_array_append_vals(bucket->clicks, &(Click){seed, spell_settings(bucket, true), continues}, 1);
}

void wp_bucket_click(WpPoint pixel, void *data)
{
    WpBucket *bucket = data;
    add_click(bucket, pixel, false);
    wp_notify(bucket->changed);
}

/* The first of the clicks that are undone together. */
static guint start_of_last(const WpBucket *bucket)
{
    guint first = MAX(bucket->clicks->len, 1) - 1;
    while (first > 0 && click_at(bucket, first)->continues)
        first--;
    return first;
}

static void undo(WpBucket *bucket)
{
    g_array_set_size(bucket->clicks, start_of_last(bucket));
    wp_notify(bucket->changed);
}

static void fill_at_sample_points(WpBucket *bucket, GtkWidget *button)
{
    int count = 0;
    for (int point = 0;
         (point = (int)gimp_image_find_next_sample_point(bucket->image, point)) > 0;) {
        WpPoint seed;
        seed.x =
            gimp_image_get_sample_point_position(bucket->image, point, &seed.y) - bucket->area.x;
        seed.y -= bucket->area.y;
        if (is_on_source(bucket, seed))
            add_click(bucket, seed, count++ > 0);
    }
    if (count > 0)
        wp_notify(bucket->changed);
    else
        wp_show_error(button,
                      &(GError){.message = _("No sample point lies on the source. To set one, hold "
                                             "Ctrl and drag from a ruler of the image.")});
}

static void on_adjusts(WpBucket *bucket, GtkToggleButton *button)
{
    bucket->adjusts = gtk_toggle_button_get_active(button);
    wp_notify(bucket->changed);
}

static void add_shortcut(GtkWidget *button)
{
    g_autoptr(GObject) keys = G_OBJECT(gtk_accel_group_new());
    gtk_window_add_accel_group(GTK_WINDOW(gtk_widget_get_toplevel(button)), GTK_ACCEL_GROUP(keys));
    gtk_widget_add_accelerator(button, "clicked", GTK_ACCEL_GROUP(keys), GDK_KEY_z,
                               GDK_CONTROL_MASK, 0);
}

GtkWidget *wp_bucket_controls_new(WpBucket *bucket, const WpRecipe *settings, GString *mnemonics)
{
    bucket->settings = settings;
    GtkWidget *box = wp_vbox_new(WP_GAP), *buttons = wp_pack(box, wp_hbox_new(WP_GAP));
    bucket->undo = wp_pack_wide(buttons, wp_text_button_new(_("Undo click"),
                                                            _("Take back the last click (Ctrl+Z)"),
                                                            mnemonics, G_CALLBACK(undo), bucket));
    g_signal_connect(bucket->undo, "realize", G_CALLBACK(add_shortcut), NULL);
    wp_pack_wide(buttons, wp_text_button_new(_("At sample points"),
                                             _("Fill at each of the image's sample points"),
                                             mnemonics, G_CALLBACK(fill_at_sample_points), bucket));
    g_autofree char *label = wp_with_mnemonic(_("Adjust the last click"), mnemonics);
    GtkWidget *adjusts = wp_pack(box, gtk_check_button_new_with_mnemonic(label));
    gtk_widget_set_tooltip_text(
        adjusts, _("Let the settings change the last fill too, and not only the next"));
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(adjusts), bucket->adjusts);
    g_signal_connect_swapped(adjusts, "toggled", G_CALLBACK(on_adjusts), bucket);
    return box;
}

/* Clicks in a row with the same settings are one step. */
static void append_clicks(const WpBucket *bucket, GString *text)
{
    for (guint i = 0; i < bucket->clicks->len; i++) {
        const Click *click = click_at(bucket, i);
        if (i > 0 && g_str_equal(click->step, click[-1].step))
            g_string_append_c(text, ';');
        else
            g_string_append_printf(text, " %s seeds=", click->step);
        g_string_append_printf(text, "%d,%d", click->seed.x, click->seed.y);
    }
}

WpRecipe *wp_bucket_recipe(WpBucket *bucket)
{
    guint count = bucket->clicks->len;
    gtk_widget_set_sensitive(bucket->undo, count > 0);
    for (guint i = start_of_last(bucket); bucket->adjusts && i < count; i++) {
        g_free(click_at(bucket, i)->step);
        click_at(bucket, i)->step = spell_settings(bucket, true);
    }

    g_autoptr(GString) text = g_string_new(NULL);
    if (wp_bucket_needs_clicks(bucket->settings)) {
        append_clicks(bucket, text);
    } else { /* the last click then names the paper */
        g_autofree char *step = spell_settings(bucket, false);
        g_string_append(text, step);
        if (count > 0)
            g_string_append_printf(text, " x=%d y=%d", click_at(bucket, count - 1)->seed.x,
                                   click_at(bucket, count - 1)->seed.y);
    }
    WpRecipe *recipe = text->len ? wp_recipe_parse(text->str, NULL) : NULL;
    if (recipe)
        wp_options_copy(&bucket->settings->job, &recipe->job);
    return recipe;
}
