#include "core/maths/masks/mask-op.h"
#include "core/backend/cpu/simd/isa.h"
#include "core/backend/primitives/mask-op.h"

enum { TILE_WORDS = 1024, TILE_HEIGHT = 64 };

WP_INLINE uint32_t visit_pixels(WpMaskOpKind kind, const WpMaskOp *op, int column, int y)
{
    uint32_t rest = wp_mask_op_visits(op, column, y), answers = 0;
    int left = column * WP_WORD_BITS;
    if (kind == WP_MASK_LOOK_ACROSS) {
        wp_look_across_word(op, column, y);
    } else if (rest == UINT32_MAX) { /* which simple kinds do in vectors */
        for (int bit = 0; bit < WP_WORD_BITS; bit++)
            answers |= (uint32_t)wp_mask_op_pixel(kind, op, left + bit, y) << bit;
    } else {
        for (; rest; rest &= rest - 1)
            answers |= (uint32_t)wp_mask_op_pixel(kind, op, left + wp_lowest_bit(rest), y)
                       << wp_lowest_bit(rest);
    }
    if (op->out)
        op->out[wp_mask_index(op->shape, column, y)] = answers;
    return answers;
}

/* What is far from the word above is nearly as far from this one. */
static void look_down(const WpMaskOp *op, WpRect tile)
{
    for (int y = tile.y; y < tile.y + tile.height; y++) {
        for (int column = tile.x; column < tile.x + tile.width; column++) {
            uint32_t least = y > tile.y ? UINT32_MAX : 0;
            for (int bit = 0; y > tile.y && bit < WP_WORD_BITS; bit++)
                least = wp_least(
                    least,
                    op->nearest[wp_plane_index(op->shape, column * WP_WORD_BITS + bit, y - 1)]);
            wp_look_down(op, column, y,
                         MIN((int)sqrtf((float)wp_nearest_squared(least)) - 1, op->radius));
        }
    }
}

WP_INLINE uint64_t visit_words(WpMaskOpKind kind, const WpMaskOp *op, WpRect tile)
{
    uint64_t count = 0;
    for (int y = tile.y; y < tile.y + tile.height; y++)
        for (int column = tile.x; column < tile.x + tile.width; column++)
            count += wp_count_bits(WP_MASK_BY_PIXELS(kind) ? visit_pixels(kind, op, column, y)
                                                           : wp_mask_op_step(kind, op, column, y));
    return count;
}

static void visit_tile(const void *data, WpRect tile, G_GNUC_UNUSED float *scratch)
{
    const WpMaskOp op = *(const WpMaskOp *)data;
    if (op.kind == WP_MASK_LOOK_DOWN)
        return look_down(&op, tile);
    uint64_t count = 0;
    /* Choosing the kind at each word or pixel would often take longer than the work. */
#pragma GCC unroll 64
    for (WpMaskOpKind kind = WP_MASK_CLEAR; kind < WP_MASK_KINDS; kind++)
        if (kind == op.kind)
            count = visit_words(kind, &op, tile);
    if (op.total)
        __sync_fetch_and_add(op.total, count);
}

void WP_KERNEL(mask_op)(WpBackend *self, const WpTask *task)
{
    WpMaskOp op = WP_ARGS(WpMaskOp, task);
    if (op.unless_zero && *op.unless_zero == 0)
        return;
    WpPoint extent = wp_mask_op_extent(&op);
    wp_cpu_run_tiles(self,
                     (WpTiling){extent.x, extent.y, TILE_WORDS, TILE_HEIGHT, 0, visit_tile, &op});
}
