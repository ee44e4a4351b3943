/* A resident engine's supervisor, with a thread for its main loop. */
#pragma once

#include "core/backend/remote/supervisor.h"
#include "devices.h"

typedef struct {
    GMainLoop *loop;
    GThread *thread;
    WpSupervisor *supervisor;
} Resident;

/* The folder is one of this build. */
Resident resident_start(const char *module_folder, int seconds_to_stay);
void resident_clear(Resident *resident);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Resident, resident_clear)

/* The folder of the real module or of the mock's. */
const char *module_of(const Device *device);

/* It has no module of its own to fall back on. */
WpDevices *new_client(const Resident *resident);
