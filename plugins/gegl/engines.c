/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for dladdr() */
#define _GNU_SOURCE

#include "engines.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "home.h"
#include "remote/keeper.h"

static char *folder;

/* GEGL finds the module through a link, and perhaps by a relative path. */
void wp_gegl_find_home(void)
{
    Dl_info module = {0};
    dladdr(&folder, &module);
    g_autofree char *path = realpath(module.dli_fname, NULL);
    folder = g_path_get_dirname(path ? path : module.dli_fname);
    wp_home_bind_translations(folder);
}

static void *keep(void *context)
{
    g_main_context_push_thread_default(context);
    g_main_loop_run(g_main_loop_new(context, FALSE));
    return NULL;
}

/* On a thread of its own, since GIMP renders in its main loop and the gegl command has none. */
static void *start_keeper(G_GNUC_UNUSED void *data)
{
    GMainContext *context = g_main_context_new();
    g_main_context_push_thread_default(context);
    WpKeeper *keeper = wp_keeper_new_if_wanted(folder);
    g_main_context_pop_thread_default(context);
    g_autoptr(GThread) thread = keeper ? g_thread_try_new("warpaint", keep, context, NULL) : NULL;
    return thread ? (void *)wp_keeper_address(keeper) : NULL;
}

WpEngine *wp_gegl_engine_new(void)
{
    static GOnce address = G_ONCE_INIT;
    WpEngine *engine = wp_engine_new(folder);
    wp_engine_set_resident(engine, g_once(&address, start_keeper, NULL));
    return engine;
}
