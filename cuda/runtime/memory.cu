// Device memory, and transfers through a small pinned ring: pinning a whole image would take
// longer than moving it.
#include <cstring>
#include <glib/gi18n-lib.h>

#include "gpu.cuh"

namespace wp
{
namespace
{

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
    if (!gpu.check(cudaMallocFromPoolAsync(&pixels, bytes, gpu.pool, gpu.stream),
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
    // The display and cuFFT's own tables need some too.
    constexpr size_t MARGIN = 128 << 20;
    Gpu &gpu = gpu_of(self);
    size_t free = 0, total = 0;
    uint64_t pooled = 0;
    if (!gpu.ready() || !gpu.check(cudaMemGetInfo(&free, &total), "reserving memory") ||
        !gpu.check(cudaMemPoolGetAttribute(gpu.pool, cudaMemPoolAttrReservedMemCurrent, &pooled),
                   "reserving memory"))
        return 0;
    size_t most = free - std::min(free, MARGIN) + pooled;
    if (gpu.memory_limit)
        most = std::min(most, gpu.memory_limit);
    return most - std::min(most, gpu.memory_used);
}

// The part of a transfer that passes through one stage of the ring.
struct Part {
    size_t offset, bytes;
    char *stage;
    cudaEvent_t done;

    Part(const Gpu &gpu, size_t index, size_t total)
        : offset(index * Gpu::STAGE_BYTES), bytes(std::min(Gpu::STAGE_BYTES, total - offset)),
          stage(gpu.staging + index % Gpu::STAGES * Gpu::STAGE_BYTES),
          done(gpu.stage_free[index % Gpu::STAGES])
    {
    }

    void send(Gpu &gpu, void *to, const void *from) const
    {
        gpu.check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, gpu.stream), "copying");
        gpu.check(cudaEventRecord(done, gpu.stream), "copying");
    }

    bool await(Gpu &gpu) const
    {
        return gpu.check(cudaEventSynchronize(done), "computing");
    }
};

size_t count_parts(size_t total)
{
    return (total + Gpu::STAGE_BYTES - 1) / Gpu::STAGE_BYTES;
}

// Where the system refuses, the ring serves this memory like any other.
void pin(WpBackend *self, void *host)
{
    Gpu &gpu = gpu_of(self);
    if (gpu.ready() && cudaHostRegister(host, WP_WINDOW_BYTES, 0) == cudaSuccess)
        gpu.window = host;
    cudaGetLastError();
}

// It waits, since the window's owner may use it again at once.
void copy_directly(Gpu &gpu, void *to, const void *from, size_t bytes)
{
    if (gpu.ready() &&
        gpu.check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, gpu.stream), "copying"))
        gpu.check(cudaStreamSynchronize(gpu.stream), "computing");
}

void upload(WpBackend *self, const void *host, const WpView *dst)
{
    Gpu &gpu = gpu_of(self);
    size_t total = wp_view_bytes(dst);
    if (host == gpu.window)
        return copy_directly(gpu, dst->pixels, host, total);
    for (size_t i = 0; i < count_parts(total) && gpu.ready(); i++) {
        Part part(gpu, i, total);
        if (!part.await(gpu))
            return;
        memcpy(part.stage, static_cast<const char *>(host) + part.offset, part.bytes);
        part.send(gpu, static_cast<char *>(dst->pixels) + part.offset, part.stage);
    }
}

void download(WpBackend *self, const WpView *src, void *host)
{
    Gpu &gpu = gpu_of(self);
    size_t total = wp_view_bytes(src), count = count_parts(total);
    if (host == gpu.window)
        return copy_directly(gpu, host, src->pixels, total);
    for (size_t i = 0, asked = 0; i < count && gpu.ready(); i++) {
        for (; asked < std::min(count, i + Gpu::STAGES); asked++) {
            Part ahead(gpu, asked, total);
            ahead.send(gpu, ahead.stage, static_cast<const char *>(src->pixels) + ahead.offset);
        }
        Part part(gpu, i, total);
        if (part.await(gpu))
            memcpy(static_cast<char *>(host) + part.offset, part.stage, part.bytes);
    }
}

} // namespace

void install_memory(Gpu &gpu)
{
    gpu.alloc = alloc;
    gpu.release = release;
    gpu.trim = trim;
    gpu.spare_memory = spare_memory;
    gpu.upload = upload;
    gpu.download = download;
    gpu.pin = pin;

    // The pool keeps what it gets, so that a later pass or job allocates in microseconds.
    cudaMemPoolProps pool = {};
    pool.allocType = cudaMemAllocationTypePinned;
    pool.location.type = cudaMemLocationTypeDevice;
    pool.location.id = gpu.index;
    uint64_t keep = UINT64_MAX;
    if (gpu.check(cudaMemPoolCreate(&gpu.pool, &pool), "starting"))
        gpu.check(cudaMemPoolSetAttribute(gpu.pool, cudaMemPoolAttrReleaseThreshold, &keep),
                  "starting");

    gpu.check(cudaMallocHost(&gpu.staging, Gpu::STAGES * Gpu::STAGE_BYTES), "starting");
    for (cudaEvent_t &event : gpu.stage_free)
        gpu.check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "starting");
}

} // namespace wp
