/* A small kernel as cells to type in. */
#pragma once

#include "widgets.h"

GtkWidget *wp_kernel_grid_new(WpNotify changed);

/* Returns false, and changes nothing, where the kernel is too large. */
bool wp_kernel_grid_set(GtkWidget *widget, const WpKernel *kernel);

/* The inline form. */
char *wp_kernel_grid_get(GtkWidget *widget);
