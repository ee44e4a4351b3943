#include "core/maths/masks/mask-op.h"
#include "core/backend/cpu/simd/isa.h"
#include "core/backend/primitives/mask-op.h"

enum { TILE_WORDS = 1024, TILE_HEIGHT = 64 };

WP_INLINE uint64_t visit_words(WpMaskOpKind kind, const WpMaskOp *op, WpRect tile)
{
    uint64_t count = 0;
    for (int y = tile.y; y < tile.y + tile.height; y++)
        for (int column = tile.x; column < tile.x + tile.width; column++)
            count += wp_count_bits(wp_mask_op_step(kind, op, column, y));
    return count;
}

static void visit_tile(const void *data, WpRect tile, G_GNUC_UNUSED float *scratch)
{
    const WpMaskOp op = *(const WpMaskOp *)data;
    uint64_t count = op.kind > WP_MASK_COUNT ? visit_words(op.kind, &op, tile) : 0;
    /* For plain logic, choosing the kind at each word would take longer than the work. */
#pragma GCC unroll 6
    for (WpMaskOpKind kind = WP_MASK_CLEAR; kind <= WP_MASK_COUNT; kind++)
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
