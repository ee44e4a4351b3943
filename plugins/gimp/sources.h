/* What a call reads: finding it, and checking that the job can be done on it. */
#pragma once

#include "core/run/pipeline.h"
#include "reader.h"

/* What a procedure is called on. GIMP 2.10 gives one drawable, and 3 any number. */
typedef struct {
    WpDocument image;
    const WpItem *drawables;
    int count;
} WpSubject;

typedef enum { WP_KIND_LAYER, WP_KIND_MASK, WP_KIND_CHANNEL, WP_KIND_MERGED } WpSourceKind;

typedef struct {
    WpSourceKind kind;
    WpDocument image;
    WpItem drawable; /* WP_NONE for WP_KIND_MERGED */
    WpItem layer;    /* the layer itself, or a mask's layer; else WP_NONE */
    char *name;
    WpRect area; /* on the canvas */

    /* fetch.h sets the rest. */
    WpImage *pixels, *selection;
    WpProfile *profile;    /* the image's, or NULL */
    bool is_shown_as_srgb; /* whatever that says */
    WpPoint origin;        /* of the pixels within the source, of which they may be only a part */
    WpRect changed;        /* within the source: what has to be written */
    bool is_copied;        /* the new layer starts as a copy of it */
    WpReader *reader;      /* until the pixels are there */
} WpSource;

/* Returns an array of WpSource, in the order of the drawables or top first, without their pixels.
 */
GArray *wp_sources_find(WpSubject subject, const WpRecipe *recipe, GError **error);

/* Whether the image has to become RGB to hold this source's result. */
bool wp_source_needs_rgb(const WpSource *source, const WpRecipe *recipe);

/* Whether the result is a layer with the source's mode, opacity and mask. */
bool wp_source_gets_clone(const WpSource *source, const WpRecipe *recipe);

/* Whether the source is to be hidden if it would show through the result. */
bool wp_source_hides_if_seen(const WpSource *source, const WpRecipe *recipe);

void wp_source_drop_pixels(WpSource *source);
