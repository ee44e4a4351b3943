#include "kernels.h"

extern const WpCpuKernels wp_kernels_baseline, wp_kernels_avx2, wp_kernels_avx512;

const WpCpuKernels *wp_cpu_kernels(int rank)
{
    const WpCpuKernels *usable[3];
    int count = 0;
#ifdef __x86_64__
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        usable[count++] = &wp_kernels_avx512;
    if (avx2)
        usable[count++] = &wp_kernels_avx2;
#endif
    usable[count++] = &wp_kernels_baseline;
    return rank < count ? usable[rank] : NULL;
}
