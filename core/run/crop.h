/* Computing only the surroundings of a small selection. */
#pragma once

#include "input.h"

/* The part of an input that is computed. Where that is all of it, there are no copies. */
typedef struct {
    WpRect area;
    WpImage *image, *selection;
} WpCrop;

/* The part of an image of this size on which the results within `selected` depend. */
WpRect wp_area_that_matters(const WpRecipe *recipe, WpRect selected, WpPoint size);

/* Narrows `input` where that pays. It then has no stream. */
bool wp_crop_take(WpCrop *crop, const WpRecipe *recipe, WpInput *input, GError **error);

/* Makes `whole` of the original input and the crop's result. */
void wp_crop_put_back(const WpCrop *crop, const WpImage *original, const WpImage *result,
                      WpImage *whole);

/* For an array's clear function. */
void wp_crop_clear(void *data);
