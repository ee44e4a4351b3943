#include "devices.h"

#include <glib/gi18n-lib.h>

#include "core/backend/cpu/cpu.h"
#include "core/backend/cuda-loader.h"
#include "core/backend/remote/client.h"
#include "core/backend/tiled/tiled.h"

struct WpDevices {
    char *module_folder;
    char *address; /* of the resident engine, or NULL */
    WpBackend *cpu;
    WpBackend *gpu, *tiled;
    int gpu_index;
};

WpDevices *wp_devices_new(const char *module_folder)
{
    WpDevices *devices = g_new0(WpDevices, 1);
    devices->module_folder = g_strdup(module_folder);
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
        devices->cpu = wp_cpu_new(wp_cpu_best_kernels(), (int)g_get_num_processors());
    return devices->cpu;
}

static WpBackend *open_gpu(const WpDevices *devices, int index, bool waits, GError **error)
{
    GError *refusal = NULL;
    bool is_starting = false;
    WpBackend *gpu = devices->address
                         ? wp_client_open(devices->address, index, waits, &is_starting, &refusal)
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
    return devices->tiled;
}

void wp_devices_set_cpu(WpDevices *devices, WpBackend *backend)
{
    wp_backend_free(devices->cpu);
    devices->cpu = backend;
}

void wp_devices_set_gpu(WpDevices *devices, int index, WpBackend *backend)
{
    g_clear_pointer(&devices->tiled, wp_backend_free);
    wp_backend_free(devices->gpu);
    devices->gpu = backend;
    devices->gpu_index = index;
}

char *wp_devices_describe(WpDevices *devices)
{
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "Warpaint %s\n%s\n%s\n", WP_VERSION, wp_devices_cpu(devices)->name,
                           devices->address ? _("Resident engine: on") : _("Resident engine: off"));

    g_autoptr(GError) error = NULL;
    const WpCudaModule *module = wp_cuda_load(devices->module_folder, &error);
    if (!module || !module->describe(text, &error) || !wp_devices_gpu(devices, 0, &error))
        g_string_append_printf(text, _("The GPU is not in use. %s\n"), error->message);
    return g_string_free(text, FALSE);
}
