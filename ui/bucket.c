#include "bucket.h"

#include <gdk/gdkkeysyms.h>

#include "core/ops/fill.h"
#include "ui/model/clicks.h"
#include "ui/widgets/layer-list.h"
#include "ui/widgets/swatches.h"

struct WpBucket {
    WpBucketOwner owner;
    WpRecentColors recent;
    WpRecipe *settings;
    WpRect area;
    WpClicks *clicks;
    bool adjusts;
    double gap; /* as the settings last had it */
    GtkWidget *undo, *redo, *swatches;
};

const char *const wp_bucket_click_options[] = {"x", "y", "seeds", "match", "erase", NULL};

static WpOptions *options_of(const WpRecipe *settings)
{
    return &wp_recipe_step(settings, 0)->options;
}

bool wp_bucket_needs_clicks(const WpRecipe *settings)
{
    return wp_fill_is_seeded(options_of(settings));
}

WpBucket *wp_bucket_new(WpBucketOwner owner, WpRecentColors recent)
{
    WpBucket *bucket = g_new(WpBucket, 1);
    *bucket = (WpBucket){owner, recent, .clicks = wp_clicks_new()};
    return bucket;
}

void wp_bucket_free(WpBucket *bucket)
{
    if (bucket)
        wp_clicks_free(bucket->clicks);
    g_free(bucket);
}

void wp_bucket_follow(WpBucket *bucket, WpRect area)
{
    wp_clicks_move(bucket->clicks, bucket->area, area);
    bucket->area = area;
}

bool wp_bucket_has_clicks(const WpBucket *bucket)
{
    return wp_clicks_last(bucket->clicks) && wp_bucket_needs_clicks(bucket->settings);
}

/* A click keeps its kind, and the foreground colour of its time. */
static void take_settings(const WpBucket *bucket, WpOptions *click)
{
    WpValue erase = *wp_options_named(click, "erase"), match = *wp_options_named(click, "match");
    wp_options_copy(options_of(bucket->settings), click);
    *wp_options_named(click, "erase") = erase;
    *wp_options_named(click, "match") = match;
    wp_options_put(click, "regions", NULL);
    wp_options_put(click, "hints", NULL);
    WpValue *color = wp_options_named(click, "color");
    if (color->is_auto)
        *color = (WpValue){.number = wp_foreground(), .given = true};
}

static void add_click(WpBucket *bucket, const WpPoint *seeds, guint count, bool erases,
                      bool is_drag)
{
    wp_clicks_add(bucket->clicks, options_of(bucket->settings), seeds, count);
    WpOptions *click = wp_clicks_last(bucket->clicks);
    wp_options_put(click, "erase", erases ? "yes" : NULL);
    wp_options_put(click, "match", is_drag ? "first" : NULL);
    take_settings(bucket, click);
    if (wp_bucket_needs_clicks(bucket->settings))
        wp_recent_colors_note(&bucket->recent, click);
    gtk_widget_queue_draw(bucket->swatches);
    wp_notify(bucket->owner.changed);
}

void wp_bucket_click(void *data, WpClickKind kind, const WpPoint *pixels, guint count)
{
    WpBucket *bucket = data;
    if (kind == WP_CLICK_CONTROL)
        wp_renderer_pick(bucket->owner.renderer, pixels[count - 1]);
    else
        add_click(bucket, pixels, count, kind == WP_CLICK_RIGHT, count > 1);
}

void wp_bucket_take_color(void *data, guint32 color)
{
    WpBucket *bucket = data;
    *wp_options_named(options_of(bucket->settings), "color") =
        (WpValue){.number = color, .given = true};
    wp_notify(bucket->owner.recolored);
}

static void undo(WpBucket *bucket)
{
    wp_clicks_undo(bucket->clicks);
    wp_notify(bucket->owner.changed);
}

static void redo(WpBucket *bucket)
{
    wp_clicks_redo(bucket->clicks);
    wp_notify(bucket->owner.changed);
}

static void fill_at_sample_points(WpBucket *bucket, GtkWidget *button)
{
    WpDocument image = bucket->owner.image;
    g_autoptr(GArray) seeds = g_array_new(FALSE, FALSE, sizeof(WpPoint));
    for (int point = 0; (point = (int)gimp_image_find_next_sample_point(image, point)) > 0;) {
        WpRect pixel = {0, 0, 1, 1};
        pixel.x = gimp_image_get_sample_point_position(image, point, &pixel.y);
        if (wp_rect_holds(bucket->area, pixel))
            g_array_append_vals(seeds,
                                &(WpPoint){pixel.x - bucket->area.x, pixel.y - bucket->area.y}, 1);
    }
    if (seeds->len > 0)
        add_click(bucket, (const WpPoint *)seeds->data, seeds->len, false, false);
    else
        wp_show_error(button,
                      &(GError){.message = _("No sample point lies on the source. To set one, hold "
                                             "Ctrl and drag from a ruler of the image.")});
}

static void on_adjusts(WpBucket *bucket, GtkToggleButton *button)
{
    bucket->adjusts = gtk_toggle_button_get_active(button);
    wp_notify(bucket->owner.changed);
}

static void on_lines(WpBucket *bucket, GtkWidget *list)
{
    int entry = 0;
    g_autofree char *name = wp_layer_list_get(list, &entry);
    WpOptions *job = &bucket->settings->job;
    wp_options_change(job, WP_JOB_FROM, name, NULL);
    wp_options_change(job, WP_JOB_SOURCE,
                      name ? NULL : job->params[WP_JOB_SOURCE].choices[entry].word, NULL);
    wp_notify(bucket->owner.rearranged);
}

