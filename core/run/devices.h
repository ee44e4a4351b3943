/* Owns the back ends. A GPU is opened when it is first wanted: in the resident engine where there
 * is one, and else in this process. */
#pragma once

#include "core/backend/backend.h"

typedef struct WpDevices WpDevices;

/* `module_folder` is where the CUDA module is installed. */
WpDevices *wp_devices_new(const char *module_folder);
void wp_devices_free(WpDevices *devices);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpDevices, wp_devices_free)

/* `address` is a WpSupervisor's, or NULL. */
void wp_devices_use_engine(WpDevices *devices, const char *address);

/* The host memory that a GPU pins if it is opened in this process from now on. */
void wp_devices_set_window(WpDevices *devices, size_t bytes);

/* Until the next call: the most threads, or 0 for all, and what stops a wait for the engine. */
void wp_devices_serve(WpDevices *devices, int threads, GCancellable *cancellable);

WpBackend *wp_devices_cpu(WpDevices *devices);

/* It may free the GPU that it gave before, so no buffer must be left on that. */
WpBackend *wp_devices_gpu(WpDevices *devices, int index, GError **error);

/* The first GPU, if that is to be had without waiting for CUDA to start. Else the resident engine
 * starts it for later, and `error` says so, or why that fails. With no such engine it stays unset.
 */
WpBackend *wp_devices_ready_gpu(WpDevices *devices, GError **error);

/* The GPU that was given last, for images that exceed its memory. */
WpBackend *wp_devices_tiled(WpDevices *devices);

/* Gives back the GPU memory that is not in use. Returns false after a fault. */
bool wp_devices_trim(WpDevices *devices, GCancellable *cancellable);

/* These take over `backend`, for callers that want particular threads, kernels or faults. A GPU
 * set to NULL is opened again when it is next wanted. */
void wp_devices_set_cpu(WpDevices *devices, WpBackend *backend);
void wp_devices_set_gpu(WpDevices *devices, int index, WpBackend *backend);

/* The version, the devices, and why no GPU is in use where none is. */
char *wp_devices_describe(WpDevices *devices);
