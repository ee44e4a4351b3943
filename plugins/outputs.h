/* Results go to GIMP in two stages. Staging sends the pixels to where they do not show yet: a loose
 * layer or a shadow buffer. So an error or a Cancel leaves the image as it was, and committing is
 * one short undo step. */
#pragma once

#include "runner.h"
#include "sources.h"

typedef struct {
    const WpSource *source;
    gint32 layer;    /* the new one, or -1 */
    gint32 channel;  /* a loose one that holds the new selection, or -1 */
    GArray *paths;   /* loose ones, or NULL */
    bool is_picture; /* the layer is the only one of a new image */
    bool hides_source;
    WpImage *unsent; /* pixels for an indexed layer, which wait for its conversion */
} WpOutput;

/* Needs the source's pixels, and may take the result's. */
bool wp_output_stage(WpOutput *output, const WpSource *source, WpResult *result,
                     WpProgress progress, GError **error);

/* For an array's clear function. */
void wp_output_clear(void *data);

/* These take an array of WpOutput. */
bool wp_outputs_commit(GArray *outputs, const WpRecipe *recipe, GError **error);
void wp_outputs_show(GArray *outputs); /* where a user is watching */
void wp_outputs_discard(GArray *outputs);
