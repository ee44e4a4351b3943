/* Owns the back ends. A GPU is opened when it is first wanted: in the resident engine where there
 * is one, and else in this process. */
#pragma once

#include "backend.h"

typedef struct WpEngine WpEngine;

/* `module_folder` is where the CUDA module is installed. */
WpEngine *wp_engine_new(const char *module_folder);
void wp_engine_free(WpEngine *engine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpEngine, wp_engine_free)

/* `address` is a WpKeeper's, or NULL. */
void wp_engine_set_resident(WpEngine *engine, const char *address);

WpBackend *wp_engine_cpu(WpEngine *engine);

/* It may free the GPU that it gave before, so no buffer must be left on that. */
WpBackend *wp_engine_gpu(WpEngine *engine, int index, GError **error);

/* The first GPU, if that is to be had without waiting for CUDA to start. Else the resident engine
 * starts it for later, and `error` says so, or why that fails. With no such engine it stays unset.
 */
WpBackend *wp_engine_ready_gpu(WpEngine *engine, GError **error);

/* These take over `backend`, for callers that want particular threads, kernels or faults. A GPU
 * set to NULL is opened again when it is next wanted. */
void wp_engine_set_cpu(WpEngine *engine, WpBackend *backend);
void wp_engine_set_gpu(WpEngine *engine, int index, WpBackend *backend);

/* The version, the devices, and why no GPU is in use where none is. */
char *wp_engine_describe(WpEngine *engine);
