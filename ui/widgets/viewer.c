#include "viewer.h"

#include "trail.h"

typedef enum { RESULT, SPLIT, SOURCE } Comparison;
typedef enum { IDLE, PRESSED, DRAGS, PANS, MOVES_DIVIDER } Gesture;

enum { LEAST_WIDTH = 400, LEAST_HEIGHT = 300, DIVIDER_REACH = 8, CHECK_SIZE = 8 };
#define GUIDE_WIDTH 1.5

/* The last pixels that came, and what they show. They stand in while newer ones are made. */
typedef struct {
    cairo_surface_t *surface;
    WpViewport viewport;
} Snapshot;

struct WpViewer {
    WpRenderer *renderer;
    GtkWidget *box, *area, *zoom_label, *white;
    GimpColorProfile *profile;
    GimpColorTransform *to_monitor;
    WpClickFunc *clicked;
    void *data;
    bool drags;

    WpPoint size;
    WpViewport viewport;
    bool is_fitted;
    bool wants_pixels; /* once it has a size */
    Comparison comparison;
    double divider; /* as a share of the width */

    Snapshot before, after;
    bool shows_picture;
    GArray *guides; /* of the last result, or NULL */

    Gesture gesture;
    WpClickKind click_kind;
    GArray *trail;
    WpPoint grabbed;
    WpViewport grabbed_viewport;
};

static void look_at(WpViewer *viewer, WpViewport viewport, bool is_fitted)
{
    viewer->is_fitted = is_fitted;
    if (viewport.width <= 0 || viewer->size.x == 0)
        return;
    viewer->viewport = is_fitted ? wp_viewport_fitted(viewport, viewer->size) : viewport;
    if (viewer->wants_pixels && viewer->viewport.zoom < 1) {
        viewer->viewport = wp_viewport_zoomed(viewer->viewport, viewer->size, 1,
                                              viewport.width / 2.0, viewport.height / 2.0);
        viewer->is_fitted = false;
    }
    viewer->wants_pixels = false;
    double percent = 100 * viewer->viewport.zoom;
    g_autofree char *text = g_strdup_printf("%.*f%%", percent < 10, percent);
    if (!g_str_equal(text, gtk_label_get_text(GTK_LABEL(viewer->zoom_label))))
        gtk_label_set_text(GTK_LABEL(viewer->zoom_label), text);
    wp_renderer_set_view(viewer->renderer, viewer->viewport, viewer->comparison != RESULT);
    gtk_widget_queue_draw(viewer->area);
}

static void zoom_to(WpViewer *viewer, double zoom, double x, double y)
{
    look_at(viewer, wp_viewport_zoomed(viewer->viewport, viewer->size, zoom, x, y), false);
}

static void zoom_about_middle(WpViewer *viewer, double zoom)
{
    zoom_to(viewer, zoom, viewer->viewport.width / 2.0, viewer->viewport.height / 2.0);
}

static void zoom_in(WpViewer *viewer)
{
    zoom_about_middle(viewer, wp_next_zoom(GIMP_ZOOM_IN, viewer->viewport.zoom));
}

static void zoom_out(WpViewer *viewer)
{
    zoom_about_middle(viewer, wp_next_zoom(GIMP_ZOOM_OUT, viewer->viewport.zoom));
}

static void zoom_to_pixels(WpViewer *viewer)
{
    zoom_about_middle(viewer, 1);
}

static void zoom_to_fit(WpViewer *viewer)
{
    look_at(viewer, viewer->viewport, true);
}

static gboolean on_scroll(WpViewer *viewer, GdkEventScroll *event)
{
    if (event->direction == GDK_SCROLL_UP || event->direction == GDK_SCROLL_DOWN)
        zoom_to(viewer,
                wp_next_zoom(event->direction == GDK_SCROLL_UP ? GIMP_ZOOM_IN : GIMP_ZOOM_OUT,
                             viewer->viewport.zoom),
                event->x, event->y);
    return TRUE;
}

