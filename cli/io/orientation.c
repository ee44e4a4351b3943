#include "orientation.h"

/* Squares of this side stay in the cache, whichever way they are read. */
enum { SIDE = 64 };

void wp_turn_upright(const WpImage *stored, int orientation, const WpImage *upright)
{
    bool mirrors_x = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    bool mirrors_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    bool transposes = wp_orientation_transposes(orientation);
    ptrdiff_t bytes = (ptrdiff_t)wp_format_bytes(stored->format), pitch = bytes * stored->width;
    ptrdiff_t across = mirrors_x ? -bytes : bytes, down = mirrors_y ? -pitch : pitch;
    ptrdiff_t step_x = transposes ? down : across, step_y = transposes ? across : down;
    const guint8 *corner =
        wp_image_at(stored, mirrors_x ? stored->width - 1 : 0, mirrors_y ? stored->height - 1 : 0);

    for (int top = 0; top < upright->height; top += SIDE) {
        for (int left = 0; left < upright->width; left += SIDE) {
            for (int y = top; y < MIN(top + SIDE, upright->height); y++) {
                guint8 *out = wp_image_at(upright, left, y);
                for (int x = left; x < MIN(left + SIDE, upright->width); x++, out += bytes)
                    memcpy(out, corner + x * step_x + y * step_y, bytes);
            }
        }
    }
}
