/* A row's levels, or with `lit`, 1 for those that are not zero. */
#pragma once

#include "core/maths/pixel/level.h"
#include "isa.h"

WP_INLINE void wp_levels_read_as(WpLevels levels, WpFormat format, bool lit, size_t first,
                                 int count, uint32_t *restrict out)
{
    for (int i = 0; i < count; i++) {
        WpLevel level = wp_level_at(&levels, format, first + i);
        out[i] = lit ? wp_level_is_nonzero(level) : wp_level_seen(level);
    }
}

/* A loop vectorises only where the format is a constant. */
WP_INLINE void wp_levels_read(WpLevels levels, bool lit, int x, int y, int count, uint32_t *out)
{
    WpFormat format = levels.image.format;
    size_t first = (size_t)y * levels.image.width + x;
    if (levels.curve || format.component > WP_U16) {
        wp_levels_read_as(levels, format, lit, first, count, out);
        return;
    }
#pragma GCC unroll 8
    for (int kind = 0; kind < 8; kind++) {
        WpFormat constant = {kind & 4 ? WP_U16 : WP_U8, format.space, kind & 2 ? 3 : 1, kind & 1};
        if (wp_format_equals(format, constant))
            wp_levels_read_as((WpLevels){levels.image, NULL}, constant, lit, first, count, out);
    }
}
