// Mask ops, with a thread for each word. Where they go by pixels, a warp takes its words in turn.
#include "core/backend/primitives/mask-op.h"
#include "core/maths/masks/mask-op.h"
#include "cuda/runtime/gpu.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 256;

// Blocks take the steps in reading order, whatever the length of a row.
Launch over_steps(WpPoint extent, int effort)
{
    const size_t steps = static_cast<size_t>(extent.x) * extent.y;
    return {static_cast<int>((steps + THREADS - 1) / THREADS), 1, THREADS,
            THREADS * WP_WORD_BITS * effort};
}

__device__ __forceinline__ bool find_step(Tiles tiles, WpPoint extent, WpPoint &step)
{
    const unsigned index = (tiles.first + blockIdx.x) * THREADS + threadIdx.x;
    step = {static_cast<int>(index % extent.x), static_cast<int>(index / extent.x)};
    return step.y < extent.y;
}

__device__ __forceinline__ void add_up(unsigned count, uint64_t *total)
{
    __shared__ unsigned sum;
    if (threadIdx.x == 0)
        sum = 0;
    __syncthreads();
    for (int distance = 16; distance > 0; distance /= 2)
        count += __shfl_down_sync(~0U, count, distance);
    if (threadIdx.x % 32 == 0)
        atomicAdd(&sum, count);
    __syncthreads();
    if (threadIdx.x == 0 && sum)
        atomicAdd(reinterpret_cast<unsigned long long *>(total), sum);
}

template <WpMaskOpKind KIND>
__device__ __forceinline__ uint32_t visit_pixels(const WpMaskOp &op, WpPoint step, bool has_word)
{
    const int lane = threadIdx.x % WP_WORD_BITS;
    const uint32_t own = has_word ? wp_mask_op_visits(&op, step.x, step.y) : 0;
    uint32_t answers = 0;
    for (uint32_t rest = __ballot_sync(~0U, own); rest; rest &= rest - 1) {
        const int owner = wp_lowest_bit(rest);
        const int x = __shfl_sync(~0U, step.x, owner) * WP_WORD_BITS + lane,
                  y = __shfl_sync(~0U, step.y, owner);
        const bool is_visited = __shfl_sync(~0U, own, owner) >> lane & 1;
        const uint32_t word = __ballot_sync(~0U, is_visited && wp_mask_op_pixel(KIND, &op, x, y));
        answers = lane == owner ? word : answers;
    }
    if (has_word && op.out)
        op.out[wp_mask_index(op.shape, step.x, step.y)] = answers;
    return answers;
}

template <WpMaskOpKind KIND>
__global__ void __launch_bounds__(THREADS) visit_words(Tiles tiles, WpMaskOp op, WpPoint extent)
{
    if (op.unless_zero && *op.unless_zero == 0)
        return;
    WpPoint step;
    const bool has_word = find_step(tiles, extent, step);
    uint32_t bits = 0;
    if constexpr (WP_MASK_BY_PIXELS(KIND))
        bits = visit_pixels<KIND>(op, step, has_word);
    else if (has_word)
        bits = wp_mask_op_step(KIND, &op, step.x, step.y);
    if (op.total)
        add_up(__popc(bits), op.total);
}

// Of a pixel. A deeper rim has more pixels, and larger sets in which they contend.
int effort_of(const WpMaskOp &op)
{
    const bool looks = op.kind == WP_MASK_LOOK_DOWN || op.kind == WP_MASK_LOOK_ACROSS;
    return op.kind == WP_MASK_FIND_ENDS ? 2 : 1 + std::min(op.radius / 16, looks ? 7 : 1);
}

template <int KIND>
void launch_kind(Gpu &gpu, const WpMaskOp &op)
{
    if constexpr (KIND + 1 < WP_MASK_KINDS) {
        if (op.kind > KIND)
            return launch_kind<KIND + 1>(gpu, op);
    }
    const WpPoint extent = wp_mask_op_extent(&op);
    launch(gpu, visit_words<static_cast<WpMaskOpKind>(KIND)>, over_steps(extent, effort_of(op)), op,
           extent);
}

} // namespace

void mask_op(Gpu &gpu, const WpTask *task)
{
    launch_kind<0>(gpu, WP_ARGS(WpMaskOp, task));
}

} // namespace wp
