/* Which pixels are enough like a seed for a fill to enter them. */
#pragma once

#include "core/algo/front-end.h"
#include "core/algo/masks/mask.h"
#include "core/maths/masks/similarity.h"

/* Our curves and colour models agree with GIMP's to far better than this. */
#define WP_SIMILARITY_DOUBT 2e-4f

/* `threshold` runs from 0 to 255. The seed is left to be set. */
WpSimilarity wp_similarity_rule(WpCriterion criterion, double threshold, bool antialias,
                                bool transparent);

typedef struct {
    WpView image;
    const WpImage *original;      /* the same pixels in host memory; or NULL */
    WpComponentsFunc *components; /* or NULL */
} WpSimilaritySource;

/* With an original and its front end's conversion, pixels on the threshold fall as they do there.
 * `seed` is from wp_similarity_original(). */
WpBuffer wp_similarity_find(WpCanvas canvas, WpSimilaritySource source, WpSimilarity match,
                            const void *seed);

static inline const void *wp_similarity_original(WpSimilaritySource source, WpPoint at)
{
    return source.original ? wp_image_at(source.original, at.x, at.y) : NULL;
}

/* A pixel's perceptual colour. */
WpPixel wp_similarity_read(WpBackend *backend, WpView image, WpPoint at);

/* A pixel of the paper, taken to be the usual colour, or the lighter or clearer of two. */
WpPoint wp_similarity_find_paper(WpBackend *backend, WpView image);
