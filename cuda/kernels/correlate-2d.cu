// Two-dimensional correlation.
//
// A thread owns one lane of one column of a tile, RUN rows deep. It takes the kernel a column at a
// time with the weights in registers, so that each value from shared memory serves up to STAGE
// sums.
#include "cuda/kernels/stages/correlate.cuh"
#include "cuda/pixel/codec.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 128;
constexpr int RUN = 32;
constexpr int STAGE = 12; // the side of the block of taps that shared memory serves at a time
constexpr int HALO_THREADS = 16; // that share a row of STAGE values

template <class Pixel>
struct Tile {
    static constexpr int LANES = sizeof(Pixel) / sizeof(float);
    static constexpr int WIDTH = THREADS / LANES;
    static constexpr int PITCH = WIDTH + STAGE, HEIGHT = RUN + STAGE - 1;

    Pixel pixels[HEIGHT][PITCH];
    alignas(16) float weights[STAGE][STAGE]; // column by column
};

// A thread's share in loading a rectangle of a tile, whose rows lie within the image.
template <class Codec, int LEFT, int TOP, int COLUMNS, int ROWS>
struct Loader {
    using Shape = Tile<typename Codec::Pixel>;
    static constexpr int GROUPS = THREADS / COLUMNS, LOADS = wp_divide_up(ROWS, GROUPS);
    static constexpr bool IS_HALO = LEFT > 0 || TOP > 0; // of which a small kernel needs only part
    int column, row, count;
    typename Codec::Raw raw[LOADS];

    __device__ __forceinline__ Loader(const Codec &src, WpRect needed, WpEdge edge)
        : column(LEFT + threadIdx.x % COLUMNS),
          row(TOP + (GROUPS == 1 ? 0 : threadIdx.x / COLUMNS * LOADS)),
          count(LEFT == 0 || column < needed.width ? needed.height - row : 0)
    {
        const Codec top = moved(
            src, src.index(wp_edge_index(needed.x + column, src.width, edge), needed.y + row));
#pragma unroll
        for (int i = 0; i < LOADS; i++)
            if (!IS_HALO || i < count)
                raw[i] = below(top, i).fetch(0);
    }

    __device__ __forceinline__ void deliver(const Codec &src, Shape &tile) const
    {
#pragma unroll
        for (int i = 0; i < LOADS; i++)
            if (!IS_HALO || i < count)
                tile.pixels[row + i][column] = src.decode(raw[i]);
    }
};

template <class Codec, class Shape>
__device__ __forceinline__ void load_tile(const Codec &src, Shape &tile, WpRect needed, WpEdge edge)
{
    const bool columns_exist =
        edge != WP_EDGE_ZERO || (needed.x >= 0 && needed.x + needed.width <= src.width);
    if (columns_exist && needed.y >= 0 && needed.y + needed.height <= src.height) {
        const Loader<Codec, 0, 0, Shape::WIDTH, RUN> body(src, needed, edge);
        const Loader<Codec, 0, RUN, Shape::WIDTH, STAGE - 1> bottom(src, needed, edge);
        const Loader<Codec, Shape::WIDTH, 0, HALO_THREADS, Shape::HEIGHT> right(src, needed, edge);
        body.deliver(src, tile);
        bottom.deliver(src, tile);
        right.deliver(src, tile);
        return;
    }
    constexpr int AT_ONCE = 4;
    for (int column = threadIdx.x % Shape::WIDTH; column < needed.width; column += Shape::WIDTH) {
        const int from = wp_edge_index(needed.x + column, src.width, edge);
#pragma unroll 1
        for (int row = threadIdx.x / Shape::WIDTH * AT_ONCE; row < needed.height;
             row += Shape::LANES * AT_ONCE) {
            typename Codec::Raw raw[AT_ONCE];
            fetch_column(src, from, needed.y + row, edge, raw);
#pragma unroll
            for (int i = 0; i < AT_ONCE; i++)
                if (row + i < needed.height)
                    tile.pixels[row + i][column] = src.decode(raw[i]);
        }
    }
}

// Each height has its own loop, because a padding weight of zero would spread a NaN.
template <int HEIGHT, class Shape>
__device__ __forceinline__ void add_stage(const Shape &tile, int width, int height,
                                          float (&sums)[RUN])
{
    if constexpr (HEIGHT > 1) {
        if (height < HEIGHT)
            return add_stage<HEIGHT - 1>(tile, width, height, sums);
    }
    const float *in = reinterpret_cast<const float *>(tile.pixels) + threadIdx.x;
#pragma unroll 1
    for (int x = 0; x < width; x++, in += Shape::LANES) {
        float weights[HEIGHT];
#pragma unroll
        for (int k = 0; k < HEIGHT; k++)
            weights[k] = tile.weights[x][k];
#pragma unroll
        for (int i = 0; i < RUN + HEIGHT - 1; i++) {
            const float value = in[i * Shape::PITCH * Shape::LANES];
#pragma unroll
            for (int k = 0; k < HEIGHT; k++)
                if (i - k >= 0 && i - k < RUN)
                    sums[i - k] += weights[k] * value;
        }
    }
}

