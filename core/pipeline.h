/* Takes one image through a recipe's steps on one back end. */
#pragma once

#include "image.h"
#include "recipe.h"

typedef struct {
    const WpImage *image;
    const WpImage *selection; /* grey, of the same size; NULL where everything is selected */
    unsigned locked;          /* WpChannels that must keep their values */
    bool caller_selects;      /* the caller applies `selection` and `locked` to the result */
    bool is_mask;             /* it holds coverage, not light, so `space` defaults to stored */
} WpInput;

/* Either member may be NULL. `progress` gets values from 0 to 1, on the calling thread. */
typedef struct {
    GCancellable *cancellable;
    void (*progress)(double fraction, void *data);
    void *data;
} WpMonitor;

/* Fills `result`, which has the input's size and format, and notes in `recipe` what was decided. */
bool wp_pipeline_run(WpBackend *backend, WpRecipe *recipe, const WpInput *input, WpImage *result,
                     const WpMonitor *monitor, GError **error);

/* The image in the back end's memory, copied there if need be. */
WpBuffer wp_pipeline_upload(WpBackend *backend, const WpImage *image);

/* One step on pixels that are already there. */
void wp_pipeline_step(WpBackend *backend, WpStep *step, WpSpace stored, WpView input, WpView output,
                      const WpView *selection);
