// Device memory.
#include <glib/gi18n-lib.h>

#include "card.h"
#include "gpu.cuh"

namespace wp
{
namespace
{

size_t pooled_bytes(Gpu &gpu)
{
    uint64_t bytes = 0;
    gpu.check(cudaMemPoolGetAttribute(gpu.pool, cudaMemPoolAttrReservedMemCurrent, &bytes),
              "reserving memory");
    return bytes;
}

// What the pool may grow to.
size_t most_bytes(Gpu &gpu)
{
    size_t free = 0, total = 0;
    gpu.check(cudaMemGetInfo(&free, &total), "reserving memory");
    return free - std::min(free, wp_card_margin(total)) + pooled_bytes(gpu);
}

void *alloc(WpBackend *self, size_t bytes)
{
    Gpu &gpu = gpu_of(self);
    if (!gpu.ready())
        return nullptr;
    if (gpu.memory_limit && gpu.memory_used + bytes > gpu.memory_limit) {
        g_set_error(&gpu.error, WP_ERROR, WP_ERROR_MEMORY,
                    _("memory=%zu: this job needs at least %zu MiB of GPU memory"),
                    gpu.memory_limit >> 20, ((gpu.memory_used + bytes - 1) >> 20) + 1);
        return nullptr;
    }
    void *pixels = nullptr;
    const size_t wanted = gpu.memory_used + bytes;
    const bool fits = wanted <= pooled_bytes(gpu) || wanted <= most_bytes(gpu); // which is slow
    if (!gpu.ready() ||
        !gpu.check(fits ? cudaMallocFromPoolAsync(&pixels, bytes, gpu.pool, gpu.stream)
                        : cudaErrorMemoryAllocation,
                   "reserving memory"))
        return nullptr;
    gpu.memory_used += bytes;
    return pixels;
}

void release(WpBackend *self, void *pixels, size_t bytes)
{
    Gpu &gpu = gpu_of(self);
    gpu.memory_used -= bytes;
    gpu.check(cudaFreeAsync(pixels, gpu.stream), "releasing memory");
}

void trim(WpBackend *self)
{
    Gpu &gpu = gpu_of(self);
    if (gpu.ready() && gpu.check(cudaStreamSynchronize(gpu.stream), "computing"))
        gpu.check(cudaMemPoolTrimTo(gpu.pool, 0), "releasing memory");
}

size_t spare_memory(WpBackend *self)
{
    Gpu &gpu = gpu_of(self);
    size_t most = gpu.ready() ? most_bytes(gpu) : 0;
    if (gpu.memory_limit)
        most = std::min(most, gpu.memory_limit);
    return most - std::min(most, gpu.memory_used);
}

} // namespace

void install_memory(Gpu &gpu)
{
    gpu.alloc = alloc;
    gpu.release = release;
    gpu.trim = trim;
    gpu.spare_memory = spare_memory;

    // The pool keeps what it gets, so that a later pass or job allocates in microseconds.
    cudaMemPoolProps pool = {};
    pool.allocType = cudaMemAllocationTypePinned;
    pool.location.type = cudaMemLocationTypeDevice;
    pool.location.id = gpu.index;
    uint64_t keep = UINT64_MAX;
    if (gpu.check(cudaMemPoolCreate(&gpu.pool, &pool), "starting"))
        gpu.check(cudaMemPoolSetAttribute(gpu.pool, cudaMemPoolAttrReleaseThreshold, &keep),
                  "starting");
}

} // namespace wp
