/* The CPU's inner loops. The files in kernels/ are compiled once for each instruction set. */
#pragma once

#include "backend.h"

/* Converts `count` pixels of a row to floats, as the view sees them. */
typedef void WpCpuLoadFunc(const WpView *view, int lanes, int x, int y, int count, float *out);

typedef struct {
    const char *name;
    WpCpuLoadFunc *load;
    void (*install)(WpBackend *backend); /* fills in the primitives */
} WpCpuKernels;

/* Those that this processor can run, best first; NULL after the last. */
const WpCpuKernels *wp_cpu_kernels(int rank);

static inline const WpCpuKernels *wp_cpu_best_kernels(void)
{
    return wp_cpu_kernels(0);
}
