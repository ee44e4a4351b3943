#include "isa.h"

static void install(WpBackend *backend)
{
    backend->combine = wp_cpu_combine;
    backend->correlate = wp_cpu_correlate;
    backend->box = wp_cpu_box;
    backend->reduce = wp_cpu_reduce;
    backend->expand = wp_cpu_expand;
    backend->gradient = wp_cpu_gradient;
    backend->dense = wp_cpu_dense;
    backend->fft = wp_cpu_fft;
    backend->measure_sky = wp_cpu_measure_sky;
    backend->clean = wp_cpu_clean;
    backend->peaks = wp_cpu_peaks;
    backend->match = wp_cpu_match;
    backend->cover = wp_cpu_cover;
    backend->label = wp_cpu_label;
    backend->op = wp_cpu_sweep;
    backend->light = wp_cpu_light;
    backend->thin = wp_cpu_thin;
    backend->search = wp_cpu_census;
    backend->find_lines = wp_cpu_find_lines;
    backend->glance = wp_cpu_glance;
    backend->mark = wp_cpu_mark;
    backend->survey = wp_cpu_survey;
    backend->seconds = wp_cpu_seconds;
    backend->fft_traits = &wp_cpu_fft_traits;
}

const WpCpuKernels wp_kernels = {G_STRINGIFY(WP_ISA), install};
