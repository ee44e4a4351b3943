// One GPU as a back end: its stream, its memory, and how kernels are launched on it.
#pragma once

#include <algorithm>
#include <cuda_runtime.h>

#include "core/backend/buffer.h"
#include "core/backend/primitives/pointwise.h"

namespace wp
{

struct Cufft;

struct Gpu : WpBackend {
    static constexpr int STAGES = 2;
    static constexpr size_t STAGE_BYTES = 4 << 20;

    int index;
    int multiprocessors;
    cudaStream_t stream;
    cudaMemPool_t pool;
    size_t memory_used;
    char *staging; // pinned: STAGES parts of STAGE_BYTES
    cudaEvent_t stage_free[STAGES];
    Cufft *cufft; // NULL until an FFT is wanted
    double multiply_add_seconds, pass_seconds;

    // Notes a failure, unless there is an earlier one. Returns whether work may go on. xgettext
    // collects `doing`.
    bool check(cudaError_t status, const char *doing);

    // To be called before any work, since the caller's thread may be on another GPU.
    bool ready();
};

inline Gpu &gpu_of(WpBackend *backend)
{
    return *static_cast<Gpu *>(backend);
}

void install_memory(Gpu &gpu);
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
    int tile_pixels; // how many a block reads or writes
};

// Large images take several launches, so that none comes near a display's watchdog.
template <class... Parameters, class... Arguments>
void launch(Gpu &gpu, void (*kernel)(Tiles, Parameters...), Launch shape, Arguments... arguments)
{
    constexpr unsigned PIXELS_A_LAUNCH = 48 << 20;
    unsigned most = std::max(1U, PIXELS_A_LAUNCH / shape.tile_pixels);
    unsigned count = static_cast<unsigned>(shape.columns) * shape.rows;
    for (unsigned first = 0; first < count && gpu.ready(); first += most) {
        Tiles tiles = {static_cast<unsigned>(shape.columns), first};
        kernel<<<std::min(most, count - first), shape.threads, 0, gpu.stream>>>(tiles,
                                                                                arguments...);
        gpu.check(cudaGetLastError(), "starting a kernel");
    }
}

} // namespace wp
