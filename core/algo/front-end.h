/* What a recipe may need from the program that runs it. */
#pragma once

#include "core/image/image.h"
#include "core/maths/masks/similarity.h"

typedef WpImage *WpImageFinder(const char *name, void *data, GError **error);

typedef struct {
    WpImageFinder *find_layer, *find_pattern; /* either may be NULL */
    void *data;
    guint32 foreground; /* 0xRRGGBBAA */
} WpFrontEnd;

/* The front end's own version of wp_similarity_components(), from a pixel's bytes. */
typedef WpPixel WpComponentsFunc(const void *pixel, WpFormat format, WpCriterion criterion);
