#include "layer.h"

WpLayer *wp_layer_new(WpImage *image, WpPoint offset)
{
    WpLayer layer = {.image = image, .offset = offset};
    return image ? g_atomic_rc_box_dup(sizeof layer, &layer) : NULL;
}

WpLayer *wp_layer_ref(WpLayer *layer)
{
    return layer ? g_atomic_rc_box_acquire(layer) : NULL;
}

static void clear_layer(void *data)
{
    WpLayer *layer = data;
    wp_image_free(layer->image);
    g_free(layer->warning);
}

void wp_layer_unref(WpLayer *layer)
{
    if (layer)
        g_atomic_rc_box_release_full(layer, clear_layer);
}

bool wp_layer_set_image(WpLayer *layer, WpImage *image)
{
    if (!image)
        return false;
    wp_image_free(layer->image);
    layer->image = image;
    return true;
}

void wp_layer_read(const WpLayer *layer, WpPoint corner, const WpImage *part)
{
    WpRect wanted = {corner.x, corner.y, part->width, part->height};
    WpRect shared = wp_rect_intersect(wanted, wp_layer_area(layer));
    if (!wp_rect_holds(shared, wanted))
        memset(part->pixels, 0, wp_image_bytes(part));
    for (int y = shared.y; y < shared.y + shared.height; y++)
        memcpy(wp_image_at(part, shared.x - corner.x, y - corner.y),
               wp_image_at(layer->image, shared.x - layer->offset.x, y - layer->offset.y),
               shared.width * wp_format_bytes(part->format));
}
