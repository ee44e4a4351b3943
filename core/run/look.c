#include "look.h"

#include "core/backend/buffer.h"
#include "core/backend/primitives/render-viewport.h"

static int64_t to_fixed(double pixels)
{
    return llround(ldexp(pixels, WP_VIEWPORT_BITS));
}

WpImage *wp_look(WpBackend *backend, WpView *layers, int count, WpViewport viewport,
                 WpLookKind kind, GError **error)
{
    g_autoptr(WpImage) image =
        wp_image_new(viewport.width, viewport.height, WP_SCREEN_FORMAT, error);
    if (!image)
        return NULL;
    for (int i = 0; i < count; i++)
        layers[i].space = WP_LINEAR;
    WpViewportGrid where = {to_fixed(viewport.x), to_fixed(viewport.y), to_fixed(1 / viewport.zoom),
                            to_fixed(1 / viewport.zoom), kind == WP_LOOK_BACKDROP};
    if (kind == WP_LOOK_STRETCHED)
        where = (WpViewportGrid){0, 0, to_fixed((double)layers->width / viewport.width),
                                 to_fixed((double)layers->height / viewport.height), false};

    backend->memory_limit = 0;
    WpBuffer shown = wp_buffer_new(backend, wp_image_view(image));
    wp_render_viewport(backend, layers, count, where,
                       (WpView[]){wp_view_premultiplied(wp_view_in(shown.view, WP_LINEAR))});
    wp_backend_read(backend, &shown.view, image->pixels);
    wp_buffer_clear(&shown);
    return wp_backend_finish(backend, error) ? g_steal_pointer(&image) : NULL;
}
