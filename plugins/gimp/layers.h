/* New layers, which are loose until they are committed. */
#pragma once

#include "core/run/runner.h"
#include "sources.h"

/* For a result in this format. It is transparent, unless it starts as a copy of the source. */
WpItem wp_layer_new(const WpSource *source, const WpRecipe *recipe, WpFormat format);

/* Gives it the source's mode, opacity and mask. */
bool wp_layer_make_clone(WpItem layer, const WpSource *source, GError **error);

/* The only layer of a new image. */
WpItem wp_layer_new_picture(const WpSource *source, const WpResult *result);

void wp_layer_keep_recipe(WpItem layer, const WpRecipe *recipe);

/* As far as its mode, opacity, mask and live filters go. */
bool wp_layer_covers_what_is_below(WpItem layer);
