/* Takes a stack of like images through a recipe's steps on one back end. */
#pragma once

#include "layer-cache.h"
#include "plan.h"
#include "result.h"

typedef struct {
    const WpPlan *plan;
    WpResult *result;
    WpImage *output;  /* for the plan's result, if it has one */
    guint first_step; /* of the result, where the plan has only some of its steps */
} WpFrame;

/* Pixels that are on the back end already, and a result that stays there. */
typedef struct {
    WpView source, selection, output;
    WpView earlier;       /* where the input has that; in the format of the output */
    WpLayerCache *layers; /* or NULL */
} WpOnDevice;

typedef struct {
    const WpFrame *frames;
    int count;                   /* 1 on a back end that uses host memory */
    double start_share;          /* these frames' share of the user's whole call */
    const WpOnDevice *on_device; /* or NULL; there is one frame then, and it needs no output */
} WpStack;

bool wp_pipeline_run(WpBackend *backend, WpStack stack, const WpMonitor *monitor, GError **error);

/* One step on pixels that are already there. It completes `call`, whose views are as stored. */
void wp_pipeline_step(const WpFrame *frame, guint index, WpCall call);
