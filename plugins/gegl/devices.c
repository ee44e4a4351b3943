/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for dladdr() */
#define _GNU_SOURCE

#include "devices.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "core/backend/remote/supervisor.h"
#include "core/base/install-dir.h"

enum { KEPT_MILLISECONDS = 2000 };

static char *folder;
static GMainContext *context;

static _Atomic(WpDevices *) kept;

/* GEGL finds the module through a link, and perhaps by a relative path. */
void wp_gegl_find_install_dir(void)
{
    Dl_info module = {0};
    dladdr(&folder, &module);
    g_autofree char *path = realpath(module.dli_fname, NULL);
    folder = g_path_get_dirname(path ? path : module.dli_fname);
    wp_bind_translations(folder);
}

static void *turn_loop(G_GNUC_UNUSED void *data)
{
    g_main_context_push_thread_default(context);
    g_main_loop_run(g_main_loop_new(context, FALSE));
    return NULL;
}

/* On a thread of its own, since GIMP renders in its main loop and the gegl command has none. */
static void *start_supervisor(G_GNUC_UNUSED void *data)
{
    context = g_main_context_new();
    g_main_context_push_thread_default(context);
    WpSupervisor *supervisor = wp_supervisor_new_if_wanted(folder);
    g_main_context_pop_thread_default(context);
    g_autoptr(GThread) thread = g_thread_try_new("warpaint", turn_loop, NULL, NULL);
    return thread && supervisor ? (void *)wp_supervisor_address(supervisor) : NULL;
}

WpDevices *wp_gegl_devices_take(void)
{
    static GOnce address = G_ONCE_INIT;
    WpDevices *devices = atomic_exchange(&kept, NULL);
    if (devices)
        return devices;
    devices = wp_devices_new(folder);
    wp_devices_use_engine(devices, g_once(&address, start_supervisor, NULL));
    return devices;
}

static gboolean close_kept(G_GNUC_UNUSED void *data)
{
    wp_devices_free(atomic_exchange(&kept, NULL));
    return G_SOURCE_REMOVE;
}

void wp_gegl_devices_put_back(WpDevices *devices)
{
    static _Atomic(GSource *) last_timer;
    wp_devices_free(atomic_exchange(&kept, devices));
    GSource *timer = g_timeout_source_new(KEPT_MILLISECONDS);
    g_source_set_callback(timer, close_kept, NULL, NULL);
    g_source_attach(timer, context);
    g_autoptr(GSource) earlier = atomic_exchange(&last_timer, timer);
    if (earlier)
        g_source_destroy(earlier);
}
