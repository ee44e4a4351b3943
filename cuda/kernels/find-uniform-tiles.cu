// Finding the tiles of one colour, which need not come down.
#include "core/backend/primitives/find-uniform-tiles.h"
#include "cuda/runtime/gpu.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 256;

// A pixel is a whole number of Words.
template <class Word>
__global__ void __launch_bounds__(THREADS)
    check_tiles(Tiles tiles, WpView src, int side, uint8_t *records)
{
    const int left = tiles.column() * side, top = tiles.row() * side;
    const int words = static_cast<int>(wp_format_bytes(src.format) / sizeof(Word));
    const int length = min(side, src.width - left) * words, rows = min(side, src.height - top);
    const Word *first = reinterpret_cast<const Word *>(wp_view_at(&src, left, top));
    bool same = true;
    for (int i = threadIdx.x; i < length; i += THREADS) {
        const Word wanted = first[i % words];
#pragma unroll 8
        for (int y = 0; y < rows; y++)
            same &= first[static_cast<size_t>(y) * src.width * words + i] == wanted;
    }
    same = __syncthreads_and(same);
    const size_t bytes = 1 + wp_format_bytes(src.format);
    if (threadIdx.x < bytes)
        records[(tiles.first + blockIdx.x) * bytes + threadIdx.x] =
            threadIdx.x ? reinterpret_cast<const uint8_t *>(first)[threadIdx.x - 1] : same;
}

} // namespace

void find_uniform_tiles(Gpu &gpu, const WpTask *task)
{
    const WpView *src = task->in;
    const int side = WP_ARGS(int, task);
    const bool has_words = wp_format_bytes(src->format) % sizeof(uint32_t) == 0;
    launch(gpu, has_words ? check_tiles<uint32_t> : check_tiles<uint8_t>,
           {wp_divide_up(src->width, side), wp_divide_up(src->height, side), THREADS, side * side},
           *src, side, static_cast<uint8_t *>(task->out.pixels));
}

} // namespace wp
