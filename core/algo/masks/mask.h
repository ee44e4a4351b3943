/* Masks and planes in a back end's memory, and the mask ops that several operations share. */
#pragma once

#include "core/backend/buffer.h"
#include "core/backend/primitives/mask-op.h"

/* Runs are numbered in 31 bits, and a mask has one for every two pixels. */
#define WP_MAX_MASK_PIXELS 4.2e9

/* A back end, and the size of the masks on it. */
typedef struct {
    WpBackend *backend;
    WpMaskShape shape;
} WpCanvas;

/* Room for this many 32-bit values for each word of a mask. */
static inline WpBuffer wp_canvas_alloc(WpCanvas canvas, int values)
{
    return wp_buffer_new_floats(canvas.backend, canvas.shape.pitch * values, canvas.shape.height);
}

/* The same pixels, taken as a byte of coverage each. */
static inline WpView wp_view_coverage(WpView like)
{
    return (WpView){like.pixels, like.width, like.height, {WP_U8, WP_LINEAR, 1, false},
                    WP_LINEAR,   false};
}

static inline uint32_t *wp_words(const WpBuffer *buffer)
{
    return buffer->view.pixels;
}

static inline void wp_canvas_apply(WpCanvas canvas, WpMaskOp op)
{
    op.shape = canvas.shape;
    wp_mask_op(canvas.backend, op);
}

WpBuffer wp_mask_new_empty(WpCanvas canvas);

/* The mask of the pixels that are neither black nor transparent. */
WpBuffer wp_mask_of_nonzero(WpCanvas canvas, WpView image);

/* The mask of the transparent pixels. */
WpBuffer wp_mask_of_clear(WpCanvas canvas, WpView image);

WpBuffer wp_mask_inverse(WpCanvas canvas, const WpBuffer *mask);

/* For INVERT, OR, AND and WITHOUT. `out` may be one of the others. */
void wp_mask_logic(WpCanvas canvas, WpMaskOpKind kind, const WpBuffer *in, const WpBuffer *other,
                   const WpBuffer *out);

/* For totals and other counts. */
void wp_zero(WpBackend *backend, void *memory, size_t bytes);
WpBuffer wp_zeros_new(WpBackend *backend, size_t bytes);
WpBuffer wp_canvas_new_zeros(WpCanvas canvas, int values);

/* Runs a mask op and waits for its total. */
double wp_mask_op_total(WpCanvas canvas, WpMaskOp op);

/* The plane of maths/masks/nearest.h. */
WpBuffer wp_mask_nearest(WpCanvas canvas, const WpBuffer *mask, int radius, bool framed);

WpBuffer wp_mask_within(WpCanvas canvas, const WpBuffer *nearest, int squared_distance);

/* The sets of a mask's runs. */
WpBuffer wp_mask_label(WpCanvas canvas, const WpBuffer *mask, bool diagonal);
