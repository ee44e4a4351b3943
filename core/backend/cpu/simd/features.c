#include "features.h"

enum { RUN = 256 };

WpPlanes wp_features_load(const WpTask *task, const WpFeatures *features, WpRect tile,
                          float *scratch)
{
    const WpFeatures constant = *features;
    int margin = -task->window.x, width = tile.width + 2 * margin;
    WpPlanes planes = {scratch, wp_planes_pitch(width)};
    WpPixel pixels[RUN];
    for (int y = 0; y < tile.height + 2 * margin; y++) {
        for (int x = 0; x < width; x += RUN) {
            int count = MIN(RUN, width - x);
            wp_pixels_load_extended(task->in, task->edge, tile.x - margin + x, tile.y - margin + y,
                                    count, pixels);
            WpPlanes row = wp_planes_at(planes, x, y);
#pragma GCC ivdep
            for (int i = 0; i < count; i++)
                wp_planes_set(row, 3, i, wp_features_of(&constant, pixels[i]));
        }
    }
    return wp_planes_at(planes, margin, margin);
}

void wp_features_store(const WpTask *task, const WpFeatures *features, WpRect row, WpPlanes own,
                       WpPlanes sums)
{
    WpPixel pixels[RUN];
    for (int x = 0; x < row.width; x += RUN) {
        int count = MIN(RUN, row.width - x);
        wp_row_load(task->in, 4, row.x + x, row.y, count, (float *)pixels);
        for (int i = 0; i < count; i++)
            pixels[i] = wp_shifted(features, pixels[i], wp_planes_get(own, 3, x + i).a > 0,
                                   wp_planes_get(sums, 3, x + i));
        wp_row_store(&task->out, 4, row.x + x, row.y, count, (float *)pixels);
    }
}
