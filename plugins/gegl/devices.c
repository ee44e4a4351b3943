/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for dladdr() */
#define _GNU_SOURCE

#include "devices.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "core/backend/remote/supervisor.h"
#include "core/base/install-dir.h"

static char *folder;

/* GEGL finds the module through a link, and perhaps by a relative path. */
void wp_gegl_find_install_dir(void)
{
    Dl_info module = {0};
    dladdr(&folder, &module);
    g_autofree char *path = realpath(module.dli_fname, NULL);
    folder = g_path_get_dirname(path ? path : module.dli_fname);
    wp_bind_translations(folder);
}

static void *keep(void *context)
{
    g_main_context_push_thread_default(context);
    g_main_loop_run(g_main_loop_new(context, FALSE));
    return NULL;
}

/* On a thread of its own, since GIMP renders in its main loop and the gegl command has none. */
static void *start_supervisor(G_GNUC_UNUSED void *data)
{
    GMainContext *context = g_main_context_new();
    g_main_context_push_thread_default(context);
    WpSupervisor *supervisor = wp_supervisor_new_if_wanted(folder);
    g_main_context_pop_thread_default(context);
    g_autoptr(GThread) thread =
        supervisor ? g_thread_try_new("warpaint", keep, context, NULL) : NULL;
    return thread ? (void *)wp_supervisor_address(supervisor) : NULL;
}

WpDevices *wp_gegl_devices_new(void)
{
    static GOnce address = G_ONCE_INIT;
    WpDevices *devices = wp_devices_new(folder);
    wp_devices_use_engine(devices, g_once(&address, start_supervisor, NULL));
    return devices;
}
