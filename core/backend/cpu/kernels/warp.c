#include "core/backend/primitives/warp.h"
#include "core/backend/cpu/simd/isa.h"

/* A tile that shows more of the source than the patch holds is halved. */
enum { SIDE = WP_WARP_TILE, PATCH_PIXELS = 128 * 128, TAPS = 4, TILES_A_TURN = 16 };

/* A vector may start at a row's last pixel. Grey leaves room for that in `patch` and `row`. */
typedef struct {
    WpPixel patch[PATCH_PIXELS], row[SIDE];
    float across[TAPS][SIDE + WP_VECTOR_FLOATS], down[TAPS][SIDE + WP_VECTOR_FLOATS];
    int first[SIDE + 1];
} Scratch;

typedef struct {
    const WpView *src, *dst;
    WpWarp how;
    int lanes;
} Pass;

/* What `part` of a tile needs, from the origin, with a pixel to spare for rounding. */
static WpRect find_footprint(const WpLocalWarp *local, WpRect part)
{
    WpSpot least = {INFINITY, INFINITY}, most = {-INFINITY, -INFINITY};
    for (int corner = 0; corner < 4; corner++) {
        WpSpot place = wp_warp_place(local, (float)(part.x + (corner & 1) * (part.width - 1)),
                                     (float)(part.y + (corner >> 1) * (part.height - 1)));
        least = (WpSpot){fminf(least.x, place.x), fminf(least.y, place.y)};
        most = (WpSpot){fmaxf(most.x, place.x), fmaxf(most.y, place.y)};
    }
    int left = (int)floorf(least.x) - 2, top = (int)floorf(least.y) - 2;
    return (WpRect){left, top, (int)floorf(most.x) + 4 - left, (int)floorf(most.y) + 4 - top};
}

static void load_patch(const Pass *pass, WpRect area, float *patch)
{
    const WpView *src = pass->src;
    WpRect known = wp_rect_intersect(area, (WpRect){0, 0, src->width, src->height});
    int lanes = pass->lanes;
    bool is_inside = known.width == area.width && known.height == area.height;
    for (int i = 0; !is_inside && i < area.width * area.height * lanes; i++)
        patch[i] = ((const float *)&pass->how.outside)[i & (lanes - 1)];
    known = pass->how.extends ? area : known;
    for (int y = known.y; y < known.y + known.height; y++)
        wp_row_load_extended(src, WP_EDGE_CLAMP, known.x, y, known.width,
                             patch + ((y - area.y) * area.width + known.x - area.x) * lanes);
}

/* Most of a page is plain paper. */
static bool is_uniform(const float *patch, int pixels, int lanes)
{
    return memcmp(patch, patch + lanes, sizeof *patch * lanes * (pixels - 1)) == 0;
}

static void find_taps(WpLocalWarp local, WpRect footprint, WpRect part, int y,
                      Scratch *restrict taps)
{
    for (int i = 0; i < SIDE; i++) {
        WpSpot place = wp_warp_place(&local, (float)(part.x + i), (float)y);
        /* A cast rounds down only what is positive, and floorf() needs SSE4 to be vectorised. */
        int left = (int)(place.x - (float)footprint.x), top = (int)(place.y - (float)footprint.y);
        taps->first[i] = (top - 1) * footprint.width + left - 1;
#pragma GCC unroll 4
        for (int tap = 0; tap < TAPS; tap++) {
            taps->across[tap][i] = wp_cubic_weight(tap, place.x - (float)(left + footprint.x));
            taps->down[tap][i] = wp_cubic_weight(tap, place.y - (float)(top + footprint.y));
        }
    }
}

WP_INLINE WpVector vector_at(const float *at)
{
    return *(const WpVector *)at;
}

WP_INLINE WpLanes sum_down(const Scratch *taps, int i, const float *at, ptrdiff_t pitch)
{
    return taps->down[0][i] * *(const WpLanes *)at +
           taps->down[1][i] * *(const WpLanes *)(at + pitch) +
           taps->down[2][i] * *(const WpLanes *)(at + 2 * pitch) +
           taps->down[3][i] * *(const WpLanes *)(at + 3 * pitch);
}

/* Under a slight turn, a row follows the source's for many pixels, and whole vectors serve. What
 * one holds past such a run, the next overwrites. */
