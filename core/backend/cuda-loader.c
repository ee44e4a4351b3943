#include "cuda-loader.h"

#include <glib/gi18n-lib.h>
#include <gmodule.h>

const WpCudaModule *wp_cuda_load(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "libwarpaint-cuda.so", NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_set_error(error, WP_ERROR, WP_ERROR_DEVICE,
                    _("Warpaint was built without CUDA: there is no %s"), path);
        return NULL;
    }

    /* It is never closed, since the CUDA runtime leaves exit handlers behind. */
    GModule *library = g_module_open(path, G_MODULE_BIND_LOCAL);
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
