/* What a call reads: finding it, checking that the job can be done on it, and fetching it. */
#pragma once

#include "pipeline.h"
#include "progress.h"

typedef enum { WP_KIND_LAYER, WP_KIND_MASK, WP_KIND_CHANNEL, WP_KIND_MERGED } WpSourceKind;

typedef struct {
    WpSourceKind kind;
    gint32 image;
    gint32 drawable; /* -1 for WP_KIND_MERGED */
    gint32 layer;    /* the layer itself, or a mask's layer; else -1 */
    char *name;
    WpRect area; /* on the canvas */
    WpImage *pixels, *selection;
    WpPoint origin; /* of the pixels within the source, of which they may be only a part */
} WpSource;

/* Returns an array of WpSource, top first, without their pixels. */
GArray *wp_sources_find(gint32 image, gint32 drawable, const WpRecipe *recipe, GError **error);

/* Whether the image has to become RGB to hold this source's result. */
bool wp_source_needs_rgb(const WpSource *source, const WpRecipe *recipe);

/* Leaves `pixels` NULL where the selection misses the source. */
bool wp_source_read(WpSource *source, const WpRecipe *recipe, WpProgress progress, GError **error);
void wp_source_refuse_selection(const WpSource *source, GError **error);
void wp_source_drop_pixels(WpSource *source);

WpInput wp_source_to_input(const WpSource *source, const WpOptions *job);
