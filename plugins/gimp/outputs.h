/* Results go to GIMP in two stages. Staging sends the pixels to where they do not show yet: a loose
 * layer or a shadow buffer. So an error or a Cancel leaves the image as it was, and committing is
 * one short undo step. */
#pragma once

#include "core/run/runner.h"
#include "sources.h"

typedef struct {
    const WpSource *source;
    WpItem layer;    /* the new one, or WP_NONE */
    WpItem channel;  /* a loose one that holds the new selection, or WP_NONE */
    GArray *paths;   /* loose ones, or NULL */
    bool is_picture; /* the layer is the only one of a new image */
    bool hides_source;
    WpItem into;      /* the layer that takes the result, in place of a new one; or WP_NONE */
    WpLayer *waiting; /* its pixels, where it has to grow first */
    WpImage *unsent;  /* pixels for an indexed layer, which wait for its conversion */
} WpOutput;

static inline WpOutput wp_output_for(const WpSource *source)
{
    return (WpOutput){.source = source, .layer = WP_NONE, .channel = WP_NONE, .into = WP_NONE};
}

/* What the call gives back. */
static inline WpItem wp_output_layer(const WpOutput *output)
{
    return output->into != WP_NONE ? output->into : output->layer;
}

/* With room for the result. Of a sheet it asks which tiles need not move. */
WpRowStream *wp_output_new_stream(const WpSource *source, const WpRecipe *recipe, WpInput input,
                                  GError **error);

/* Stages the pixels as they come, until they or the run have ended. */
bool wp_output_send(WpOutput *output, const WpRecipe *recipe, WpRowStream *stream,
                    WpProgress progress, GError **error);

/* Stages the rest, after the run. It may take the stream's pixels. */
void wp_output_complete(WpOutput *output, const WpResult *result, WpRowStream *stream,
                        bool shows_through);

/* Deletes what has been staged. */
void wp_output_discard(WpOutput *output);

/* For an array's clear function. */
void wp_output_clear(void *data);

/* These take an array of WpOutput. */
bool wp_outputs_commit(GArray *outputs, const WpRecipe *recipe, GError **error);
void wp_outputs_show(GArray *outputs); /* where a user is watching */
