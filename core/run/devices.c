#include "devices.h"

#include <glib/gi18n-lib.h>

#include "core/backend/cpu/cpu.h"
#include "core/backend/cuda-loader.h"
#include "core/backend/primitives/pointwise.h"
#include "core/backend/remote/client.h"
#include "core/backend/tiled/tiled.h"
#include "core/base/processors.h"
#include "core/image/image.h"

struct WpDevices {
    char *module_folder;
    char *address; /* of the resident engine, or NULL */
    WpBackend *cpu;
    WpBackend *gpu, *tiled;
    int gpu_index;
    void *window; /* of a GPU in this process */
    size_t window_bytes;
    GCancellable *cancellable;
};

WpDevices *wp_devices_new(const char *module_folder)
{
    WpDevices *devices = g_new0(WpDevices, 1);
    devices->module_folder = g_strdup(module_folder);
    devices->window_bytes = WP_WINDOW_BYTES;
    return devices;
}

void wp_devices_free(WpDevices *devices)
{
    if (!devices)
        return;
    wp_backend_free(devices->cpu);
    wp_devices_set_gpu(devices, 0, NULL);
    g_free(devices->module_folder);
    g_free(devices->address);
    g_free(devices);
}

void wp_devices_use_engine(WpDevices *devices, const char *address)
{
    g_free(devices->address);
    devices->address = g_strdup(address);
}

WpBackend *wp_devices_cpu(WpDevices *devices)
{
    if (!devices->cpu)
        wp_devices_set_cpu(devices, wp_cpu_new(wp_cpu_best_kernels(), wp_usable_processors()));
    return devices->cpu;
}

void wp_devices_set_window(WpDevices *devices, size_t bytes)
{
    devices->window_bytes = bytes;
}

void wp_devices_serve(WpDevices *devices, int threads, GCancellable *cancellable)
{
    devices->cancellable = cancellable;
    wp_cpu_limit_threads(wp_devices_cpu(devices), threads);
}

static WpBackend *open_gpu(const WpDevices *devices, int index, bool waits, GError **error)
{
    GError *refusal = NULL;
    bool is_starting = false;
    WpBackend *gpu = devices->address ? wp_client_open(devices->address, wp_hello(index, waits),
                                                       devices->cancellable, &is_starting, &refusal)
                                      : NULL;
    if (is_starting)
        g_set_error_literal(error, WP_ERROR, WP_ERROR_STARTING,
                            _("CUDA is starting in the background, for later calls"));
    else if (refusal)
        g_propagate_error(error, refusal);
    if (gpu || refusal || !waits)
        return gpu;
    const WpCudaModule *module = wp_cuda_load(devices->module_folder, error);
    return module ? module->open(index, error) : NULL;
}

static WpBackend *find_gpu(WpDevices *devices, int index, bool waits, GError **error)
{
    if (devices->gpu && devices->gpu_index == index && !devices->gpu->is_lost)
        return devices->gpu;
    WpBackend *gpu = open_gpu(devices, index, waits, error);
    if (gpu)
        wp_devices_set_gpu(devices, index, gpu);
    return gpu;
}

WpBackend *wp_devices_gpu(WpDevices *devices, int index, GError **error)
{
    return find_gpu(devices, index, true, error);
}

WpBackend *wp_devices_ready_gpu(WpDevices *devices, GError **error)
{
    return find_gpu(devices, 0, false, error);
}

WpBackend *wp_devices_tiled(WpDevices *devices)
{
    if (!devices->tiled)
        devices->tiled = wp_tiled_new(devices->gpu);
    wp_cpu_limit_threads(devices->tiled, wp_cpu_threads(devices->cpu));
    return devices->tiled;
}

bool wp_devices_trim(WpDevices *devices, GCancellable *cancellable)
{
    WpBackend *gpu = devices->gpu;
    if (!gpu || gpu->uses_host_memory)
        return true;
    WpMonitor outer = gpu->monitor;
    gpu->monitor = (WpMonitor){.cancellable = cancellable};
    gpu->trim(gpu);
    bool works = wp_backend_finish(gpu, NULL);
    gpu->monitor = outer;
    return works;
}

void wp_devices_set_cpu(WpDevices *devices, WpBackend *backend)
{
    wp_backend_free(devices->cpu);
    devices->cpu = backend;
    if (devices->gpu)
        devices->gpu->cpu = backend;
}

void wp_devices_set_gpu(WpDevices *devices, int index, WpBackend *backend)
{
    g_clear_pointer(&devices->tiled, wp_backend_free);
    wp_backend_free(devices->gpu);
    g_clear_pointer(&devices->window, free);
    devices->gpu = backend;
    devices->gpu_index = index;
    if (!backend)
        return;
    backend->cpu = wp_devices_cpu(devices);
    if (backend->window || backend->uses_host_memory)
        return;
    backend->window = devices->window = wp_pixels_alloc(devices->window_bytes, NULL);
    backend->window_bytes = backend->window ? devices->window_bytes : 0;
    if (backend->window && backend->pin)
        backend->pin(backend);
}

/* A GPU opens even where the build has no code that its driver can load. */
static bool try_kernel(WpDevices *devices, GError **error)
{
    WpBackend *gpu = wp_devices_gpu(devices, 0, error);
    if (!gpu)
        return false;
    WpBuffer pixel = wp_buffer_from_host(gpu, wp_view_of_floats(&(float){0}, 1, 1));
    wp_pointwise(gpu, (WpPointwise){.kind = WP_POINTWISE_COPY}, &pixel.view, 1, &pixel.view);
    wp_buffer_clear(&pixel);
    return wp_backend_finish(gpu, error);
}

char *wp_devices_describe(WpDevices *devices)
{
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "Warpaint %s\n%s\n%s\n", WP_VERSION, wp_devices_cpu(devices)->name,
                           devices->address ? _("Resident engine: on") : _("Resident engine: off"));

    g_autoptr(GError) error = NULL;
    const WpCudaModule *module = wp_cuda_load(devices->module_folder, &error);
    if (!module || !module->describe(text, &error) || !try_kernel(devices, &error))
        g_string_append_printf(text, _("The GPU is not in use. %s\n"), error->message);
    return g_string_free(text, FALSE);
}
