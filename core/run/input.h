/* An image as a recipe gets it, and the format of what comes out. */
#pragma once

#include "core/image/port.h"
#include "core/image/row-stream.h"
#include "core/recipe/recipe.h"

typedef struct {
    const WpImage *image;
    const WpImage *selection;     /* grey, of the same size; NULL where everything is selected */
    unsigned locked;              /* WpChannels that must keep their values */
    bool caller_selects;          /* the caller applies `selection` and `locked` to the result */
    bool is_mask;                 /* it holds coverage, not light, so `space` defaults to stored */
    WpFormat sheet;               /* of a drawn layer; left empty, it is the image's with alpha */
    WpPoint origin;               /* where the image is only a part of the source */
    WpComponentsFunc *components; /* may be NULL */
    const WpProfile *profile;     /* of the image and the sheet; NULL for sRGB */
    bool blends_as_srgb;          /* the caller composites by that curve, whatever the profile */
    bool paints_as_srgb;          /* and does not convert its own paint either */
    WpRowStream *stream; /* NULL where the image is all there, and the run makes the result */

    /* These two are for an input with no selection or locks. */
    const WpPort *port; /* or NULL; it takes a stream's place, and `image` is only room */
    WpFormat filtered; /* of a filter's result, with the image's channels; or empty, as the image */
} WpInput;

/* What takes the place of the sRGB curve for this image, or NULL. */
static inline const WpCurves *wp_input_curves(const WpInput *input)
{
    bool is_curved = input->image->format.space == WP_PERCEPTUAL && !input->is_mask;
    return is_curved ? wp_profile_curves(input->profile) : NULL;
}

/* Whether the result is the source with the recipe's sheet laid over it. */
bool wp_result_merges(const WpRecipe *recipe);

/* Whether the result holds only what was drawn or found. */
bool wp_result_is_sheet(const WpRecipe *recipe);

/* What the drawing steps draw on. For a selection, that is plain linear grey. */
WpFormat wp_sheet_format(const WpRecipe *recipe, const WpInput *input);

WpFormat wp_result_format(const WpRecipe *recipe, const WpInput *input);

/* Whether two inputs can be frames of one stack. */
bool wp_inputs_stack(const WpInput *a, const WpInput *b);
