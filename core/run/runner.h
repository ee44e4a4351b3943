/* Runs a recipe on the device that it asks for, or on the one that finishes first. */
#pragma once

#include "devices.h"
#include "pipeline.h"

typedef struct {
    const WpInput *inputs;
    int count;
    double start_share; /* their share of the user's whole call, where that comes in groups */
} WpInputs;

/* Returns a WpResult for each input. Neighbours that are alike share the GPU's launches.
 * `monitor` may be NULL. The inputs are never changed. */
GPtrArray *wp_run_all(WpDevices *devices, const WpRecipe *recipe, WpInputs inputs,
                      const WpMonitor *monitor, GError **error);

WpResult *wp_run(WpDevices *devices, const WpRecipe *recipe, const WpInput *input,
                 const WpMonitor *monitor, GError **error);
