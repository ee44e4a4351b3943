/* The preview's window, which zooms and pans, and shows the source beside the result. */
#pragma once

#include "ui/model/renderer.h"
#include "widgets.h"

typedef struct WpViewer WpViewer;

typedef void WpClickFunc(WpPoint pixel, void *data);

/* It tells `renderer` where it looks. `profile` is the pixels', or NULL for sRGB. The widget owns
 * the viewer. */
WpViewer *wp_viewer_new(WpRenderer *renderer, GimpColorProfile *profile, bool wants_pixels,
                        GString *mnemonics);
GtkWidget *wp_viewer_widget(const WpViewer *viewer);

void wp_viewer_set_source_size(WpViewer *viewer, int width, int height);

/* With NULL, a click does nothing. */
void wp_viewer_on_click(WpViewer *viewer, WpClickFunc *clicked, void *data);

/* It may change the shot's pixels. */
void wp_viewer_show(WpViewer *viewer, WpShot *shot);
