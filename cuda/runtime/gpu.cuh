// One GPU as a back end: its streams, its memory, and how kernels are launched on it.
#pragma once

#include <algorithm>
#include <cuda_runtime.h>

#include "core/backend/buffer.h"
#include "core/backend/primitives/pointwise.h"

namespace wp
{

struct Cufft;

struct Gpu : WpBackend {
    // What a launch may take. An H100 needs 0.5 to 2 ms for it, and a display's watchdog waits 2 s.
    static constexpr unsigned BATCH_EFFORT = 48 << 20;

    int index;
    int multiprocessors, capability;
    bool has_tensor_cores;
    cudaStream_t stream;
    cudaMemPool_t pool;
    size_t memory_used;

    cudaStream_t way_up, way_down;
    cudaEvent_t slots[WP_SLOTS], computed;
    bool is_pinned; // the window

    cudaEvent_t batches[2]; // the ends of the last two
    size_t effort;          // since then

    Cufft *cufft; // NULL until an FFT is wanted
    double multiply_add_seconds, pass_seconds;
    WpFftTraits own_fft_traits;

    // Notes a failure, unless there is an earlier one. Returns whether work may go on. xgettext
    // collects `doing`.
    bool check(cudaError_t status, const char *doing);

    // To be called before any work, since the caller's thread may be on another GPU.
    bool ready();

    // To be called after any work. It holds this thread back until the GPU has two batches left at
    // the most, so that the progress is true and a cancelled job soon ends.
    void pace(size_t work_effort, double fraction);
};

inline Gpu &gpu_of(WpBackend *backend)
{
    return *static_cast<Gpu *>(backend);
}

void install_memory(Gpu &gpu);
void install_transfers(Gpu &gpu);
void close_transfers(Gpu &gpu);
void install_costs(Gpu &gpu);

// The function of a primitive's file in kernels/.
#define WP_DECLARE_KERNEL(name) void name(Gpu &gpu, const WpTask *task);
WP_EACH_PRIMITIVE(WP_DECLARE_KERNEL)

// A WpBuffer that is released with its scope.
struct Scratch : WpBuffer {
    Scratch(Gpu &gpu, WpView shape) : WpBuffer(wp_buffer_new(&gpu, shape))
    {
    }
    Scratch(Gpu &gpu, int floats, int rows) : WpBuffer(wp_buffer_new_floats(&gpu, floats, rows))
    {
    }
    explicit Scratch(WpBuffer taken) : WpBuffer(taken)
    {
    }
    explicit Scratch(WpView borrowed) : WpBuffer(wp_buffer_borrow(borrowed))
    {
    }
    Scratch(const Scratch &) = delete;
    Scratch &operator=(const Scratch &) = delete;
    ~Scratch()
    {
        wp_buffer_clear(this);
    }

    template <class T>
    T *as() const
    {
        return static_cast<T *>(view.pixels);
    }

    void zero() const
    {
        if (owner && gpu_of(owner).ready())
            gpu_of(owner).check(
                cudaMemsetAsync(view.pixels, 0, wp_view_bytes(&view), gpu_of(owner).stream),
                "clearing memory");
    }
};

inline WpView lanes_of_size(const WpView &like, int width, int height)
{
    WpView shape = wp_view_lanes(like);
    shape.width = width;
    shape.height = height;
    return shape;
}

// A block's place among the tiles of an image. Blocks are numbered in one dimension, because a
// grid's second one ends at 65,535.
struct Tiles {
    unsigned columns, first;

    __device__ int column() const
    {
        return static_cast<int>((first + blockIdx.x) % columns);
    }
    __device__ int row() const
    {
        return static_cast<int>((first + blockIdx.x) / columns);
    }
};

struct Launch {
    int columns, rows; // of tiles
    int threads;
    int effort; // of a block. The unit is a colour pixel's way through memory, or 256 multiply-adds
};

// The blocks that the card holds at once.
template <class Kernel>
int wave_of(Gpu &gpu, Kernel kernel, int threads)
{
    int blocks = 1;
    if (gpu.ready())
        gpu.check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, 0),
                  "starting a kernel");
    return std::max(blocks, 1) * gpu.multiprocessors;
}

// Long work takes several launches. Fewer blocks than multiprocessors would end no sooner.
template <class... Parameters, class... Arguments>
void launch(Gpu &gpu, void (*kernel)(Tiles, Parameters...), Launch shape, Arguments... arguments)
{
    unsigned most = std::max<unsigned>(gpu.multiprocessors, Gpu::BATCH_EFFORT / shape.effort);
    unsigned count = static_cast<unsigned>(shape.columns) * shape.rows;
    for (unsigned first = 0; first < count && gpu.ready(); first += most) {
        Tiles tiles = {static_cast<unsigned>(shape.columns), first};
        unsigned blocks = std::min(most, count - first);
        kernel<<<blocks, shape.threads, 0, gpu.stream>>>(tiles, arguments...);
        gpu.check(cudaGetLastError(), "starting a kernel");
        gpu.pace(static_cast<size_t>(blocks) * shape.effort, static_cast<double>(first) / count);
    }
}

// For blocks so long that a launch has room for few waves of them. A part of a wave would take
// nearly as long as a whole one, on any card.
template <class Kernel, class... Arguments>
void launch_in_waves(Gpu &gpu, Kernel kernel, Launch shape, Arguments... arguments)
{
    const int wave = wave_of(gpu, kernel, shape.threads);
    const int waves = std::max<int>(1, Gpu::BATCH_EFFORT / shape.effort / wave);
    shape.effort = Gpu::BATCH_EFFORT / (waves * wave);
    launch(gpu, kernel, shape, arguments...);
}

} // namespace wp
