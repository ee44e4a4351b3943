// Copies between the host and the GPU. Those of the window have a stream each way.
#include <atomic>

#include "gpu.cuh"

namespace wp
{
namespace
{

// Of the whole process. The system cannot swap it out.
constexpr size_t MOST_PINNED_BYTES = 256 << 20;
std::atomic<size_t> pinned_bytes;

// A window that is not pinned works too, at a fifth of the speed.
void pin(WpBackend *self)
{
    Gpu &gpu = gpu_of(self);
    gpu.is_pinned = (pinned_bytes += gpu.window_bytes) <= MOST_PINNED_BYTES && gpu.ready() &&
                    cudaHostRegister(gpu.window, gpu.window_bytes, 0) == cudaSuccess;
    cudaGetLastError();
    if (!gpu.is_pinned)
        pinned_bytes -= gpu.window_bytes;
}

bool copy(Gpu &gpu, void *to, const void *from, const WpView *shape, cudaStream_t stream)
{
    return gpu.ready() &&
           gpu.check(cudaMemcpyAsync(to, from, wp_view_bytes(shape), cudaMemcpyDefault, stream),
                     "copying");
}

void mark(Gpu &gpu, cudaEvent_t event, cudaStream_t reached, cudaStream_t waiting)
{
    if (gpu.check(cudaEventRecord(event, reached), "copying") && waiting)
        gpu.check(cudaStreamWaitEvent(waiting, event), "copying");
}

// CUDA has read pageable memory when it returns, but not pinned memory.
void upload(WpBackend *self, const void *host, const WpView *dst)
{
    Gpu &gpu = gpu_of(self);
    if (copy(gpu, dst->pixels, host, dst, gpu.stream) && host == gpu.window)
        gpu.check(cudaStreamSynchronize(gpu.stream), "computing");
}

void download(WpBackend *self, const WpView *src, void *host)
{
    Gpu &gpu = gpu_of(self);
    if (copy(gpu, host, src->pixels, src, gpu.stream))
        gpu.check(cudaStreamSynchronize(gpu.stream), "computing");
}

void send(WpBackend *self, const guint8 *part, const WpView *dst, int slot)
{
    Gpu &gpu = gpu_of(self);
    if (copy(gpu, dst->pixels, part, dst, gpu.way_up))
        mark(gpu, gpu.slots[slot], gpu.way_up, gpu.stream);
}

void receive(WpBackend *self, const WpView *src, guint8 *part, int slot)
{
    Gpu &gpu = gpu_of(self);
    if (gpu.ready())
        mark(gpu, gpu.computed, gpu.stream, gpu.way_down);
    if (copy(gpu, part, src->pixels, src, gpu.way_down))
        mark(gpu, gpu.slots[slot], gpu.way_down, nullptr);
}

void await(WpBackend *self, int slot)
{
    Gpu &gpu = gpu_of(self);
    gpu.check(cudaEventSynchronize(gpu.slots[slot]), "computing");
}

} // namespace

void install_transfers(Gpu &gpu)
{
    gpu.pin = pin;
    gpu.upload = upload;
    gpu.download = download;
    gpu.send = send;
    gpu.receive = receive;
    gpu.await = await;
}

void close_transfers(Gpu &gpu)
{
    if (!gpu.is_pinned)
        return;
    cudaHostUnregister(gpu.window);
    pinned_bytes -= gpu.window_bytes;
}

} // namespace wp
