/* A row of recent colours to click on. */
#pragma once

#include "ui/model/recent-colors.h"
#include "widgets.h"

typedef void WpColorFunc(void *data, guint32 color);

/* It borrows `recent`. Redraw it after a change. */
GtkWidget *wp_swatches_new(const WpRecentColors *recent, WpColorFunc *chosen, void *data);
