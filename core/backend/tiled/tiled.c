#include "tiled.h"

#include "core/backend/cpu/cpu.h"
#include "cut.h"

static size_t spare_memory(WpBackend *self)
{
    return (size_t)((double)wp_tiled_spare_memory(self) * WP_FFT_SHARE);
}

static double seconds(WpBackend *self, WpWorkload work)
{
    return self->helper->seconds(self->helper, work);
}

static bool start_fft(WpBackend *self, GError **error)
{
    return self->helper->start_fft(self->helper, error);
}

WpBackend *wp_tiled_new(WpBackend *gpu)
{
    WpBackend *parts = wp_cpu_new(wp_cpu_best_kernels(), (int)g_get_num_processors());
    parts->kind = gpu->kind;
    g_strlcpy(parts->name, gpu->name, sizeof parts->name);
    parts->is_resident = gpu->is_resident;
    parts->helper = gpu;
    parts->spare_memory = spare_memory;
    parts->seconds = seconds;
    parts->start_fft = start_fft;
    parts->fft_traits = gpu->fft_traits;
    wp_tiled_install_filters(parts);
    wp_tiled_install_resampling(parts);
    wp_tiled_install_pixels(parts);
    return parts;
}
