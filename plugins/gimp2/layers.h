/* New layers, which are loose until they are committed. */
#pragma once

#include "core/run/runner.h"
#include "sources.h"

/* For a result in this format. It is transparent, unless it starts as a copy of the source. */
gint32 wp_layer_new(const WpSource *source, const WpRecipe *recipe, WpFormat format);

/* Gives it the source's mode, opacity and mask. */
bool wp_layer_make_clone(gint32 layer, const WpSource *source, GError **error);

/* The only layer of a new image. */
gint32 wp_layer_new_picture(const WpSource *source, const WpResult *result);

void wp_layer_keep_recipe(gint32 layer, const WpRecipe *recipe);

/* As far as its mode, opacity and mask go. */
bool wp_layer_covers_what_is_below(gint32 layer);
