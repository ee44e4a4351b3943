/* Computing only the surroundings of a small selection. */
#pragma once

#include "plan.h"

/* The part of an input that is computed. Where that is all of it, it is empty. */
typedef struct {
    WpRect area;
    WpImage *image, *selection;
    double whole_bytes; /* of the input and its result, which stay in memory beside it */
} WpCrop;

/* The part of the plan's input on which the results within `selected` depend. */
WpRect wp_area_that_matters(const WpPlan *plan, WpRect selected);

/* Plans for the input, or where that pays for a part of it, which has no source and no sink. */
WpPlan *wp_crop_plan(WpCrop *crop, const WpRecipe *recipe, WpInput input, GError **error);

/* Turns the result of a part into that of the whole input, or hands it to the input's sink. */
bool wp_crop_put_back(const WpCrop *crop, const WpInput *input, WpImage **result, GError **error);

/* For an array's clear function. */
void wp_crop_clear(void *data);
