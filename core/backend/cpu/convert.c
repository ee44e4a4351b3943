#include "convert.h"

#include "core/backend/primitives/pointwise.h"
#include "cpu.h"

WpImage *wp_image_convert(const WpImage *image, WpFormat format, const WpProfile *profile,
                          GError **error)
{
    g_autoptr(WpImage) converted = wp_image_new(image->width, image->height, format, error);
    if (!converted)
        return NULL;
    g_autoptr(WpBackend) cpu = wp_cpu_new(wp_cpu_best_kernels(), 1);
    WpView from = wp_image_view(image), to = wp_view_in(wp_image_view(converted), from.space);
    wp_pointwise(cpu,
                 (WpPointwise){.kind = WP_POINTWISE_COPY, .curves = wp_profile_curves(profile)},
                 &from, 1, &to);
    return wp_backend_finish(cpu, error) ? g_steal_pointer(&converted) : NULL;
}

WpPixel wp_image_pixel(const WpImage *image, WpPoint at, WpSpace space)
{
    WpPixel pixel = {0};
    g_autoptr(WpBackend) cpu = wp_cpu_new(wp_cpu_best_kernels(), 1);
    wp_pointwise(cpu, (WpPointwise){.kind = WP_POINTWISE_COPY},
                 &(WpView){wp_image_at(image, at.x, at.y), 1, 1, image->format, space, false}, 1,
                 &(WpView){&pixel, 1, 1, {WP_FLOAT, space, 3, true}, space, false});
    return pixel;
}
