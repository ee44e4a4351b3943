/* An image as a recipe gets it. */
#pragma once

#include "core/image/rows.h"
#include "core/recipe/recipe.h"

typedef struct {
    const WpImage *image;
    const WpImage *selection; /* grey, of the same size; NULL where everything is selected */
    unsigned locked;          /* WpChannels that must keep their values */
    bool caller_selects;      /* the caller applies `selection` and `locked` to the result */
    bool is_mask;             /* it holds coverage, not light, so `space` defaults to stored */
    WpFormat sheet;           /* of a drawn layer; left empty, it is the image's with alpha */
    WpFormat filtered;        /* of a filter's result without selection or locks; or empty */
    double ceiling;           /* where the caller clips a result of floats; 0 for nowhere */
    WpPoint origin;           /* where the image is only a part of the source */
    WpPoint offset;           /* of the whole source, on the canvas */
    bool has_earlier; /* a WpOnDevice has paint, which takes the place of the `into` layer */
    WpComponentsFunc *components; /* may be NULL */
    const WpProfile *profile;     /* of the image and the sheet; NULL for sRGB */
    bool blends_as_srgb;          /* the caller composites by that curve, whatever the profile */
    bool paints_as_srgb;          /* and does not convert its own paint either */
    WpRowSource source;           /* left empty, `image` is all there */
    WpRowSink sink;               /* left empty, the WpResult gets the image */
} WpInput;

/* Where its image lies on the canvas. */
static inline WpRect wp_input_area(const WpInput *input)
{
    return (WpRect){input->offset.x + input->origin.x, input->offset.y + input->origin.y,
                    input->image->width, input->image->height};
}
