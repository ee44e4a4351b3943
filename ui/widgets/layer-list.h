/* A choice among some fixed entries and the names of an image's layers. It signals changed. */
#pragma once

#include "widgets.h"

/* Both lists end with NULL. */
GtkWidget *wp_layer_list_new(const char *const *entries, const char *const *layers);

/* Shows that layer, even if the image has none of the name; or for NULL that entry. */
void wp_layer_list_set(GtkWidget *list, const char *layer, int entry);

/* The layer's name; or NULL, and then it sets `entry`. */
char *wp_layer_list_get(GtkWidget *list, int *entry);
