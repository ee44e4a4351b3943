/* The properties that have been set on an operation, and the recipe that they spell. */
#pragma once

#include <gegl.h>

#include "core/recipe/recipe.h"

typedef struct {
    const WpOp *op;     /* NULL for the one that takes a whole recipe */
    GHashTable *values; /* a GValue for each name */
} WpGeglSettings;

WpGeglSettings wp_gegl_settings_new(const WpOp *op);
void wp_gegl_settings_clear(WpGeglSettings *settings);

void wp_gegl_settings_set(WpGeglSettings *settings, GParamSpec *spec, const GValue *value);
void wp_gegl_settings_get(const WpGeglSettings *settings, GParamSpec *spec, GValue *value);

WpRecipe *wp_gegl_settings_to_recipe(const WpGeglSettings *settings, GObjectClass *class,
                                     GError **error);