static gboolean on_resize(WpViewer *viewer, GdkEventConfigure *event)
{
    WpViewport viewport = viewer->viewport;
    if (viewport.width == event->width && viewport.height == event->height)
        return TRUE;
    viewer->viewport.width = event->width;
    viewer->viewport.height = event->height;
    look_at(viewer, wp_viewport_dragged(viewer->viewport, viewer->size, 0, 0), viewer->is_fitted);
    return TRUE;
}

static int divider_x(const WpViewer *viewer)
{
    return viewer->comparison == RESULT   ? 0
           : viewer->comparison == SOURCE ? viewer->viewport.width
                                          : (int)(viewer->divider * viewer->viewport.width);
}

static bool is_on_divider(const WpViewer *viewer, double x)
{
    return viewer->comparison == SPLIT && fabs(x - divider_x(viewer)) < DIVIDER_REACH;
}

static gboolean on_press(WpViewer *viewer, GdkEventButton *event)
{
    if (event->type != GDK_BUTTON_PRESS || event->button > (viewer->drags ? 3 : 2) ||
        viewer->gesture != IDLE)
        return FALSE;
    viewer->gesture = event->button == 2 || event->state & GDK_SHIFT_MASK ? PANS
                      : is_on_divider(viewer, event->x)                   ? MOVES_DIVIDER
                                                                          : PRESSED;
    viewer->click_kind = event->button == 3                ? WP_CLICK_RIGHT
                         : event->state & GDK_CONTROL_MASK ? WP_CLICK_CONTROL
                                                           : WP_CLICK_PLAIN;
    if (viewer->gesture == PRESSED)
        wp_trail_extend(viewer->trail, viewer->viewport, viewer->size, floor(event->x),
                        floor(event->y));
    viewer->grabbed = (WpPoint){(int)event->x, (int)event->y};
    viewer->grabbed_viewport = viewer->viewport;
    return TRUE;
}

static gboolean on_motion(WpViewer *viewer, GdkEventMotion *event)
{
    WpPoint from = viewer->grabbed;
    if (viewer->gesture == PRESSED &&
        gtk_drag_check_threshold(viewer->area, from.x, from.y, (int)event->x, (int)event->y))
        viewer->gesture = viewer->drags ? DRAGS : PANS;
    if (viewer->gesture == DRAGS) {
        wp_trail_extend(viewer->trail, viewer->viewport, viewer->size, event->x, event->y);
        gtk_widget_queue_draw(viewer->area);
    }
    if (viewer->gesture == PANS && !viewer->is_fitted)
        look_at(viewer,
                wp_viewport_dragged(viewer->grabbed_viewport, viewer->size, event->x - from.x,
                                    event->y - from.y),
                false);
    if (viewer->gesture == MOVES_DIVIDER) {
        viewer->divider = CLAMP(event->x / viewer->viewport.width, 0, 1);
        gtk_widget_queue_draw(viewer->area);
    }
    wp_set_cursor(event->window, is_on_divider(viewer, event->x) ? GDK_SB_H_DOUBLE_ARROW
                                 : viewer->gesture == PANS       ? GDK_FLEUR
                                 : viewer->clicked               ? GDK_CROSSHAIR
                                                                 : GDK_LEFT_PTR);
    return TRUE;
}

static gboolean on_release(WpViewer *viewer, G_GNUC_UNUSED GdkEventButton *event)
{
    GArray *trail = viewer->trail;
    bool is_click = (viewer->gesture == PRESSED || viewer->gesture == DRAGS) && trail->len > 0;
    if (viewer->gesture == DRAGS)
        gtk_widget_queue_draw(viewer->area);
    viewer->gesture = IDLE;
    if (is_click && viewer->clicked)
        viewer->clicked(viewer->data, viewer->click_kind, (const WpPoint *)trail->data, trail->len);
    g_array_set_size(trail, 0);
    return TRUE;
}

