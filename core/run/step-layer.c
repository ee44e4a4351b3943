#include "step-layer.h"

WpBuffer wp_step_layer_get(WpBackend *backend, WpLayerCache *cache, const WpStep *step,
                           const WpInput *input)
{
    const WpValue *value = wp_step_image(step);
    if (!value)
        return (WpBuffer){0};
    const WpParam *param = &step->op->params[value - step->options.values];
    WpRect own = wp_layer_area(value->layer), area = wp_input_area(input);
    if (param->must_cover && !g_str_equal(value->text, WP_IMAGE_SELECTION) &&
        !wp_rect_holds(own, area) && wp_backend_ok(backend))
        wp_refuse(
            &backend->error,
            _("%s=%s: its %d×%d pixels at (%d, %d) do not cover the source's %d×%d at (%d, %d)"),
            param->name, value->text, own.width, own.height, own.x, own.y, area.width, area.height,
            area.x, area.y);
    return wp_layer_cache_get(cache, backend, value->layer, area);
}

char *wp_layer_option_warning(const WpValue *value, const WpImage *source)
{
    if (!value || !value->layer)
        return NULL;
    const WpImage *own = value->layer->image;
    if (!value->layer->is_file || (own->width == source->width && own->height == source->height))
        return g_strdup(value->layer->warning);
    return g_strdup_printf(_("%s is %d×%d and the source %d×%d; they are lined up at the top left"),
                           value->text, own->width, own->height, source->width, source->height);
}
