/* What babl calls the core's formats. */
#pragma once

#include <babl/babl.h>
#include <glib.h>

#include "core/maths/pixel/format.h"

static inline const char *wp_babl_type_name(WpComponent component)
{
    static const char *const types[] = {"u8", "u16", "u32", "half", "float", "double"};
    return types[component];
}

static inline char *wp_babl_name(WpFormat format)
{
    static const char *const models[][2] = {{"Y", "Y'"}, {"RGB", "R'G'B'"}};
    return g_strdup_printf("%s%s %s", models[format.colors == 3][format.space],
                           format.has_alpha ? "A" : "", wp_babl_type_name(format.component));
}
