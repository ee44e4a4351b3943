#include "engine.h"

#include <glib/gi18n-lib.h>
#include <gmodule.h>

#include "cpu/cpu.h"

struct WpEngine {
    char *module_path;
    WpBackend *cpu;
    WpBackend *gpu;
    int gpu_index;
};

WpEngine *wp_engine_new(const char *module_folder)
{
    WpEngine *engine = g_new0(WpEngine, 1);
    engine->module_path = g_build_filename(module_folder, "libwarpaint-cuda.so", NULL);
    return engine;
}

void wp_engine_free(WpEngine *engine)
{
    if (!engine)
        return;
    wp_backend_free(engine->cpu);
    wp_backend_free(engine->gpu);
    g_free(engine->module_path);
    g_free(engine);
}

static const WpCudaModule *load_module(const WpEngine *engine, GError **error)
{
    if (!g_file_test(engine->module_path, G_FILE_TEST_EXISTS)) {
        g_set_error(error, WP_ERROR, WP_ERROR_DEVICE,
                    _("Warpaint was built without CUDA: there is no %s"), engine->module_path);
        return NULL;
    }

    /* It is never closed, since the CUDA runtime leaves exit handlers behind. */
    GModule *library = g_module_open(engine->module_path, G_MODULE_BIND_LOCAL);
    void *symbol = NULL;
    if (!library || !g_module_symbol(library, "wp_cuda_module", &symbol)) {
        g_set_error(error, WP_ERROR, WP_ERROR_DEVICE, _("The CUDA module does not load: %s"),
                    g_module_error());
        return NULL;
    }

    const WpCudaModule *module = symbol;
    if (!g_str_equal(module->version, WP_VERSION)) {
        g_set_error(error, WP_ERROR, WP_ERROR_DEVICE,
                    _("The CUDA module belongs to Warpaint %s, not %s: install Warpaint again"),
                    module->version, WP_VERSION);
        return NULL;
    }
    return module;
}

WpBackend *wp_engine_cpu(WpEngine *engine)
{
    if (!engine->cpu)
        engine->cpu = wp_cpu_new(wp_cpu_best_kernels(), (int)g_get_num_processors());
    return engine->cpu;
}

WpBackend *wp_engine_gpu(WpEngine *engine, int index, GError **error)
{
    if (!engine->gpu || engine->gpu_index != index) {
        const WpCudaModule *module = load_module(engine, error);
        WpBackend *gpu = module ? module->open(index, error) : NULL;
        if (!gpu)
            return NULL;
        wp_engine_set_gpu(engine, index, gpu);
    }
    return engine->gpu;
}

bool wp_engine_gpu_is_open(const WpEngine *engine)
{
    return engine->gpu != NULL;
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
    g_string_append_printf(text, "Warpaint %s\n%s\n", WP_VERSION, wp_engine_cpu(engine)->name);

    g_autoptr(GError) error = NULL;
    const WpCudaModule *module = load_module(engine, &error);
    if (!module || !module->describe(text, &error) || !wp_engine_gpu(engine, 0, &error))
        g_string_append_printf(text, _("The GPU is not in use. %s\n"), error->message);
    return g_string_free(text, FALSE);
}
