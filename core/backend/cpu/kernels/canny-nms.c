/* Canny's smoothing and suppression  in one pass over each tile. */
#include "core/backend/primitives/canny-nms.h"
#include "core/backend/cpu/simd/levels.h"

enum { TILE_WIDTH = 512, TILE_HEIGHT = 128, PITCH = TILE_WIDTH + 16 };

typedef struct {
    const WpCannyNms *how;
    WpEdgeCandidate *candidates;
    uint32_t *mask;
} Pass;

typedef struct {
    uint32_t levels[PITCH + 2 * WP_SMOOTH_MAX_RADIUS];
    int32_t smooth[(TILE_HEIGHT + 2 * WP_CANDIDATE_MARGIN) * PITCH];
    int32_t lengths[(TILE_HEIGHT + 2 * WP_CANDIDATE_MARGIN) * PITCH];
    uint32_t across[]; /* rows after the first pass */
} Rows;

static void read_extended(const WpCannyNms *how, int x, int y, int count, uint32_t *out)
{
    const WpView *image = &how->levels.image;
    int row = wp_edge_index(y, image->height, how->edge);
    for (int end = x + count, run; x < end; x += run, out += run) {
        int column = wp_edge_index(x, image->width, how->edge);
        run = column == x && x >= 0 ? MIN(end, image->width) - x : 1;
        if (row == WP_OUTSIDE || column == WP_OUTSIDE)
            memset(out, 0, sizeof *out * run);
        else
            wp_levels_read(how->levels, false, column, row, run, out);
    }
}

static void smooth_across(const WpCannyNms *how, const uint32_t *in, int count,
                          uint32_t *restrict out)
{
    int radius = how->radius;
    for (int x = 0; x < count; x++)
        out[x] = how->weights[radius] * in[x + radius];
    for (int k = 0; k < radius; k++) {
        uint32_t weight = how->weights[k];
        for (int x = 0; x < count; x++)
            out[x] += weight * (in[x + k] + in[x + 2 * radius - k]);
    }
}

/* The sum has 48 bits. Its two halves go apart, since vectors multiply long integers slowly. */
static void smooth_down(const WpCannyNms *how, const uint32_t *in, int count, int32_t *restrict out)
{
    uint32_t high[PITCH] = {0}, low[PITCH] = {0};
    for (int k = 0; k <= 2 * how->radius; k++, in += PITCH) {
        uint32_t weight = how->weights[k];
        for (int x = 0; x < count; x++) {
            high[x] += weight * (in[x] >> 16);
            low[x] += weight * (in[x] & UINT16_MAX);
        }
    }
    for (int x = 0; x < count; x++)
        out[x] = (int32_t)((high[x] + (low[x] >> 16)) >> (WP_SMOOTH_SHIFT - 16));
}

/* The bits for which wp_candidate_at() finds a candidate, without its branches. */
static uint32_t find_candidates(const WpCannyNms *how, const int32_t *smooth,
                                const int32_t *lengths)
{
    uint32_t word = 0;
    for (int i = 0; i < WP_WORD_BITS; i++) {
        const int32_t *at = &lengths[i];
        int sector = wp_slope_sector(wp_slope_at(&smooth[i], PITCH));
        uint32_t by_sector = wp_is_local_maximum(at[-1], *at, at[1]) |
                             wp_is_local_maximum(at[-PITCH - 1], *at, at[PITCH + 1]) << 1 |
                             wp_is_local_maximum(at[-PITCH], *at, at[PITCH]) << 2 |
                             wp_is_local_maximum(at[-PITCH + 1], *at, at[PITCH - 1]) << 3;
        word |= (by_sector >> sector & (wp_strength_of(how, *at) >= how->least)) << i;
    }
    return word;
}

static void suppress_row(const Pass *pass, const Rows *rows, WpRect tile, int y)
{
    WpMaskShape shape = wp_mask_shape(pass->how->levels.image.width, 0);
    for (int x = 0; x < tile.width; x += WP_WORD_BITS) {
        int at = (y + WP_CANDIDATE_MARGIN) * PITCH + x + WP_CANDIDATE_MARGIN;
        int column = (tile.x + x) / WP_WORD_BITS;
        uint32_t word = find_candidates(pass->how, &rows->smooth[at], &rows->lengths[at]) &
                        wp_mask_pixels(shape, column);
        WpEdgeCandidate *candidates =
            &pass->candidates[wp_plane_index(shape, tile.x + x, tile.y + y)];
        pass->mask[wp_mask_index(shape, column, tile.y + y)] = word;
        for (; word; word &= word - 1) {
            int i = wp_lowest_bit(word);
            candidates[i] = wp_candidate_at(wp_slope_at(&rows->smooth[at + i], PITCH),
                                            &rows->lengths[at + i], PITCH, pass->how);
        }
    }
}

static void suppress_tile(const void *data, WpRect tile, float *scratch)
{
    const Pass *pass = data;
    const WpCannyNms *how = pass->how;
    Rows *rows = (Rows *)scratch;
    int reach = how->radius + WP_CANDIDATE_MARGIN;
    int width = tile.width + 2 * WP_CANDIDATE_MARGIN,
        height = tile.height + 2 * WP_CANDIDATE_MARGIN;
    for (int y = 0; y < tile.height + 2 * reach; y++) {
        read_extended(how, tile.x - reach, tile.y - reach + y, tile.width + 2 * reach,
                      rows->levels);
        smooth_across(how, rows->levels, width, &rows->across[y * PITCH]);
    }
    for (int y = 0; y < height; y++)
        smooth_down(how, &rows->across[y * PITCH], width, &rows->smooth[y * PITCH]);
    for (int y = 1; y < height - 1; y++)
        for (int at = y * PITCH + 1; at < y * PITCH + width - 1; at++)
            rows->lengths[at] = wp_slope_length(wp_slope_at(&rows->smooth[at], PITCH));
    for (int y = 0; y < tile.height; y++)
        suppress_row(pass, rows, tile, y);
}

void WP_KERNEL(canny_nms)(WpBackend *self, const WpTask *task)
{
    WpCannyNms how = wp_canny_nms_of(task);
    size_t across = (size_t)(TILE_HEIGHT + 2 * (how.radius + WP_CANDIDATE_MARGIN)) * PITCH;
    wp_cpu_run_tiles(self, (WpTiling){task->in->width, task->in->height, TILE_WIDTH, TILE_HEIGHT,
                                      sizeof(Rows) / sizeof(float) + across, suppress_tile,
                                      &(Pass){&how, task->out.pixels, task->mask_out}});
}
