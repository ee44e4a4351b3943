#include "resident.h"

static void *run_loop(void *loop)
{
    g_main_loop_run(loop);
    return NULL;
}

Resident resident_start(const char *module_folder, int seconds_to_stay)
{
    g_autofree char *program = built_path("plugins/engine/warpaint-engine"),
                    *folder = built_path(module_folder);
    Resident resident = {g_main_loop_new(NULL, FALSE),
                         .supervisor = wp_supervisor_new(program, folder, seconds_to_stay, NULL)};
    resident.thread = g_thread_new("supervisor", run_loop, resident.loop);
    return resident;
}

static gboolean quit_loop(void *loop)
{
    g_main_loop_quit(loop);
    return G_SOURCE_REMOVE;
}

void resident_clear(Resident *resident)
{
    g_idle_add(quit_loop, resident->loop);
    g_thread_join(resident->thread);
    wp_supervisor_free(resident->supervisor);
    while (g_main_context_iteration(NULL, FALSE))
        continue;
    g_main_loop_unref(resident->loop);
}

const char *module_of(const Device *device)
{
    return g_str_equal(device->name, "mock") ? "tests/mock" : "cuda";
}

WpDevices *new_client(const Resident *resident)
{
    WpDevices *devices = wp_devices_new("/nonexistent");
    wp_devices_use_engine(devices, wp_supervisor_address(resident->supervisor));
    return devices;
}
