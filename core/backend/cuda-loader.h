/* Loading the CUDA module. */
#pragma once

#include "backend.h"

const WpCudaModule *wp_cuda_load(const char *folder, GError **error);
