#include "isa.h"

#define LIST_KERNEL(name) WP_KERNEL(name),

const WpCpuKernels wp_kernels = {G_STRINGIFY(WP_ISA), {WP_EACH_PRIMITIVE(LIST_KERNEL)},
                                             wp_cpu_seconds, &wp_cpu_fft_traits};
