// Separable kernels of any length, one axis a pass.
#include "cuda/kernels/stages/correlate.cuh"
#include "cuda/pixel/codec.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 256;
constexpr int RUN = 8;    // outputs a thread
constexpr int STAGE = 64; // taps that shared memory serves at a time
// A block takes more tiles only while that leaves enough blocks to even out the load.
constexpr int BLOCKS_A_MULTIPROCESSOR = 6, MAX_TILES_A_BLOCK = 8;

// A tile is a few lines along the axis, side by side.
template <class Pixel, WpAxis AXIS>
struct Tile {
    static constexpr int LINES = 128 / sizeof(Pixel);
    static constexpr int THREADS_A_LINE = THREADS / LINES;
    static constexpr int SPAN = THREADS_A_LINE * RUN;
    static constexpr bool ACROSS = AXIS == WP_AXIS_X;

    Pixel pixels[LINES][SPAN + STAGE + 1]; // the odd pitch spreads a column over the banks
    alignas(16) float weights[STAGE];
};

// Pixels move between memory and four aligned registers, so sums and the pixels added to them
// would share a register bank, lane for lane. Parking the sums swapped puts them in the other one.
__device__ __forceinline__ WpPixel swap_lanes(WpPixel p)
{
    return {p.g, p.r, p.a, p.b};
}

__device__ __forceinline__ float swap_lanes(float value)
{
    return value;
}

// `window` holds the last RUN pixels; unrolling by RUN turns its rotation into renaming.
template <class Pixel>
__device__ __forceinline__ void add_taps(const Pixel *in, const float *weights, int count,
                                         Pixel (&window)[RUN], Pixel (&sums)[RUN])
{
#pragma unroll
    for (int k = 0; k < RUN; k++) {
        if (k >= count)
            return;
        window[(k + RUN - 1) % RUN] = in[k + RUN - 1];
#pragma unroll
        for (int o = 0; o < RUN; o++)
            sums[o] += weights[k] * window[(k + o) % RUN];
    }
}

template <class Pixel>
__device__ __forceinline__ void add_stage(const Pixel *in, const float *weights, int count,
                                          Pixel (&sums)[RUN])
{
    Pixel window[RUN];
#pragma unroll
    for (int i = 0; i < RUN - 1; i++)
        window[i] = in[i];
    int k = 0;
    for (; k + RUN <= count; k += RUN)
        add_taps(in + k, weights + k, RUN, window, sums);
    add_taps(in + k, weights + k, count - k, window, sums);
}

// A thread's share in moving tiles: every STEP-th pixel of one line. Neighbouring threads take
// neighbouring pixels of a row.
template <class Shape>
struct Mover {
    static constexpr int STEP = Shape::THREADS_A_LINE, LOADS = (Shape::SPAN + STAGE) / STEP;
    int line, offset; // within a tile
    int start;        // of the tile, along the axis
    int width, length, lines;

    __device__ Mover(const Plane &image, int tile_start)
        : line(Shape::ACROSS ? threadIdx.x / STEP : threadIdx.x % Shape::LINES),
          offset(Shape::ACROSS ? threadIdx.x % STEP : threadIdx.x / Shape::LINES),
          start(tile_start), width(image.width), length(Shape::ACROSS ? image.width : image.height),
          lines(Shape::ACROSS ? image.height : image.width)
    {
    }

    __device__ size_t index(int first_line, int along) const
    {
        int beside = first_line + line;
        return static_cast<size_t>(Shape::ACROSS ? beside : along) * width +
               (Shape::ACROSS ? along : beside);
    }

    __device__ size_t stride() const
    {
        return static_cast<size_t>(STEP) * (Shape::ACROSS ? 1 : width);
    }

    // Starts the loads for the stage of taps that begins with tap `done`.
    template <class In>
    __device__ void fetch(const In &src, int first_line, WpTaps taps, int done, WpEdge edge,
                          typename In::Raw (&raw)[LOADS]) const
    {
        const int first = start + done - taps.anchor;
        const int needed = min(Shape::SPAN, length - start) + min(STAGE, taps.count - done) - 1;
        const int mine = first_line + line < lines ? needed - offset : 0;
        if (first >= 0 && first + needed <= length) {
            size_t at = index(first_line, first + offset);
#pragma unroll
            for (int i = 0; i < LOADS; i++, at += stride())
                if (i * STEP < mine)
                    raw[i] = src.fetch(at);
            return;
        }
#pragma unroll
        for (int i = 0; i < LOADS; i++) {
            int along = wp_edge_index(first + offset + i * STEP, length, edge);
            raw[i] = i * STEP < mine && along != WP_OUTSIDE ? src.fetch(index(first_line, along))
                                                            : typename In::Raw{};
        }
    }

    template <class Out>
    __device__ void store(const Out &dst, int first_line, const Shape &tile) const
    {
        size_t at = index(first_line, start + offset);
#pragma unroll
        for (int i = 0; i < RUN; i++, at += stride())
            if (first_line + line < lines && start + offset + i * STEP < length)
                dst.store(at, swap_lanes(tile.pixels[line][offset + i * STEP]));
    }
};