static void sum_gray_runs(Scratch *restrict scratch, int pitch, int count)
{
    float *row = (float *)scratch->row;
    char ends_run[SIDE];
    for (int i = 0; i < SIDE; i++)
        ends_run[i] = (char)(scratch->first[i + 1] != scratch->first[i] + 1);
    ends_run[count - 1] = true;
    for (int start = 0, end; start < count; start = end) {
        end = (int)((char *)memchr(ends_run + start, true, count - start) - ends_run) + 1;
        for (int i = start; i < end; i += WP_VECTOR_FLOATS) {
            const float *at = (const float *)scratch->patch + scratch->first[i];
            WpVector columns[TAPS];
#pragma GCC unroll 4
            for (int x = 0; x < TAPS; x++)
                columns[x] = (vector_at(scratch->down[0] + i) * vector_at(at + x) +
                              vector_at(scratch->down[1] + i) * vector_at(at + x + pitch) +
                              vector_at(scratch->down[2] + i) * vector_at(at + x + 2 * pitch) +
                              vector_at(scratch->down[3] + i) * vector_at(at + x + 3 * pitch)) *
                             vector_at(scratch->across[x] + i);
            *(WpVector *)(row + i) = (columns[0] + columns[1]) + (columns[2] + columns[3]);
        }
    }
}

static void sum_gray_singly(Scratch *restrict scratch, int pitch, int count)
{
    float columns[SIDE][TAPS], *row = (float *)scratch->row;
    for (int i = 0; i < count; i++)
        *(WpLanes *)columns[i] =
            sum_down(scratch, i, (const float *)scratch->patch + scratch->first[i], pitch);
    for (int i = 0; i < count; i++)
        row[i] = (columns[i][0] * scratch->across[0][i] + columns[i][1] * scratch->across[1][i]) +
                 (columns[i][2] * scratch->across[2][i] + columns[i][3] * scratch->across[3][i]);
}

static void sum_colors(Scratch *restrict scratch, int pitch, int count)
{
    for (int i = 0; i < count; i++) {
        const WpPixel *at = scratch->patch + scratch->first[i];
        WpLanes sum = {0};
#pragma GCC unroll 4
        for (int tap = 0; tap < TAPS; tap++)
            sum += scratch->across[tap][i] * sum_down(scratch, i, &at[tap].r, 4 * pitch);
        *(WpLanes *)&scratch->row[i] = sum;
    }
}

typedef void SumRow(Scratch *restrict scratch, int pitch, int count);

/* Runs pay while a row strays from the source's by less than a pixel in four. */
static SumRow *choose_sum(int lanes, const WpLocalWarp *local)
{
    if (lanes > 1)
        return sum_colors;
    return fabsf(local->u[0] - 1) + fabsf(local->v[0]) < 0.25f ? sum_gray_runs : sum_gray_singly;
}

/* NOLINTNEXTLINE(misc-no-recursion): a single pixel always fits */
static void warp_part(const Pass *pass, WpPoint corner, WpRect part, Scratch *scratch)
{
    WpLocalWarp local = wp_warp_around(&pass->how.to_source, corner.x, corner.y);
    WpRect footprint = find_footprint(&local, part);
    if ((double)footprint.width * footprint.height > PATCH_PIXELS) {
        WpRect half = part;
        *(part.width > part.height ? &half.width : &half.height) /= 2;
        WpPoint cut = {half.width % part.width, half.height % part.height};
        warp_part(pass, corner, half, scratch);
        return warp_part(
            pass, corner,
            (WpRect){part.x + cut.x, part.y + cut.y, part.width - cut.x, part.height - cut.y},
            scratch);
    }
    float *patch = (float *)scratch->patch, *row = (float *)scratch->row;
    load_patch(pass, wp_rect_moved(footprint, local.origin.x, local.origin.y), patch);
    bool is_plain = is_uniform(patch, footprint.width * footprint.height, pass->lanes);
    for (int i = 0; is_plain && i < part.width * pass->lanes; i++)
        row[i] = patch[i & (pass->lanes - 1)];
    SumRow *sum_row = choose_sum(pass->lanes, &local);
    for (int y = part.y; y < part.y + part.height; y++) {
        if (!is_plain) {
            find_taps(local, footprint, part, y, scratch);
            sum_row(scratch, footprint.width, part.width);
        }
        wp_row_store(pass->dst, pass->lanes, corner.x + part.x, corner.y + y, part.width, row);
    }
}

static void warp_tiles(const void *pass, WpRect tiles, float *scratch)
{
    for (int x = 0; x < tiles.width; x += SIDE)
        warp_part(pass, (WpPoint){tiles.x + x, tiles.y},
                  (WpRect){0, 0, MIN(SIDE, tiles.width - x), tiles.height}, (Scratch *)scratch);
}

void WP_KERNEL(warp)(WpBackend *self, const WpTask *task)
{
    Pass pass = {task->in, &task->out, WP_ARGS(WpWarp, task), wp_format_lanes(task->in->format)};
    wp_cpu_run_tiles(self, (WpTiling){task->out.width, task->out.height, TILES_A_TURN * SIDE, SIDE,
                                      sizeof(Scratch) / sizeof(float), warp_tiles, &pass});
}
