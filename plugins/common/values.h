/* Options as the values of GEGL's properties and of GIMP 3's arguments. */
#pragma once

#include "core/recipe/param.h"
#include "labels.h"
#include "ui/gegl-color.h"

/* GIMP 3 sends them all, set or not. So a number that can be auto, or follow another, needs a value
 * that says so. */
static inline bool wp_can_be_unset(const WpParam *param)
{
    return (param->type == WP_PARAM_INT || param->type == WP_PARAM_FLOAT) &&
           (param->allows_auto || param->follows);
}

static inline bool wp_starts_unset(const WpParam *param)
{
    return wp_can_be_unset(param) && (param->follows || g_str_equal(param->fallback, "auto"));
}

/* It is -1 unless that is within the range. A coordinate gives that one value up. */
static inline double wp_unset_number(const WpParam *param)
{
    return param->is_coordinate ? -1 : floor(MIN(param->min, 0)) - 1;
}

static inline char *wp_number_help(const WpParam *param)
{
    g_autofree char *unset = g_strdup_printf("%.0f", wp_unset_number(param));
    return wp_can_be_unset(param) && !param->is_coordinate
               ? g_strdup_printf(_("%s; %s is automatic"), _(param->help), unset)
               : g_strdup(_(param->help));
}

/* As a WpValue holds it. */
static inline double wp_number_of(const GValue *value)
{
    return G_VALUE_HOLDS_DOUBLE(value)    ? g_value_get_double(value)
           : G_VALUE_HOLDS_INT(value)     ? g_value_get_int(value)
           : G_VALUE_HOLDS_BOOLEAN(value) ? g_value_get_boolean(value) != FALSE
           : G_VALUE_HOLDS_ENUM(value)    ? g_value_get_enum(value)
                                          : (double)wp_gegl_color_bits(g_value_get_object(value));
}
