/* What a recipe will do with an input. It follows from the shapes of the images alone. */
#pragma once

#include "input.h"

/* Where a step writes. */
typedef enum {
    WP_ROUTE_NOWHERE, /* only its findings are wanted */
    WP_ROUTE_FLOATS,  /* for what follows */
    WP_ROUTE_RESULT,
    WP_ROUTE_SHEET, /* it paints on what has been drawn before */
} WpRoute;

typedef struct {
    const WpStep *step;
    int space_choice; /* as its option has it, or would */
    WpSpace space;    /* what that comes to */
    WpRoute route;
    WpFormat floats;   /* for that route */
    bool adopts_sheet; /* it looks at a filtered sheet, which becomes the image */
    bool has_sheet;    /* something has been drawn before it */
    bool keeps_base;   /* it flattens, and a later step lays the image over its result */
    WpReach reach;
    WpCost cost;
} WpStepPlan;

typedef struct {
    const WpRecipe *recipe;
    WpInput input;            /* without a selection where the result replaces that */
    const WpProfile *profile; /* NULL where it changes nothing */
    const WpCurves *curves;   /* what takes the place of the sRGB curve, or NULL */

    bool makes_pixels; /* a result of the input's size */
    bool makes_selection;
    bool draws;        /* the steps end with a sheet */
    bool is_sheet;     /* the result holds only what was drawn or found */
    bool selects;      /* the selection and the locks apply after the last step */
    bool merges;       /* and then the sheet is laid over the source */
    bool has_under;    /* the result is laid on a layer, or on earlier paint */
    bool paints_under; /* and that is the sheet from the start, since all steps are buckets */
    bool has_layers;   /* it has that, or a step has an image */
    bool gains_alpha;  /* the source does, before the first step */
    bool needs_original;
    WpImage result; /* its shape */
    WpReach reach;

    double pair_bytes;    /* at the least, for the input and its result */
    double working_bytes; /* at the least, for what lies between them */
    double likely_bytes;  /* the same with what options, a profile and the content may add */

    guint count;
    WpStepPlan steps[];
} WpPlan;

/* It borrows the recipe and the input's images. Until the recipe is prepared, a kernel counts as
 * one cell. Release it with g_free(). */
WpPlan *wp_plan_new(const WpRecipe *recipe, WpInput input);

/* Whether each pixel's result depends only on its surroundings. */
static inline bool wp_plan_is_local(const WpPlan *plan)
{
    return plan->reach.x < WP_MAX_SIDE;
}
