#include "installed.h"

#include <gmodule.h>

#include "core/base/install-dir.h"
#include "version.h"

char *wp_installed_path(const char *name)
{
    g_autofree char *folder = wp_install_dir();
    return g_build_filename(folder, name, NULL);
}

char *wp_installed_icon(const char *name)
{
    g_autofree char *file = g_strdup_printf("icons/%s.svg", name);
    return wp_installed_path(file);
}

void *wp_installed_function(const char *module, const char *name)
{
    g_autofree char *file = g_strdup_printf("libwarpaint-%s.so", module);
    g_autofree char *path = wp_installed_path(file);
    GModule *library = g_module_open(path, G_MODULE_BIND_LAZY);
    void *function = NULL;
    if (library && g_module_symbol(library, name, &function))
        return function;
    gimp_message(g_module_error());
    gimp_quit();
}
