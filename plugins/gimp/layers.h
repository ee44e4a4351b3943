/* New layers, which are loose until they are committed. */
#pragma once

#include "core/run/runner.h"
#include "sources.h"

/* For a result in this format. It is transparent, unless it starts as a copy of the source. */
WpItem wp_layer_new_for(const WpSource *source, const WpRecipe *recipe, WpFormat format);

/* Gives it the source's mode, opacity and mask. */
bool wp_layer_make_clone(WpItem layer, const WpSource *source, GError **error);

/* The only layer of a new image. */
WpItem wp_layer_new_picture(const WpSource *source, const WpResult *result);

WpItem wp_layer_new_empty(WpDocument image, const char *name, WpRect size, bool alpha);

/* Above or below `beside`, or for WP_NONE all others. */
bool wp_layer_insert(WpItem layer, WpDocument image, WpItem beside, bool below);

/* An array of WpItem, from the top, with each group's members after it. */
GArray *wp_layers_list(WpDocument image);

void wp_layer_keep_recipe(WpItem layer, const WpRecipe *recipe);

/* A lock on a group holds for its members. */
bool wp_item_is_locked(WpItem item);

/* As far as its mode, opacity, mask and live filters go. */
bool wp_layer_covers_what_is_below(WpItem layer);
