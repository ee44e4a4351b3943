#include "core/backend/primitives/gradient.h"
#include "core/backend/cpu/simd/isa.h"

enum { TILE_FLOATS = 2048, TILE_HEIGHT = 64, PITCH = TILE_FLOATS + 16 };

/* The rows start one pixel left of the output. */
WP_INLINE void gradient_row(WpGradient how, const float *const rows[3], int lanes, int floats,
                            float *restrict out)
{
    const float *up = rows[0], *mid = rows[1], *down = rows[2];
    int alpha = lanes == 4 ? 3 : -1;
    for (int w = 0; w < floats; w++) {
        int c = w + lanes, e = c + lanes;
        float kept = mid[c];
        float value =
            wp_gradient_at(how, up[w], up[c], up[e], mid[w], mid[e], down[w], down[c], down[e]);
        out[w] = (w & 3) == alpha ? kept : value;
    }
}

WP_INLINE WpGradient showing(WpGradient how, WpGradientShow show)
{
    how.show = show;
    return how;
}

static void gradient_tile(const void *data, WpRect tile, float *scratch)
{
    const WpTask *task = data;
    WpGradient how = WP_ARGS(WpGradient, task);
    int lanes = wp_format_lanes(task->in->format), floats = tile.width * lanes;
    float *out = scratch + 3 * PITCH;

    for (int i = 0; i < tile.height + 2; i++) {
        wp_row_load_extended(task->in, task->edge, tile.x - 1, tile.y + i - 1, tile.width + 2,
                             scratch + i % 3 * PITCH);
        if (i < 2)
            continue;
        const float *rows[] = {scratch + (i - 2) % 3 * PITCH, scratch + (i - 1) % 3 * PITCH,
                               scratch + i % 3 * PITCH};
        /* A loop vectorises only where `show` is a constant. */
        if (how.show == WP_SHOW_MAGNITUDE)
            gradient_row(showing(how, WP_SHOW_MAGNITUDE), rows, lanes, floats, out);
        else if (how.show == WP_SHOW_X)
            gradient_row(showing(how, WP_SHOW_X), rows, lanes, floats, out);
        else if (how.show == WP_SHOW_Y)
            gradient_row(showing(how, WP_SHOW_Y), rows, lanes, floats, out);
        else
            gradient_row(showing(how, WP_SHOW_DIRECTION), rows, lanes, floats, out);
        wp_row_store(&task->out, lanes, tile.x, tile.y + i - 2, tile.width, out);
    }
}

void WP_KERNEL(gradient)(WpBackend *self, const WpTask *task)
{
    int tile_width = TILE_FLOATS / wp_format_lanes(task->in->format);
    wp_cpu_run_tiles(self, (WpTiling){task->out.width, task->out.height, tile_width, TILE_HEIGHT,
                                      (size_t)4 * PITCH, gradient_tile, task});
}
