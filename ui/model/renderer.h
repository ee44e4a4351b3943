/* Runs a preview off the UI thread. One job runs at a time; what is asked meanwhile becomes one
 * more job, for the latest recipe and view. */
#pragma once

#include "core/run/preview.h"

typedef struct WpRenderer WpRenderer;

/* What a job made. */
typedef struct {
    WpViewport viewport;
    WpImage *before, *after; /* either may be NULL */
    bool is_update;          /* it ran the recipe, and did not only look */
    bool is_sketch;          /* it ran the recipe on the window alone, and an update follows */
    WpResult *result;        /* of an update */
    GError *error;
    guint32 picked;      /* a colour that was asked for; or 0 */
    double milliseconds; /* that the recipe took */
    gint64 asked;        /* when */
} WpShot;

typedef void WpShotFunc(WpShot *shot, void *data);

/* `receive` and the front end's finders are called on the UI thread. */
WpRenderer *wp_renderer_new(WpDevices *devices, WpFrontEnd front_end, WpShotFunc *receive,
                            void *data);

/* Cancels the job that runs, and turns the main loop until it has ended. */
void wp_renderer_free(WpRenderer *renderer);

/* It takes `recipe`, which is NULL to show the source. `input` must outlive the renderer. */
void wp_renderer_set_recipe(WpRenderer *renderer, const WpInput *input, WpRecipe *recipe);

/* For the next recipe, and those after it. */
void wp_renderer_set_backdrop(WpRenderer *renderer, WpBackdrop backdrop);

/* The next shot has wp_preview_pick()'s colour. */
void wp_renderer_pick(WpRenderer *renderer, WpPoint pixel);

void wp_renderer_set_view(WpRenderer *renderer, WpViewport viewport, bool wants_before);
bool wp_renderer_is_busy(const WpRenderer *renderer);

/* Of the job that runs, from 0 to 1. */
double wp_renderer_progress(const WpRenderer *renderer);
