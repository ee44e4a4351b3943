/* An image with a place on the canvas, which an option has named. Copies of a recipe share it. */
#pragma once

#include "image.h"

typedef struct {
    WpImage *image;
    WpPoint offset;
    bool is_file;  /* it has no place of its own, so its corner is the source's */
    char *warning; /* of how it was read; or NULL */
} WpLayer;

/* Takes over `image`, and returns NULL for NULL. */
WpLayer *wp_layer_new(WpImage *image, WpPoint offset);

/* Both take NULL. */
WpLayer *wp_layer_ref(WpLayer *layer);
void wp_layer_unref(WpLayer *layer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpLayer, wp_layer_unref)

/* Takes over `image` in place of its own. For NULL it returns false. */
bool wp_layer_set_image(WpLayer *layer, WpImage *image);

static inline WpRect wp_layer_area(const WpLayer *layer)
{
    return (WpRect){layer->offset.x, layer->offset.y, layer->image->width, layer->image->height};
}

/* Fills `part`, which has its format and lies at `corner` on the canvas. Beyond it are zeros. */
void wp_layer_read(const WpLayer *layer, WpPoint corner, const WpImage *part);