static void paint_backdrop(const WpViewer *viewer, cairo_t *cairo)
{
    cairo_pattern_t *backdrop = gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(viewer->white))
                                    ? cairo_pattern_create_rgb(1, 1, 1)
                                    : gimp_cairo_checkerboard_create(cairo, CHECK_SIZE, NULL, NULL);
    cairo_set_source(cairo, backdrop);
    cairo_pattern_destroy(backdrop);
    cairo_paint(cairo);
}

static void paint_snapshot(const WpViewer *viewer, cairo_t *cairo, Snapshot snapshot,
                           bool is_picture, int left, int right)
{
    if (!snapshot.surface || left >= right)
        return;
    WpViewport now = viewer->viewport, then = snapshot.viewport;
    cairo_save(cairo);
    cairo_rectangle(cairo, left, 0, right - left, now.height);
    cairo_clip(cairo);
    if (!is_picture) {
        cairo_rectangle_t area = wp_viewport_area(now, viewer->size);
        left = (int)MAX(area.x, 0);
        cairo_rectangle(cairo, left, MAX(area.y, 0), MIN(area.width, now.width),
                        MIN(area.height, now.height));
        cairo_clip(cairo);
        paint_backdrop(viewer, cairo);
        cairo_translate(cairo, round((then.x - now.x) * now.zoom),
                        round((then.y - now.y) * now.zoom));
        cairo_scale(cairo, now.zoom / then.zoom, now.zoom / then.zoom);
    }
    cairo_set_source_surface(cairo, snapshot.surface, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_FAST);
    cairo_paint(cairo);
    cairo_restore(cairo);
}

static void paint_guides(const WpViewer *viewer, cairo_t *cairo, int left)
{
    WpViewport view = viewer->viewport;
    cairo_save(cairo);
    cairo_rectangle(cairo, left, 0, view.width - left, view.height);
    cairo_clip(cairo);
    cairo_scale(cairo, view.zoom, view.zoom);
    cairo_translate(cairo, 0.5 - view.x, 0.5 - view.y);
    for (guint i = 0; viewer->guides && i < viewer->guides->len; i++) {
        WpGuide guide = g_array_index(viewer->guides, WpGuide, i);
        cairo_move_to(cairo, guide.x1, guide.y1);
        cairo_line_to(cairo, guide.x2, guide.y2);
    }
    cairo_set_line_width(cairo, GUIDE_WIDTH / view.zoom);
    cairo_set_source_rgba(cairo, 1, 0.2, 0, 0.8);
    cairo_stroke(cairo);
    cairo_restore(cairo);
}

/* For the tests and the benchmark, which run with G_MESSAGES_DEBUG. */
static void log_paint(const WpViewer *viewer, const WpShot *shot)
{
    cairo_rectangle_t area = wp_viewport_area(viewer->viewport, viewer->size);
    int x = 0, y = 0;
    gdk_window_get_origin(gtk_widget_get_window(viewer->area), &x,
                          &y); /* which waits for the server */
    g_debug("painted %s after %d us at %.0f %.0f %.0f %.0f",
            shot->result      ? shot->result->device
            : shot->is_sketch ? "sketch"
            : shot->is_update ? "source"
                              : "view",
            (int)(g_get_monotonic_time() - shot->asked), x + area.x, y + area.y, area.width,
            area.height);
}

static gboolean paint(void *data, cairo_t *cairo)
{
    const WpViewer *viewer = data;
    int divider = divider_x(viewer);
    paint_snapshot(viewer, cairo, viewer->before, false, 0, divider);
    paint_snapshot(viewer, cairo, viewer->after, viewer->shows_picture, divider,
                   viewer->viewport.width);
    paint_guides(viewer, cairo, divider);
    if (viewer->gesture == DRAGS)
        wp_trail_paint(viewer->trail, viewer->viewport, cairo);
    for (int width = 3; viewer->comparison == SPLIT && width > 0; width -= 2) {
        cairo_set_source_rgb(cairo, width == 1, width == 1, width == 1);
        cairo_rectangle(cairo, divider + 0.5 - width / 2.0, 0, width, viewer->viewport.height);
        cairo_fill(cairo);
    }
    return TRUE;
}

