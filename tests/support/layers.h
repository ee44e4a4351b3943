/* Layers for the recipes of a test. */
#pragma once

#include "core/recipe/recipe.h"

/* It takes `image`, in place of any of that name. "selection" stands for the selection. */
void put_layer(const char *name, WpImage *image, int x, int y);

/* Parsed, and prepared with those layers. */
WpRecipe *prepare_steps(const char *text, GError **error);

/* 8-bit grey: a floor that slopes away, with balls of many depths that have soft outlines. */
WpImage *depth_map_new(int width, int height);
