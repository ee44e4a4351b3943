/* What a recipe may need from the program that runs it. */
#pragma once

#include "core/image/layer.h"
#include "core/maths/masks/similarity.h"

typedef WpImage *WpImageFinder(const char *name, void *data, GError **error);

/* A NULL name stands for the selection. Where there is no such layer, the error is G_IO_ERROR's
 * NOT_FOUND. */
typedef WpLayer *WpLayerFinder(const char *name, void *data, GError **error);

/* Any finder may be NULL. */
typedef struct {
    WpImageFinder *find_kernel, *find_pattern;
    WpLayerFinder *find_layer;
    void *data;
    guint32 foreground; /* 0xRRGGBBAA */
} WpFrontEnd;

/* The front end's own version of wp_similarity_components(), from a pixel's bytes. */
typedef WpPixel WpComponentsFunc(const void *pixel, WpFormat format, WpCriterion criterion);
