#include "core/backend/primitives/nonlocal-means.h"
#include "core/backend/cpu/simd/features.h"

/* A row's likenesses then fill whole vectors. */
enum { PITCH = 128, TILE_WIDTH = PITCH - 8, TILE_HEIGHT = 64 };

enum { RING = 8 };

typedef struct {
    WpPlanes own, other, sums;
    int width, height;
    float allowance, nearness;
} Offset;

typedef struct {
    float rows[RING][PITCH] __attribute__((aligned(64)));
} Ring;

/* Of the last rows up to `last`. */
WP_INLINE void sum_down(const Ring *ring, int side, int last, float *restrict sums)
{
    for (int x = 0; x < PITCH; x++) {
        float sum = ring->rows[last % RING][x];
        for (int i = 1; i < side; i++)
            sum += ring->rows[(last - i) % RING][x];
        sums[x] = sum;
    }
}

WP_INLINE float sum_across(const float *row, int side)
{
    float sum = row[0];
    for (int i = 1; i < side; i++)
        sum += row[i];
    return sum;
}

/* The patches' weights lag a patch's radius behind the likenesses, and the sums as much again. */
WP_INLINE void add_offset(Offset offset, int colors, int radius)
{
    const int side = 2 * radius + 1, rim = 2 * radius;
    Ring likenesses = {0}, weights;
    float down[PITCH + 8] __attribute__((aligned(64))) = {0};
    for (int i = 0; i < offset.height + 2 * rim; i++) {
        WpPlanes own = wp_planes_at(offset.own, -rim, i - rim);
        WpPlanes other = wp_planes_at(offset.other, -rim, i - rim);
        for (int x = 0, end = wp_round_up(offset.width + 2 * rim, WP_VECTOR_FLOATS); x < end; x++) {
            WpPixel p = wp_planes_get(own, colors, x);
            likenesses.rows[i % RING][x] = wp_likeness(
                wp_difference(p, wp_planes_get(other, colors, x)), p.a, offset.allowance);
        }
        if (i < rim)
            continue;
        sum_down(&likenesses, side, i, down);
        for (int x = 0; x < PITCH; x++)
            weights.rows[i % RING][x] =
                wp_patch_weight(sum_across(down + x, side), offset.nearness);
        if (i < 2 * rim)
            continue;
        sum_down(&weights, side, i, down);
        own = wp_planes_at(own, rim, -rim);
        other = wp_planes_at(other, rim, -rim);
        WpPlanes sums = wp_planes_at(offset.sums, 0, i - 2 * rim);
        int end = wp_round_up(offset.width, WP_VECTOR_FLOATS);
#pragma GCC ivdep
        for (int x = 0; x < end; x++) {
            WpPixel d =
                wp_difference(wp_planes_get(own, colors, x), wp_planes_get(other, colors, x));
            wp_planes_set(
                sums, colors, x,
                wp_add_difference(wp_planes_get(sums, colors, x), d, sum_across(down + x, side)));
        }
    }
}

static void add_any_offset(Offset offset, int colors, int radius)
{
    if (colors == 1)
        radius == 1 ? add_offset(offset, 1, 1) : add_offset(offset, 1, 2);
    else
        radius == 1 ? add_offset(offset, 3, 1) : add_offset(offset, 3, 2);
}

static void filter_tile(const void *data, WpRect tile, float *scratch)
{
    const WpTask *task = data;
    const WpNonlocalMeans *how = task->args.data;
    size_t sum_floats = wp_planes_floats(TILE_WIDTH, TILE_HEIGHT);
    memset(scratch, 0, sum_floats * sizeof(float));
    Offset offset = {wp_features_load(task, &how->features, tile, scratch + sum_floats),
                     .sums = {scratch, wp_planes_pitch(TILE_WIDTH)}, tile.width, tile.height,
                     how->allowance};
    for (int y = -how->search_radius; y <= how->search_radius; y++) {
        for (int last = wp_nonlocal_half_row(how, y), x = -last; x <= last; x++) {
            offset.other = wp_planes_at(offset.own, x * how->stride, y * how->stride);
            offset.nearness = wp_nearness(how->falloff, x, y);
            add_any_offset(offset, task->in->format.colors, how->patch_radius);
        }
    }
    for (int y = 0; y < tile.height; y++)
        wp_features_store(task, &how->features, (WpRect){tile.x, tile.y + y, tile.width, 1},
                          wp_planes_at(offset.own, 0, y), wp_planes_at(offset.sums, 0, y));
}

void WP_KERNEL(nonlocal_means)(WpBackend *self, const WpTask *task)
{
    int margins = task->window.width - 1;
    size_t floats = wp_planes_floats(TILE_WIDTH, TILE_HEIGHT) +
                    wp_planes_floats(TILE_WIDTH + margins, TILE_HEIGHT + margins);
    wp_cpu_run_tiles(self, (WpTiling){task->out.width, task->out.height, TILE_WIDTH, TILE_HEIGHT,
                                      floats, filter_tile, task});
}
