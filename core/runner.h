/* Runs a recipe on the device that it asks for, or on the one that finishes first. */
#pragma once

#include "engine.h"
#include "pipeline.h"

typedef struct {
    WpImage *image;   /* in the input's size and format */
    WpRecipe *recipe; /* with its defaults resolved and its methods named */
    const char *device;
    char *device_name;
    char *notice; /* why device=auto went without the GPU; or NULL */
} WpResult;

/* `monitor` may be NULL. The input is never changed. */
WpResult *wp_run(WpEngine *engine, const WpRecipe *recipe, const WpInput *input,
                 const WpMonitor *monitor, GError **error);

void wp_result_free(WpResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpResult, wp_result_free)
