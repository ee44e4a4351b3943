/* The CPU's inner loops. The files in kernels/ are compiled once for each instruction set. */
#pragma once

#include "core/backend/buffer.h"

typedef struct {
    const char *name;
    void (*run[WP_PRIMITIVE_COUNT])(WpBackend *self, const WpTask *task);
    double (*seconds)(WpBackend *self, WpWorkload work);
    const WpFftTraits *fft_traits;
} WpCpuKernels;

/* Those that this processor can run, best first; NULL after the last. */
const WpCpuKernels *wp_cpu_kernels(int rank);

static inline const WpCpuKernels *wp_cpu_best_kernels(void)
{
    return wp_cpu_kernels(0);
}
