#include "engine.h"

#include <glib/gi18n-lib.h>

#include "cpu/cpu.h"
#include "module.h"
#include "remote/client.h"

struct WpEngine {
    char *module_folder;
    char *resident; /* its address, or NULL */
    WpBackend *cpu;
    WpBackend *gpu;
    int gpu_index;
};

WpEngine *wp_engine_new(const char *module_folder)
{
    WpEngine *engine = g_new0(WpEngine, 1);
    engine->module_folder = g_strdup(module_folder);
    return engine;
}

void wp_engine_free(WpEngine *engine)
{
    if (!engine)
        return;
    wp_backend_free(engine->cpu);
    wp_backend_free(engine->gpu);
    g_free(engine->module_folder);
    g_free(engine->resident);
    g_free(engine);
}

void wp_engine_set_resident(WpEngine *engine, const char *address)
{
    g_free(engine->resident);
    engine->resident = g_strdup(address);
}

WpBackend *wp_engine_cpu(WpEngine *engine)
{
    if (!engine->cpu)
        engine->cpu = wp_cpu_new(wp_cpu_best_kernels(), (int)g_get_num_processors());
    return engine->cpu;
}

static WpBackend *open_gpu(const WpEngine *engine, int index, bool waits, GError **error)
{
    GError *refusal = NULL;
    bool is_starting = false;
    WpBackend *gpu = engine->resident
                         ? wp_client_open(engine->resident, index, waits, &is_starting, &refusal)
                         : NULL;
    if (is_starting)
        g_set_error_literal(error, WP_ERROR, WP_ERROR_STARTING,
                            _("CUDA is starting in the background, for later calls"));
    else if (refusal)
        g_propagate_error(error, refusal);
    if (gpu || refusal || !waits)
        return gpu;
    const WpCudaModule *module = wp_module_load(engine->module_folder, error);
    return module ? module->open(index, error) : NULL;
}

static WpBackend *find_gpu(WpEngine *engine, int index, bool waits, GError **error)
{
    if (engine->gpu && engine->gpu_index == index && !engine->gpu->is_lost)
        return engine->gpu;
    WpBackend *gpu = open_gpu(engine, index, waits, error);
    if (gpu)
        wp_engine_set_gpu(engine, index, gpu);
    return gpu;
}

WpBackend *wp_engine_gpu(WpEngine *engine, int index, GError **error)
{
    return find_gpu(engine, index, true, error);
}

WpBackend *wp_engine_ready_gpu(WpEngine *engine, GError **error)
{
    return find_gpu(engine, 0, false, error);
}

void wp_engine_set_cpu(WpEngine *engine, WpBackend *backend)
{
    wp_backend_free(engine->cpu);
    engine->cpu = backend;
}

void wp_engine_set_gpu(WpEngine *engine, int index, WpBackend *backend)
{
    wp_backend_free(engine->gpu);
    engine->gpu = backend;
    engine->gpu_index = index;
}

char *wp_engine_describe(WpEngine *engine)
{
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "Warpaint %s\n%s\n%s\n", WP_VERSION, wp_engine_cpu(engine)->name,
                           engine->resident ? _("Resident engine: on") : _("Resident engine: off"));

    g_autoptr(GError) error = NULL;
    const WpCudaModule *module = wp_module_load(engine->module_folder, &error);
    if (!module || !module->describe(text, &error) || !wp_engine_gpu(engine, 0, &error))
        g_string_append_printf(text, _("The GPU is not in use. %s\n"), error->message);
    return g_string_free(text, FALSE);
}
