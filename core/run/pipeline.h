/* Takes a stack of like images through a recipe's steps on one back end. */
#pragma once

#include "input.h"

/* Either member may be NULL. `progress` gets values from 0 to 1, on the calling thread. */
typedef struct {
    GCancellable *cancellable;
    void (*progress)(double fraction, void *data);
    void *data;
} WpMonitor;

typedef struct {
    WpInput input;
    WpRecipe *recipe; /* prepared, and the frame's own: it takes what was decided and found */
    WpImage *result;  /* of the input's size, in wp_result_format(); NULL if only to report */
} WpFrame;

/* Pixels that are on the back end already, and a result that stays there. */
typedef struct {
    WpView source, selection, output;
} WpOnDevice;

typedef struct {
    const WpFrame *frames;
    int count;                   /* 1 on a back end that uses host memory */
    double start_share;          /* these frames' share of the user's whole call */
    const WpOnDevice *on_device; /* or NULL; the one frame's images then give only their shapes */
} WpStack;

bool wp_pipeline_run(WpBackend *backend, WpStack stack, const WpMonitor *monitor, GError **error);

/* One step on pixels that are already there. It completes `call`, whose views are as stored. */
void wp_pipeline_step(WpStep *step, WpSpace stored, WpCall call);