// `taps` is at most STAGE each way.
template <class Codec, class Shape>
__device__ __forceinline__ void sum_stage(const Codec &src, Shape &tile, int x, int y,
                                          WpTaps2d taps, WpEdge edge, float (&sums)[RUN])
{
    constexpr int ROWS_A_PASS = THREADS / HALO_THREADS;
    const int column = threadIdx.x % HALO_THREADS, row = threadIdx.x / HALO_THREADS;
    float weights[2];
#pragma unroll
    for (int i = 0; i < 2; i++)
        if (column < taps.width && row + i * ROWS_A_PASS < taps.height)
            weights[i] = taps.weights[(row + i * ROWS_A_PASS) * taps.pitch + column];
    load_tile(src, tile,
              {x - taps.anchor_x, y - taps.anchor_y, Shape::WIDTH + taps.width - 1,
               RUN + taps.height - 1},
              edge);
#pragma unroll
    for (int i = 0; i < 2; i++)
        if (column < taps.width && row + i * ROWS_A_PASS < taps.height)
            tile.weights[column][row + i * ROWS_A_PASS] = weights[i];
    __syncthreads();
    add_stage<STAGE>(tile, taps.width, taps.height, sums);
}

template <class Codec, class Shape>
__device__ __forceinline__ void store_tile(const Codec &dst, Shape &tile, int x, int y,
                                           const float (&sums)[RUN])
{
    if constexpr (Shape::LANES > 1) { // the lanes of a pixel have to meet
        __syncthreads();
#pragma unroll
        for (int o = 0; o < RUN; o++)
            reinterpret_cast<float *>(tile.pixels[o])[threadIdx.x] = sums[o];
        __syncthreads();
    }
    constexpr int ROWS = RUN / Shape::LANES;
    const int column = threadIdx.x % Shape::WIDTH, row = threadIdx.x / Shape::WIDTH * ROWS;
    const int count = x + column < dst.width ? dst.height - y - row : 0;
    const Codec top = moved(dst, dst.index(x + column, y + row));
    auto store = [&](int i) {
        if constexpr (Shape::LANES > 1)
            below(top, i).store(0, tile.pixels[row + i][column]);
        else
            below(top, i).store(0, sums[i]);
    };
    if (Shape::LANES == 1 && count >= ROWS) { // the tests would double the cost of a plain store
#pragma unroll
        for (int i = 0; i < ROWS; i++)
            store(i);
        return;
    }
#pragma unroll
    for (int i = 0; i < ROWS; i++)
        if (i < count)
            store(i);
}

// With STAGED, the taps come in blocks of `stage`. Each is summed apart, for accuracy.
template <class Codec, bool STAGED>
__global__ void __launch_bounds__(THREADS, STAGED ? 4 : 6)
    correlate_tile(Tiles tiles, Codec srcs, Codec dsts, int rows_a_frame, WpTaps2d taps, int2 stage,
                   WpEdge edge)
{
    using Shape = Tile<typename Codec::Pixel>;
    __shared__ Shape tile;
    const int frame = tiles.row() / rows_a_frame;
    const int x = tiles.column() * Shape::WIDTH, y = tiles.row() % rows_a_frame * RUN;
    const Codec src = frame_of(srcs, frame);
    src.prepare();

    float totals[RUN] = {};
    if constexpr (STAGED) {
        for (int top = 0; top < taps.height; top += stage.y) {
            for (int left = 0; left < taps.width; left += stage.x) {
                const WpTaps2d block = {taps.weights + top * taps.pitch + left,
                                        min(stage.x, taps.width - left),
                                        min(stage.y, taps.height - top),
                                        taps.pitch,
                                        taps.anchor_x - left,
                                        taps.anchor_y - top};
                float sums[RUN] = {};
                __syncthreads();
                sum_stage(src, tile, x, y, block, edge, sums);
#pragma unroll
                for (int o = 0; o < RUN; o++)
                    totals[o] += sums[o];
            }
        }
    } else {
        sum_stage(src, tile, x, y, taps, edge, totals);
    }
    store_tile(frame_of(dsts, frame), tile, x, y, totals);
}

int even_share(int taps)
{
    return wp_divide_up(taps, wp_divide_up(taps, STAGE));
}

template <class Codec>
void launch_tiles(Gpu &gpu, Codec src, Codec dst, int frames, WpTaps2d taps, WpEdge edge)
{
    using Shape = Tile<typename Codec::Pixel>;
    src.height = dst.height /= frames;
    const int2 stage = {even_share(taps.width), even_share(taps.height)};
    const int stages = stages_2d(taps.width, taps.height);
    const int rows = wp_divide_up(src.height, RUN);
    launch(
        gpu, stages > 1 ? correlate_tile<Codec, true> : correlate_tile<Codec, false>,
        {wp_divide_up(src.width, Shape::WIDTH), rows * frames, THREADS, THREADS * RUN / 2 * stages},
        src, dst, rows, taps, stage, edge);
}

} // namespace

WpBuffer send_taps(Gpu &gpu, WpTaps2d &taps)
{
    WpBuffer weights = wp_buffer_new_floats(&gpu, taps.width, taps.height);
    const size_t row = taps.width * sizeof(float);
    if (gpu.ready())
        gpu.check(cudaMemcpy2DAsync(weights.view.pixels, row, taps.weights,
                                    taps.pitch * sizeof(float), row, taps.height,
                                    cudaMemcpyHostToDevice, gpu.stream),
                  "copying");
    taps.weights = static_cast<const float *>(weights.view.pixels);
    taps.pitch = taps.width;
    return weights;
}

int stages_2d(int width, int height)
{
    return wp_divide_up(width, STAGE) * wp_divide_up(height, STAGE);
}

void correlate_2d(Gpu &gpu, const WpTask *task)
{
    if (task->epilogue.kind)
        return wp_run_epilogue_apart(&gpu, task);
    WpTaps2d taps = wp_taps_2d_of(task);
    Scratch weights(send_taps(gpu, taps));
    reading_and_writing(gpu, *task->in, task->out, [&](auto from, auto to) {
        launch_tiles(gpu, from, to, WP_ARGS(WpCorrelation, task).plan.frames, taps, task->edge);
    });
}

} // namespace wp