// A block does several tiles side by side, and loads each while it sums the one before.
// With LONG there are several stages. Each is summed apart, for accuracy.
template <WpAxis AXIS, bool LONG, class In, class Out>
__global__ void __launch_bounds__(THREADS, LONG && sizeof(typename In::Pixel) > 4 ? 1 : 2)
    correlate_axis(Tiles tiles, In src, Out dst, WpTaps taps, WpEdge edge, int lines_a_block)
{
    using Pixel = typename In::Pixel;
    using Shape = Tile<Pixel, AXIS>;
    __shared__ Shape tile;

    const int thread = threadIdx.x;
    const Mover<Shape> mover(src, (Shape::ACROSS ? tiles.column() : tiles.row()) * Shape::SPAN);
    int line = (Shape::ACROSS ? tiles.row() : tiles.column()) * lines_a_block;
    const int end = min(line + lines_a_block, mover.lines);
    Pixel *const run = &tile.pixels[thread % Shape::LINES][thread / Shape::LINES * RUN];

    typename In::Raw raw[mover.LOADS] = {};
    mover.fetch(src, line, taps, 0, edge, raw);
    src.prepare();
    for (; line < end; line += Shape::LINES) {
        Pixel sums[RUN] = {};
        for (int done = 0; done < taps.count; done += STAGE) {
            const int count = min(STAGE, taps.count - done);
            if (thread < count)
                tile.weights[thread] = taps.weights[done + thread];
#pragma unroll
            for (int i = 0; i < mover.LOADS; i++)
                tile.pixels[mover.line][mover.offset + i * mover.STEP] = src.decode(raw[i]);
            __syncthreads();

            const bool last = done + count == taps.count;
            const int next_line = last ? line + Shape::LINES : line;
            if (next_line < end)
                mover.fetch(src, next_line, taps, last ? 0 : done + STAGE, edge, raw);
            Pixel part[RUN] = {};
            add_stage(run, tile.weights, count, LONG ? part : sums);
#pragma unroll
            for (int o = 0; LONG && o < RUN; o++)
                sums[o] += part[o];
            __syncthreads();
        }
#pragma unroll
        for (int o = 0; o < RUN; o++)
            run[o] = swap_lanes(sums[o]);
        __syncthreads();
        mover.store(dst, line, tile);
    }
}

template <WpAxis AXIS, class In, class Out>
void launch_axis(Gpu &gpu, In src, Out dst, WpTaps taps, WpEdge edge)
{
    using Shape = Tile<typename In::Pixel, AXIS>;
    WpTaps2d row = {taps.weights, taps.count, 1, taps.count, 0, 0};
    Scratch weights(send_taps(gpu, row));
    taps.weights = weights.as<float>();

    int spans = wp_divide_up(Shape::ACROSS ? src.width : src.height, Shape::SPAN);
    int lines = Shape::ACROSS ? src.height : src.width;
    int side_by_side = wp_divide_up(lines, Shape::LINES);
    int tiles_a_block =
        std::clamp(spans * side_by_side / (BLOCKS_A_MULTIPROCESSOR * gpu.multiprocessors), 1,
                   MAX_TILES_A_BLOCK);
    int groups = wp_divide_up(side_by_side, tiles_a_block),
        lines_a_block = tiles_a_block * Shape::LINES;
    int effort = Shape::SPAN * lines_a_block * wp_divide_up(taps.count, STAGE);
    launch(gpu,
           taps.count > STAGE ? correlate_axis<AXIS, true, In, Out>
                              : correlate_axis<AXIS, false, In, Out>,
           {Shape::ACROSS ? spans : groups, Shape::ACROSS ? groups : spans, THREADS, effort}, src,
           dst, taps, edge, lines_a_block);
}

// The luminance is one lane, whose sums cost less than the matrix units' four.
bool correlate_in_one_pass(Gpu &gpu, const WpTask *task)
{
    switch (task->epilogue.kind) {
    case WP_EPILOGUE_NONE:
        return correlate_bytes(gpu, task) || correlate_fused(gpu, task);
    case WP_EPILOGUE_SHARPEN:
        return task->epilogue.sharpening.by_luminance
                   ? sharpen_fused(gpu, task) || correlate_bytes(gpu, task)
                   : correlate_bytes(gpu, task) || sharpen_fused(gpu, task);
    default:
        return lucy_fused(gpu, task);
    }
}

} // namespace

void correlate_separable(Gpu &gpu, const WpTask *task)
{
    const WpView *src = task->in, *dst = &task->out;
    const WpEdge edge = task->edge;
    const WpTaps x = wp_taps_of(task, WP_AXIS_X), y = wp_taps_of(task, WP_AXIS_Y);
    if (correlate_in_one_pass(gpu, task))
        return;
    if (task->epilogue.kind)
        return wp_run_epilogue_apart(&gpu, task);
    Scratch between(gpu, wp_view_lanes(*src));
    const WpProgress whole = gpu.progress;
    const double across = static_cast<double>(x.count) / (x.count + y.count);
    gpu.progress = wp_progress_part(whole, 0, across);
    reading(gpu, *src, [&](auto from) {
        launch_axis<WP_AXIS_X>(gpu, from, LanesOf<decltype(from)>(between.view), x, edge);
    });
    gpu.progress = wp_progress_part(whole, across, 1);
    writing(gpu, *dst, [&](auto to) {
        launch_axis<WP_AXIS_Y>(gpu, LanesOf<decltype(to)>(between.view), to, y, edge);
    });
}

} // namespace wp
