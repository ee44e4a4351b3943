/* Owns the back ends, and loads the CUDA module when a GPU is first wanted. */
#pragma once

#include "backend.h"

typedef struct WpEngine WpEngine;

/* `module_folder` is where the CUDA module is installed. */
WpEngine *wp_engine_new(const char *module_folder);
void wp_engine_free(WpEngine *engine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpEngine, wp_engine_free)

WpBackend *wp_engine_cpu(WpEngine *engine);
WpBackend *wp_engine_gpu(WpEngine *engine, int index, GError **error);
bool wp_engine_gpu_is_open(const WpEngine *engine);

/* These take over `backend`, for callers that want particular threads, kernels or faults. A GPU
 * set to NULL is opened again when it is next wanted. */
void wp_engine_set_cpu(WpEngine *engine, WpBackend *backend);
void wp_engine_set_gpu(WpEngine *engine, int index, WpBackend *backend);

/* The version, the devices, and why no GPU is in use where none is. */
char *wp_engine_describe(WpEngine *engine);
