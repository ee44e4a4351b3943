// The module's entry points: finding a GPU and opening it as a back end.
#include <glib/gi18n-lib.h>

#include "card.h"
#include "cufft.cuh"

namespace wp
{

bool Gpu::check(cudaError_t status, const char *doing)
{
    if (status == cudaSuccess)
        return !error;
    cudaGetLastError(); // or the next launch would take the blame
    if (!error)
        g_set_error(&error, WP_ERROR,
                    status == cudaErrorMemoryAllocation ? WP_ERROR_MEMORY : WP_ERROR_DEVICE,
                    _("CUDA failed while %s on %s: %s"), _(doing), name,
                    cudaGetErrorString(status));
    return false;
}

bool Gpu::ready()
{
    return wp_backend_ok(this) && check(cudaSetDevice(index), "starting");
}

void Gpu::pace(size_t work_effort, double fraction)
{
    if ((effort += work_effort) >= BATCH_EFFORT / 2) {
        effort = 0;
        std::swap(batches[0], batches[1]);
        if (check(cudaEventSynchronize(batches[0]), "computing"))
            check(cudaEventRecord(batches[0], stream), "computing");
    }
    wp_backend_advance(this, fraction);
}

namespace
{

constexpr int OLDEST_CAPABILITY = 75;

int count_gpus(GError **error)
{
    int driver = 0, count = 0;
    cudaDriverGetVersion(&driver);
    cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaSuccess)
        return count;

    if (driver == 0)
        g_set_error_literal(error, WP_ERROR, WP_ERROR_DEVICE,
                            _("CUDA is not available: this computer has no NVIDIA driver"));
    else if (status == cudaErrorInsufficientDriver)
        g_set_error(error, WP_ERROR, WP_ERROR_DEVICE,
                    _("CUDA cannot run: the NVIDIA driver supports CUDA %d, and this build needs "
                      "CUDA %d"),
                    driver / 1000, CUDART_VERSION / 1000);
    else
        g_set_error(error, WP_ERROR, WP_ERROR_DEVICE, _("CUDA cannot run: %s"),
                    cudaGetErrorString(status));
    return -1;
}

#define LIST_KERNEL(name) name,

void run(WpBackend *self, const WpTask *task)
{
    static constexpr void (*kernels[])(Gpu &, const WpTask *) = {WP_EACH_PRIMITIVE(LIST_KERNEL)};
    kernels[task->primitive](gpu_of(self), task);
}

void wait(WpBackend *self)
{
    Gpu &gpu = gpu_of(self);
    for (cudaStream_t stream : {gpu.way_up, gpu.stream, gpu.way_down})
        if (stream)
            gpu.check(cudaStreamSynchronize(stream), "computing");
}

template <class Visit>
void each_event(Gpu &gpu, Visit visit)
{
    for (cudaEvent_t *event : {&gpu.computed, &gpu.batches[0], &gpu.batches[1]})
        visit(*event);
    std::for_each_n(gpu.slots, WP_SLOTS, visit);
}

void destroy(WpBackend *self)
{
    Gpu &gpu = gpu_of(self);
    wait(self);
    close_cufft(gpu);
    close_transfers(gpu);
    for (cudaStream_t stream : {gpu.way_up, gpu.stream, gpu.way_down})
        if (stream)
            cudaStreamDestroy(stream);
    each_event(gpu, [](cudaEvent_t event) {
        if (event)
            cudaEventDestroy(event);
    });
    if (gpu.pool)
        cudaMemPoolDestroy(gpu.pool);
    g_clear_error(&gpu.error);
    g_free(&gpu);
}

void start(Gpu &gpu)
{
    cudaDeviceProp properties;
    if (!gpu.check(cudaGetDeviceProperties(&properties, gpu.index), "starting"))
        return;
    g_strlcpy(gpu.name, properties.name, sizeof gpu.name);
    gpu.multiprocessors = properties.multiProcessorCount;
    gpu.capability = 10 * properties.major + properties.minor;
    gpu.has_tensor_cores = wp_card_has_tensor_cores(gpu.name, gpu.capability);

    if (gpu.capability < OLDEST_CAPABILITY)
        g_set_error(&gpu.error, WP_ERROR, WP_ERROR_DEVICE,
                    _("CUDA cannot run: %s is too old. It needs a GeForce 16 or 20 series card, or "
                      "a later one"),
                    gpu.name);
    install_costs(gpu);
    if (!gpu.ready())
        return;
    for (cudaStream_t *stream : {&gpu.way_up, &gpu.stream, &gpu.way_down})
        gpu.check(cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking), "starting");
    each_event(gpu, [&](cudaEvent_t &event) {
        gpu.check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "starting");
    });
    install_memory(gpu);
    install_transfers(gpu);
}

WpBackend *open(int index, GError **error)
{
    int count = count_gpus(error);
    if (count < 0)
        return nullptr;
    if (index >= count) {
        g_set_error(error, WP_ERROR, WP_ERROR_DEVICE,
                    _("There is no GPU cuda:%d; the last one is cuda:%d"), index, count - 1);
        return nullptr;
    }

    Gpu *gpu = g_new0(Gpu, 1);
    gpu->kind = "cuda";
    gpu->index = index;
    gpu->destroy = destroy;
    gpu->wait = wait;
    gpu->run = run;
    gpu->start_fft = start_fft;
    g_snprintf(gpu->name, sizeof gpu->name, "cuda:%d", index);

    start(*gpu);
    if (!gpu->error)
        return gpu;
    g_propagate_error(error, g_steal_pointer(&gpu->error));
    destroy(gpu);
    return nullptr;
}

void append_version(GString *text, const char *what, int version)
{
    g_string_append_printf(text, "%s: CUDA %d.%d\n", what, version / 1000, version % 1000 / 10);
}

bool describe(GString *text, GError **error)
{
    append_version(text, _("Built with"), CUDART_VERSION);
    int driver = 0;
    if (cudaDriverGetVersion(&driver) == cudaSuccess && driver)
        append_version(text, _("Driver"), driver);
    describe_cufft(text);

    int count = count_gpus(error);
    for (int i = 0; i < count; i++) {
        cudaDeviceProp card;
        if (cudaGetDeviceProperties(&card, i) == cudaSuccess)
            g_string_append_printf(text, _("cuda:%d: %s, %zu MiB, compute capability %d.%d\n"), i,
                                   card.name, card.totalGlobalMem >> 20, card.major, card.minor);
    }
    return count >= 0;
}

} // namespace
} // namespace wp

extern "C" __attribute__((visibility("default")))
const WpCudaModule wp_cuda_module = {WP_VERSION, wp::open, wp::describe};
