/* Loading the CUDA module. */
#pragma once

#include "backend.h"

const WpCudaModule *wp_module_load(const char *folder, GError **error);
