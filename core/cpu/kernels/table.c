#include "isa.h"

static void install(WpBackend *backend)
{
    backend->combine = wp_cpu_combine;
    backend->correlate = wp_cpu_correlate;
    backend->box = wp_cpu_box;
    backend->reduce = wp_cpu_reduce;
    backend->expand = wp_cpu_expand;
    backend->gradient = wp_cpu_gradient;
}

const WpCpuKernels wp_kernels = {G_STRINGIFY(WP_ISA), install};