static void on_flats(WpBucket *bucket, GtkWidget *list)
{
    int entry = 0;
    g_autofree char *name = wp_layer_list_get(list, &entry);
    wp_options_change(&bucket->settings->job, WP_JOB_INTO, name, NULL);
    wp_notify(bucket->owner.rearranged);
}

static void add_row(GtkWidget *box, WpFormContext *context, const char *label, const char *tip,
                    GtkWidget *control)
{
    GtkWidget *row = wp_pack(box, wp_hbox_new(WP_GAP));
    gtk_size_group_add_widget(context->labels,
                              wp_pack(row, wp_caption_new(label, control, context->mnemonics)));
    wp_pack_wide(row, control);
    gtk_widget_set_tooltip_text(row, tip);
}

GtkWidget *wp_bucket_layers_new(WpBucket *bucket, WpRecipe *settings, WpFormContext *context)
{
    bucket->settings = settings;
    bucket->gap = wp_options_named(options_of(settings), "close-gaps")->number;
    const WpChoice *sources = wp_job_params[WP_JOB_SOURCE].choices;
    GtkWidget *lines = wp_layer_list_new(
        (const char *const[]){_(sources[0].label), _(sources[1].label), _(sources[2].label), NULL},
        context->layers);
    GtkWidget *flats =
        wp_layer_list_new((const char *const[]){_("New layer"), NULL}, context->layers);
    wp_layer_list_set(lines, settings->job.values[WP_JOB_FROM].text,
                      wp_options_int(&settings->job, WP_JOB_SOURCE));
    wp_layer_list_set(flats, settings->job.values[WP_JOB_INTO].text, 0);
    g_signal_connect_swapped(lines, "changed", G_CALLBACK(on_lines), bucket);
    g_signal_connect_swapped(flats, "changed", G_CALLBACK(on_flats), bucket);

    GtkWidget *box = wp_vbox_new(WP_GAP);
    add_row(box, context, _("Lines from"), _("The layer whose lines hold the paint back"), lines);
    add_row(box, context, _("Paint into"),
            _("The layer that takes the paint, and keeps what it has"), flats);
    bucket->swatches = wp_swatches_new(&bucket->recent, wp_bucket_take_color, bucket);
    add_row(box, context, _("Recent"),
            _("Click on a colour to use it again. Ctrl+click picks one from the preview"),
            bucket->swatches);
    return box;
}

static void add_shortcuts(WpBucket *bucket)
{
    g_autoptr(GObject) group = G_OBJECT(gtk_accel_group_new());
    GtkAccelGroup *keys = GTK_ACCEL_GROUP(group);
    gtk_window_add_accel_group(GTK_WINDOW(gtk_widget_get_toplevel(bucket->undo)), keys);
    gtk_widget_add_accelerator(bucket->undo, "clicked", keys, GDK_KEY_z, GDK_CONTROL_MASK, 0);
    gtk_widget_add_accelerator(bucket->redo, "clicked", keys, GDK_KEY_y, GDK_CONTROL_MASK, 0);
    gtk_widget_add_accelerator(bucket->redo, "clicked", keys, GDK_KEY_z,
                               GDK_CONTROL_MASK | GDK_SHIFT_MASK, 0);
}

GtkWidget *wp_bucket_controls_new(WpBucket *bucket, WpFormContext *context)
{
    GString *mnemonics = context->mnemonics;
    GtkWidget *box = wp_vbox_new(WP_GAP), *buttons = wp_pack(box, wp_hbox_new(WP_GAP));
    bucket->undo = wp_pack_wide(buttons, wp_text_button_new(_("Undo click"),
                                                            _("Take back the last click (Ctrl+Z)"),
                                                            mnemonics, G_CALLBACK(undo), bucket));
    bucket->redo =
        wp_pack_wide(buttons, wp_text_button_new(_("Redo"), _("Bring that click back (Ctrl+Y)"),
                                                 mnemonics, G_CALLBACK(redo), bucket));
    g_signal_connect_swapped(bucket->undo, "realize", G_CALLBACK(add_shortcuts), bucket);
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

/* Whoever moves Close Gaps has just seen a leak. */
static void adjust_last(WpBucket *bucket)
{
    WpOptions *last = wp_clicks_last(bucket->clicks);
    WpValue gap = *wp_options_named(options_of(bucket->settings), "close-gaps");
    if (last && bucket->adjusts)
        take_settings(bucket, last);
    if (last && gap.number != bucket->gap)
        *wp_options_named(last, "close-gaps") = gap;
    bucket->gap = gap.number;
}

WpRecipe *wp_bucket_recipe(WpBucket *bucket, bool is_preview)
{
    bool has_any = wp_clicks_last(bucket->clicks) != NULL;
    gtk_widget_set_sensitive(bucket->undo, has_any);
    gtk_widget_set_sensitive(bucket->redo, wp_clicks_can_redo(bucket->clicks));
    adjust_last(bucket);

    g_autoptr(WpRecipe) recipe = wp_recipe_copy(bucket->settings);
    if (wp_recipe_target(recipe) != WP_TARGET_LAYER)
        wp_options_change(&recipe->job, WP_JOB_INTO, NULL, NULL);
    if (wp_bucket_needs_clicks(recipe)) {
        g_array_set_size(recipe->steps, 0);
        wp_clicks_add_steps(bucket->clicks, !is_preview, recipe);
    } else if (has_any) { /* the last click then names the paper */
        WpPoint paper = wp_clicks_last_seed(bucket->clicks);
        *wp_options_named(options_of(recipe), "x") = (WpValue){.number = paper.x, .given = true};
        *wp_options_named(options_of(recipe), "y") = (WpValue){.number = paper.y, .given = true};
    }
    return recipe->steps->len ? g_steal_pointer(&recipe) : NULL;
}
