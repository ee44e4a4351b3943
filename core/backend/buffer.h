/* Memory on a back end. */
#pragma once

#include "backend.h"
#include "core/maths/pixel/curve-table.h"

/* A view that owns its pixels, unless `owner` is NULL. */
typedef struct {
    WpView view;
    WpBackend *owner;
} WpBuffer;

static inline WpBuffer wp_buffer_new(WpBackend *backend, WpView shape)
{
    shape.pixels = backend->alloc(backend, wp_view_bytes(&shape));
    WpBuffer buffer = {shape, shape.pixels ? backend : NULL};
    return buffer;
}

static inline WpBuffer wp_buffer_new_floats(WpBackend *backend, int floats, int rows)
{
    return wp_buffer_new(backend, wp_view_of_floats(NULL, floats, rows));
}

static inline WpBuffer wp_buffer_borrow(WpView view)
{
    WpBuffer buffer = {view, NULL};
    return buffer;
}

static inline void wp_buffer_clear(WpBuffer *buffer)
{
    if (buffer->owner)
        buffer->owner->release(buffer->owner, buffer->view.pixels, wp_view_bytes(&buffer->view));
    buffer->owner = NULL;
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WpBuffer, wp_buffer_clear)

/* Moves a chain of passes on: `current` gives up its pixels and takes those of `next`. */
static inline void wp_buffer_replace(WpBuffer *current, WpBuffer next)
{
    wp_buffer_clear(current);
    *current = next;
}

/* Pixels of the host as the back end can read them, copied if need be. */
static inline WpBuffer wp_buffer_from_host(WpBackend *backend, WpView host)
{
    if (backend->uses_host_memory)
        return wp_buffer_borrow(host);
    WpBuffer buffer = wp_buffer_new(backend, host);
    backend->upload(backend, host.pixels, &buffer.view);
    return buffer;
}

/* For a WpPointwise. Where `curves` is NULL, so are the pixels. */
static inline WpBuffer wp_buffer_from_curves(WpBackend *backend, const WpCurves *curves)
{
    WpView host = wp_view_of_floats((void *)curves, sizeof *curves / sizeof(float), 1);
    return curves ? wp_buffer_from_host(backend, host) : wp_buffer_borrow(host);
}
