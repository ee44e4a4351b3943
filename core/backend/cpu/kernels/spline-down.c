/* Reducing to a coarse grid and expanding from it. */
#include "core/backend/cpu/simd/isa.h"

enum { TILE_FLOATS = 2048, TILE_HEIGHT = 128, SAMPLES_ACROSS = 64, MIN_SAMPLES_DOWN = 32 };

typedef struct {
    const WpView *src, *dst;
    WpGrid x, y;
    WpEdge edge;
    int lanes;
} Pass;

/* The four rows that a spline reaches, each in the slot of its index modulo 4. */
static float *ring_row(float *ring, int index)
{
    return ring + (index & 3) * (TILE_FLOATS + 16);
}

enum { RING_FLOATS = 4 * (TILE_FLOATS + 16) };

static WpSpline reducing_spline(WpGrid grid, int fine)
{
    WpSpline spline = wp_spline_at(wp_grid_position(grid, fine));
    for (int k = 0; k < 4; k++)
        spline.weight[k] *= wp_grid_density(grid);
    return spline;
}

static void scatter_row(const float *restrict row, int floats, WpSpline spline, float *ring)
{
    for (int k = 0; k < 4; k++) {
        float *restrict sums = ring_row(ring, spline.first + k);
        for (int f = 0; f < floats; f++)
            sums[f] += spline.weight[k] * row[f];
    }
}

static void reduce_down_tile(const void *data, WpRect tile, float *ring)
{
    const Pass *pass = data;
    float *row = ring + RING_FLOATS;
    int floats = tile.width * pass->lanes;
    memset(ring, 0, RING_FLOATS * sizeof *ring);

    int fine = wp_grid_first_fine(pass->y, tile.y - 2);
    for (int sample = tile.y - 3; sample < tile.y + tile.height; sample++) {
        for (int end = wp_grid_first_fine(pass->y, sample + 2); fine < end; fine++) {
            wp_row_load_extended(pass->src, pass->edge, tile.x, fine, tile.width, row);
            scatter_row(row, floats, reducing_spline(pass->y, fine), ring);
        }
        if (sample >= tile.y)
            wp_row_store(pass->dst, pass->lanes, tile.x, sample, tile.width,
                         ring_row(ring, sample));
        memset(ring_row(ring, sample), 0, floats * sizeof *ring);
    }
}

/* The same walk along a row, where the four sums fit in registers. */
WP_INLINE void reduce_row(const float *row, const WpSpline *splines, int lanes, WpRect tile,
                          float *out)
{
    float sums[4][4] = {0};
    for (int sample = tile.x - 3; sample < tile.x + tile.width; sample++) {
        for (; splines->first == sample; splines++, row += lanes)
            for (int k = 0; k < 4; k++)
                for (int f = 0; f < lanes; f++)
                    sums[k][f] += splines->weight[k] * row[f];
        for (int f = 0; f < lanes; f++) {
            if (sample >= tile.x)
                out[(sample - tile.x) * lanes + f] = sums[0][f];
            for (int k = 0; k < 4; k++)
                sums[k][f] = k < 3 ? sums[k + 1][f] : 0;
        }
    }
}

static int fine_span(WpGrid grid, int first, int samples)
{
    return wp_grid_first_fine(grid, first + samples + 1) - wp_grid_first_fine(grid, first - 2);
}

static void reduce_across_tile(const void *data, WpRect tile, float *row)
{
    const Pass *pass = data;
    int first = wp_grid_first_fine(pass->x, tile.x - 2);
    int count = fine_span(pass->x, tile.x, tile.width);
    WpSpline *splines = (WpSpline *)(row + count * pass->lanes);
    for (int i = 0; i <= count; i++)
        splines[i] = reducing_spline(pass->x, first + i);

    for (int y = tile.y; y < tile.y + tile.height; y++) {
        float *out = (float *)wp_view_at(pass->dst, tile.x, y);
        wp_row_load_extended(pass->src, pass->edge, first, y, count, row);
        if (pass->lanes == 4)
            reduce_row(row, splines, 4, tile, out);
        else
            reduce_row(row, splines, 1, tile, out);
    }
}

void wp_cpu_reduce(WpBackend *self, const WpView *src, const WpView *dst, WpAxis axis, WpGrid grid,
                   WpEdge edge)
{
    Pass pass = {src, dst, grid, grid, edge, wp_format_lanes(src->format)};
    WpTiling tiling = {.width = dst->width, .height = dst->height, .pass = &pass};
    if (axis == WP_AXIS_X) {
        size_t fine_pixels = (size_t)fine_span(grid, 0, SAMPLES_ACROSS) + 2;
        tiling.tile_width = SAMPLES_ACROSS;
        tiling.tile_height = TILE_HEIGHT / 4;
        tiling.scratch_floats = fine_pixels * (pass.lanes + sizeof(WpSpline) / sizeof(float));
        tiling.run = reduce_across_tile;
    } else {
        tiling.tile_width = TILE_FLOATS / pass.lanes;
        tiling.tile_height = MAX(MIN_SAMPLES_DOWN, (int)(TILE_HEIGHT * wp_grid_density(grid)));
        tiling.scratch_floats = RING_FLOATS + TILE_FLOATS;
        tiling.run = reduce_down_tile;
    }
    wp_cpu_run_tiles(self, tiling);
}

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

void wp_cpu_expand(WpBackend *self, const WpView *src, const WpView *dst, WpGrid x, WpGrid y,
                   WpEdge edge)
{
    Pass pass = {src, dst, x, y, edge, wp_format_lanes(src->format)};
    wp_cpu_run_tiles(self,
                     (WpTiling){dst->width, dst->height, TILE_FLOATS / pass.lanes, TILE_HEIGHT,
                                sizeof(ExpandScratch) / sizeof(float), expand_tile, &pass});
}
