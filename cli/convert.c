#include "convert.h"

#include "cpu/cpu.h"

WpImage *wp_image_convert(const WpImage *image, WpFormat format, GError **error)
{
    g_autoptr(WpImage) converted = wp_image_new(image->width, image->height, format, error);
    if (!converted)
        return NULL;
    g_autoptr(WpBackend) cpu = wp_cpu_new(wp_cpu_best_kernels(), 1);
    WpView from = wp_image_view(image), to = wp_view_in(wp_image_view(converted), from.space);
    cpu->combine(cpu, (WpCombine){.kind = WP_COMBINE_COPY}, &from, 1, &to);
    return wp_backend_finish(cpu, error) ? g_steal_pointer(&converted) : NULL;
}

void wp_image_scale(const WpImage *image, double factor)
{
    size_t channels = wp_format_channels(image->format);
    size_t count = factor == 1 ? 0 : channels * image->width * image->height;
    for (size_t at = 0; at < count; at += channels)
        for (int color = 0; color < image->format.colors; color++)
            wp_image_set(image, at + color, wp_image_get(image, at + color) * factor);
}