static void on_comparison(WpViewer *viewer, GtkToggleButton *button)
{
    if (!gtk_toggle_button_get_active(button))
        return;
    viewer->comparison = GPOINTER_TO_INT(g_object_get_data(G_OBJECT(button), "comparison"));
    look_at(viewer, viewer->viewport, viewer->is_fitted);
}

static void add_tools(WpViewer *viewer, WpWindowState *state, GString *mnemonics)
{
    static const char *const labels[][2] = {
        [RESULT] = {N_("After"), N_("Show the result")},
        [SPLIT] = {N_("Split"), N_("Show the source on the left of a line that can be dragged")},
        [SOURCE] = {N_("Before"), N_("Show the source")}};
    GtkWidget *bar = wp_pack(viewer->box, wp_hbox_new(2)), *button = NULL;
    wp_pack(bar,
            wp_icon_button_new(GIMP_ICON_ZOOM_OUT, _("Zoom out"), G_CALLBACK(zoom_out), viewer));
    wp_pack(bar, wp_icon_button_new(GIMP_ICON_ZOOM_IN, _("Zoom in"), G_CALLBACK(zoom_in), viewer));
    wp_pack(bar, wp_icon_button_new(GIMP_ICON_ZOOM_ORIGINAL, _("Zoom to 100%"),
                                    G_CALLBACK(zoom_to_pixels), viewer));
    wp_pack(bar, wp_icon_button_new(GIMP_ICON_ZOOM_FIT_BEST, _("Show all"), G_CALLBACK(zoom_to_fit),
                                    viewer));
    viewer->zoom_label = wp_pack_wide(bar, wp_label_new(NULL));
    g_autofree char *white = wp_with_mnemonic(_("White backdrop"), mnemonics);
    viewer->white = gtk_check_button_new_with_mnemonic(white);
    gtk_box_pack_start(GTK_BOX(bar), viewer->white, FALSE, FALSE, WP_MARGIN);
    gtk_widget_set_tooltip_text(viewer->white, _("Show transparency as white, in place of checks"));
    wp_remember_switch(viewer->white, "active", state, "white-backdrop", false);
    g_signal_connect_swapped(viewer->white, "toggled", G_CALLBACK(gtk_widget_queue_draw),
                             viewer->area);
    for (int i = SOURCE; i >= RESULT; i--) {
        g_autofree char *label = wp_with_mnemonic(_(labels[i][0]), mnemonics);
        button = wp_pack(
            bar, gtk_radio_button_new_with_mnemonic_from_widget(GTK_RADIO_BUTTON(button), label));
        gtk_widget_set_tooltip_text(button, _(labels[i][1]));
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(button), i == RESULT);
        g_object_set_data(G_OBJECT(button), "comparison", GINT_TO_POINTER(i));
        g_signal_connect_swapped(button, "toggled", G_CALLBACK(on_comparison), viewer);
    }
}

static void on_realize(WpViewer *viewer)
{
    if (viewer->profile)
        viewer->to_monitor = wp_monitor_transform_new(viewer->area, viewer->profile);
}

static void free_viewer(void *data)
{
    WpViewer *viewer = data;
    g_clear_object(&viewer->to_monitor);
    cairo_surface_destroy(viewer->before.surface);
    cairo_surface_destroy(viewer->after.surface);
    g_clear_pointer(&viewer->guides, g_array_unref);
    g_array_unref(viewer->trail);
    g_free(viewer);
}

