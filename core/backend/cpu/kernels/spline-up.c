#include "core/backend/primitives/spline-up.h"
#include "core/backend/cpu/simd/spline.h"

WP_INLINE void expand_row(const float *restrict coarse, const WpSpline *restrict splines, int lanes,
                          int count, float *restrict out)
{
    for (int i = 0; i < count; i++) {
        const float *at = coarse + (splines[i].first - splines[0].first) * lanes;
        const float *w = splines[i].weight;
        for (int f = 0; f < lanes; f++)
            out[i * lanes + f] = w[0] * at[f] + w[1] * at[lanes + f] + w[2] * at[2 * lanes + f] +
                                 w[3] * at[3 * lanes + f];
    }
}

typedef struct {
    float ring[RING_FLOATS];
    float row[TILE_FLOATS + 16];
    WpSpline splines[TILE_FLOATS];
} ExpandScratch;

/* One row of the source, at the tile's own resolution across. */
static void load_expanded(const Pass *pass, WpRect tile, int y, ExpandScratch *scratch, float *out)
{
    if (!pass->x.coarse_length) {
        wp_row_load_extended(pass->src, pass->edge, tile.x, y, tile.width, out);
        return;
    }
    const WpSpline *splines = scratch->splines;
    int count = splines[tile.width - 1].first + 4 - splines[0].first;
    wp_row_load_extended(pass->src, pass->edge, splines[0].first, y, count, scratch->row);
    if (pass->lanes == 4)
        expand_row(scratch->row, splines, 4, tile.width, out);
    else
        expand_row(scratch->row, splines, 1, tile.width, out);
}

static void blend_rows(float *ring, WpSpline spline, int floats, float *restrict out)
{
    const float *a = ring_row(ring, spline.first), *b = ring_row(ring, spline.first + 1);
    const float *c = ring_row(ring, spline.first + 2), *d = ring_row(ring, spline.first + 3);
    const float *w = spline.weight;
    for (int f = 0; f < floats; f++)
        out[f] = w[0] * a[f] + w[1] * b[f] + w[2] * c[f] + w[3] * d[f];
}

static void expand_tile(const void *data, WpRect tile, float *memory)
{
    const Pass *pass = data;
    ExpandScratch *scratch = (ExpandScratch *)memory;
    for (int i = 0; i < tile.width; i++)
        scratch->splines[i] = wp_spline_at(wp_grid_position(pass->x, tile.x + i));

    int loaded = wp_spline_at(wp_grid_position(pass->y, tile.y)).first;
    for (int y = tile.y; y < tile.y + tile.height; y++) {
        float *out = scratch->ring;
        wp_prefetch(pass->dst, tile.x, y + 1, tile.width, 1);
        if (pass->y.coarse_length) {
            WpSpline spline = wp_spline_at(wp_grid_position(pass->y, y));
            for (; loaded < spline.first + 4; loaded++)
                load_expanded(pass, tile, loaded, scratch, ring_row(scratch->ring, loaded));
            out = scratch->row;
            blend_rows(scratch->ring, spline, tile.width * pass->lanes, out);
        } else {
            load_expanded(pass, tile, y, scratch, out);
        }
        wp_row_store(pass->dst, pass->lanes, tile.x, y, tile.width, out);
    }
}

void WP_KERNEL(spline_up)(WpBackend *self, const WpTask *task)
{
    const WpView *src = task->in, *dst = &task->out;
    WpSplineUp grids = WP_ARGS(WpSplineUp, task);
    Pass pass = {src, dst, grids.x, grids.y, task->edge, wp_format_lanes(src->format)};
    wp_cpu_run_tiles(self,
                     (WpTiling){dst->width, dst->height, TILE_FLOATS / pass.lanes, TILE_HEIGHT,
                                sizeof(ExpandScratch) / sizeof(float), expand_tile, &pass});
}
