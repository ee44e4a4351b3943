// Connected components in three launches, whatever their shapes: each tile on its own in shared
// memory, then the borders between tiles, then the paths that those joins have left.
#include "core/backend/primitives/label-components.h"
#include "cuda/runtime/gpu.cuh"

namespace wp
{
namespace
{

constexpr int COLUMNS = 8, ROWS = 32, THREADS = COLUMNS * ROWS; // of words
constexpr int STRIDE = WP_WORD_RUNS + 1; // the odd stride spreads the words over the banks

struct Place {
    int u, v;      // in the tile
    int column, y; // in the mask

    __device__ Place(Tiles tiles, int tile_column, int tile_row)
        : u(tile_column), v(tile_row), column(tiles.column() * COLUMNS + u),
          y(tiles.row() * ROWS + v)
    {
    }
};

__global__ void __launch_bounds__(THREADS)
    label_tile(Tiles tiles, WpMaskShape shape, const uint32_t *mask, bool diagonal, uint32_t *runs)
{
    __shared__ uint32_t bits[ROWS][COLUMNS], local[THREADS * STRIDE];
    const Place at(tiles, threadIdx.x % COLUMNS, threadIdx.x / COLUMNS);
    bits[at.v][at.u] = wp_mask_word(shape, mask, at.column, at.y);
    __syncthreads();

    WpWords words = wp_words_around({COLUMNS * WP_WORD_BITS, ROWS, COLUMNS}, bits[0], at.u, at.v);
    words.first = threadIdx.x * STRIDE;
    words.first_above = words.first - COLUMNS * STRIDE;
    words.stride = STRIDE;
    wp_runs_start(words, local);
    __syncthreads();
    wp_runs_join(words, local, diagonal);
    __syncthreads();

    const auto first_run = [&](int column, int y) {
        return static_cast<uint32_t>(wp_mask_index(shape, column, y)) * WP_WORD_RUNS;
    };
    const auto root_of = [&](int run) {
        const uint32_t root = wp_set_find(local, words.first + run), word = root / STRIDE;
        return first_run(at.column - at.u + word % COLUMNS, at.y - at.v + word / COLUMNS) +
               root % STRIDE;
    };
    // Four at a time, since each word's runs lie in a cache line of their own.
    const int count = __popc(wp_run_starts(words.own));
    for (int run = 0; run < count; run += 4)
        *reinterpret_cast<uint4 *>(&runs[first_run(at.column, at.y) + run]) = {
            root_of(run), run + 1 < count ? root_of(run + 1) : 0,
            run + 2 < count ? root_of(run + 2) : 0, run + 3 < count ? root_of(run + 3) : 0};
}

// A block has a thread for each run of its tile's top row, and for each word of its two sides.
constexpr int TOP_THREADS = COLUMNS * WP_WORD_RUNS, BORDER_THREADS = TOP_THREADS + 2 * ROWS;

__device__ void join_top(WpWords words, int run, bool diagonal, uint32_t *runs)
{
    uint32_t contacts = wp_contacts(words); // there are at most as many as runs
    for (int i = 0; i < run; i++)
        contacts &= contacts - 1;
    wp_runs_join_above(words, runs, contacts & (0 - contacts), 0);
    if (run == 0) {
        wp_runs_join_left(words, runs, diagonal);
        wp_runs_join_right(words, runs, diagonal);
    }
    if (run == 1 && diagonal)
        wp_runs_join_corners(words, runs);
}

template <bool JOINS>
__global__ void __launch_bounds__(BORDER_THREADS)
    visit_borders(Tiles tiles, WpMaskShape shape, const uint32_t *mask, bool diagonal,
                  uint32_t *runs)
{
    const int side = threadIdx.x - TOP_THREADS;
    const bool is_top = side < 0, is_left = side < ROWS;
    const Place at = is_top ? Place(tiles, threadIdx.x / WP_WORD_RUNS, 0)
                            : Place(tiles, is_left ? 0 : COLUMNS - 1, side % ROWS);
    if (at.column >= shape.pitch || at.y >= shape.height)
        return;
    const WpWords words = wp_words_around(shape, mask, at.column, at.y);
    const int count = __popc(wp_run_starts(words.own));
    const int run = is_top ? threadIdx.x % WP_WORD_RUNS : is_left ? 0 : count - 1;

    if (!JOINS) {
        // With a thread at every link of a chain, each step halves it.
        if (run >= 0 && run < count)
            wp_set_find(runs, words.first + run);
    } else if (is_top) {
        join_top(words, run, diagonal, runs);
    } else if (is_left) {
        wp_runs_join_left(words, runs, diagonal);
    } else {
        wp_runs_join_right(words, runs, diagonal);
    }
}

} // namespace

void label_components(Gpu &gpu, const WpTask *task)
{
    const auto [shape, mask, diagonal, runs] = WP_ARGS(WpLabelling, task);
    Launch tiles = {wp_divide_up(shape.pitch, COLUMNS), wp_divide_up(shape.height, ROWS), THREADS,
                    THREADS * WP_WORD_BITS};
    launch(gpu, label_tile, tiles, shape, mask, diagonal, runs);
    tiles.threads = BORDER_THREADS;
    for (auto kernel : {visit_borders<true>, visit_borders<false>})
        launch(gpu, kernel, tiles, shape, mask, diagonal, runs);
}

} // namespace wp