WpViewer *wp_viewer_new(WpRenderer *renderer, GimpColorProfile *profile, bool wants_pixels,
                        WpWindowState *state, GString *mnemonics)
{
    WpViewer *viewer = g_new(WpViewer, 1);
    *viewer = (WpViewer){renderer,
                         wp_vbox_new(WP_GAP / 2),
                         gtk_drawing_area_new(),
                         .profile = profile,
                         .viewport.zoom = 1,
                         .is_fitted = true,
                         .wants_pixels = wants_pixels,
                         .divider = 0.5,
                         .trail = g_array_new(FALSE, FALSE, sizeof(WpPoint))};
    wp_widget_own(viewer->box, viewer, free_viewer);
    GtkWidget *frame = wp_pack_wide(viewer->box, gtk_frame_new(NULL));
    gtk_frame_set_shadow_type(GTK_FRAME(frame), GTK_SHADOW_IN);
    gtk_container_add(GTK_CONTAINER(frame), viewer->area);
    gtk_widget_set_size_request(viewer->area, LEAST_WIDTH, LEAST_HEIGHT);
    gtk_widget_add_events(viewer->area, GDK_BUTTON_PRESS_MASK | GDK_BUTTON_RELEASE_MASK |
                                            GDK_POINTER_MOTION_MASK | GDK_SCROLL_MASK);
    g_object_connect(viewer->area, "swapped-signal::realize", on_realize, viewer,
                     "swapped-signal::configure-event", on_resize, viewer,
                     "swapped-signal::scroll-event", on_scroll, viewer,
                     "swapped-signal::button-press-event", on_press, viewer,
                     "swapped-signal::motion-notify-event", on_motion, viewer,
                     "swapped-signal::button-release-event", on_release, viewer, NULL);
    wp_connect_painter(viewer->area, paint, viewer);
    add_tools(viewer, state, mnemonics);
    return viewer;
}

GtkWidget *wp_viewer_widget(const WpViewer *viewer)
{
    return viewer->box;
}

void wp_viewer_set_source_size(WpViewer *viewer, int width, int height)
{
    if (viewer->size.x == width && viewer->size.y == height)
        return;
    viewer->size = (WpPoint){width, height};
    zoom_to_fit(viewer);
}

void wp_viewer_on_click(WpViewer *viewer, WpClickFunc *clicked, void *data, bool drags)
{
    viewer->drags = drags;
    viewer->clicked = clicked;
    viewer->data = data;
}

static void take(const WpViewer *viewer, Snapshot *snapshot, WpImage *image, WpViewport viewport)
{
    if (!image)
        return;
    const Babl *format = viewer->to_monitor ? babl_format("R'G'B'A u8") : NULL;
    if (format)
        gimp_color_transform_process_pixels(viewer->to_monitor, format, image->pixels, format,
                                            image->pixels, (gsize)image->width * image->height);
    cairo_surface_destroy(snapshot->surface);
    *snapshot = (Snapshot){wp_surface_of(image), viewport};
}

/* Guides no longer fit once a later step has moved the pixels. */
static void take_findings(WpViewer *viewer, const WpResult *result)
{
    viewer->shows_picture = result && result->image;
    GArray *guides = NULL;
    for (guint i = 0; result && i < result->recipe->steps->len; i++)
        if (result->findings[i].guides || result->findings[i].has_moved)
            guides = result->findings[i].guides;
    g_clear_pointer(&viewer->guides, g_array_unref);
    viewer->guides = guides ? g_array_ref(guides) : NULL;
}

void wp_viewer_show(WpViewer *viewer, WpShot *shot)
{
    take(viewer, &viewer->before, shot->before, shot->viewport);
    take(viewer, &viewer->after, shot->after, shot->viewport);
    if (shot->is_update)
        take_findings(viewer, shot->result);
    wp_paint_now(viewer->area);
    log_paint(viewer, shot);
}
