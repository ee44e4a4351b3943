/* The CPU's inner loops. The files in kernels/ are compiled once for each instruction set. */
#pragma once

#include "core/backend/buffer.h"

typedef struct {
    const char *name;
    void (*install)(WpBackend *backend); /* fills in the primitives */
} WpCpuKernels;

/* Those that this processor can run, best first; NULL after the last. */
const WpCpuKernels *wp_cpu_kernels(int rank);

static inline const WpCpuKernels *wp_cpu_best_kernels(void)
{
    return wp_cpu_kernels(0);
}
