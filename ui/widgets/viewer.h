/* The preview's window, which zooms and pans, and shows the source beside the result. */
#pragma once

#include "ui/model/renderer.h"
#include "window.h"

typedef struct WpViewer WpViewer;

typedef enum { WP_CLICK_PLAIN, WP_CLICK_RIGHT, WP_CLICK_CONTROL } WpClickKind;

/* A drag has several pixels. */
typedef void WpClickFunc(void *data, WpClickKind kind, const WpPoint *pixels, guint count);

/* It tells `renderer` where it looks. `profile` is the pixels', or NULL for sRGB. The widget owns
 * the viewer. */
WpViewer *wp_viewer_new(WpRenderer *renderer, GimpColorProfile *profile, bool wants_pixels,
                        WpWindowState *state, GString *mnemonics);
GtkWidget *wp_viewer_widget(const WpViewer *viewer);

void wp_viewer_set_source_size(WpViewer *viewer, int width, int height);

/* With NULL, a click does nothing. With `drags`, only Shift and the middle button pan. */
void wp_viewer_on_click(WpViewer *viewer, WpClickFunc *clicked, void *data, bool drags);

/* It may change the shot's pixels. */
void wp_viewer_show(WpViewer *viewer, WpShot *shot);
