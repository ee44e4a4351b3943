/* How pixels are stored, and how a back end sees them. */
#pragma once

#include "core/base/rect.h"
#include "curve.h"

typedef enum { WP_U8, WP_U16, WP_U32, WP_HALF, WP_FLOAT, WP_DOUBLE } WpComponent;

/* Channels are interleaved, with straight alpha last. */
typedef struct {
    WpComponent component;
    WpSpace space;
    int colors; /* 1 or 3 */
    bool has_alpha;
} WpFormat;

/* Rows without padding in a back end's memory. A primitive converts from `format` to floats in
 * `space` as it reads, and back as it writes, so conversion costs no pass of its own. */
typedef struct {
    void *pixels;
    int width, height;
    WpFormat format;
    WpSpace space;
    bool premultiplied; /* never without alpha */
} WpView;

WP_INLINE int wp_format_channels(WpFormat format)
{
    return format.colors + format.has_alpha;
}

WP_INLINE bool wp_format_equals(WpFormat a, WpFormat b)
{
    return a.component == b.component && a.space == b.space && a.colors == b.colors &&
           a.has_alpha == b.has_alpha;
}

WP_INLINE size_t wp_format_bytes(WpFormat format)
{
    WpComponent type = format.component;
    size_t each = type == WP_U8 ? 1 : type == WP_DOUBLE ? 8 : 4;
    return (type == WP_U16 || type == WP_HALF ? 2 : each) * (size_t)wp_format_channels(format);
}

static inline double wp_half_a_level(WpComponent precision)
{
    return precision == WP_U8 ? 0.5 / UINT8_MAX : precision == WP_U16 ? 0.5 / UINT16_MAX : 0;
}

/* The floats that a pixel takes while it is computed: plain grey has one, all else four. */
WP_INLINE int wp_format_lanes(WpFormat format)
{
    return wp_format_channels(format) == 1 ? 1 : 4;
}

WP_INLINE size_t wp_view_bytes(const WpView *view)
{
    return (size_t)view->width * (size_t)view->height * wp_format_bytes(view->format);
}

WP_INLINE uint8_t *wp_view_at(const WpView *view, int x, int y)
{
    size_t index = (size_t)y * (size_t)view->width + (size_t)x;
    return (uint8_t *)view->pixels + index * wp_format_bytes(view->format);
}

WP_INLINE WpView wp_view_in(WpView view, WpSpace space)
{
    view.space = space;
    return view;
}

WP_INLINE WpView wp_view_premultiplied(WpView view)
{
    view.premultiplied = view.format.has_alpha;
    return view;
}

/* The shape of a view that holds the same channels as unclamped floats. */
WP_INLINE WpView wp_view_floats(WpView like)
{
    like.pixels = NULL;
    like.format.component = WP_FLOAT;
    like.format.space = like.space;
    return like;
}

/* The shape of a view that holds one float a pixel. */
WP_INLINE WpView wp_view_gray(WpView like)
{
    WpView view = wp_view_floats(like);
    view.format.colors = 1;
    view.format.has_alpha = view.premultiplied = false;
    return view;
}

/* For memory that is no image: `rows` times `floats` values of 32 bits. */
WP_INLINE WpView wp_view_of_floats(void *memory, int floats, int rows)
{
    WpView view = {memory, floats, rows, {WP_FLOAT, WP_LINEAR, 1, false}, WP_LINEAR, false};
    return view;
}

WP_INLINE WpView wp_view_of_bytes(const void *memory, size_t bytes, int rows)
{
    WpView view = {(void *)memory, (int)bytes, rows, {WP_U8, WP_LINEAR, 1, false},
                   WP_LINEAR,      false};
    return view;
}

WP_INLINE WpView wp_view_rows(WpView view, int first, int count)
{
    if (view.pixels)
        view.pixels = wp_view_at(&view, 0, first);
    view.height = count;
    return view;
}

/* A stack is a view that holds `frames` images of one size, each below the one before. */
WP_INLINE WpView wp_view_frame(WpView stack, int frames, int index)
{
    return wp_view_rows(stack, index * (stack.height / frames), stack.height / frames);
}

/* The shape of a view that holds lanes just as they are computed, for use between passes. */
WP_INLINE WpView wp_view_lanes(WpView like)
{
    WpView view = wp_view_floats(like);
    view.format.has_alpha = wp_format_lanes(like.format) == 4;
    view.format.colors = view.format.has_alpha ? 3 : 1;
    view.premultiplied = false;
    return view;
}
