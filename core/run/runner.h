/* Runs a recipe on the device that it asks for, or on the one that finishes first. */
#pragma once

#include "devices.h"
#include "pipeline.h"

typedef struct {
    /* A picture; or of the input's size, in wp_result_format(), unless its stream or port has that;
     * or NULL. */
    WpImage *image;
    WpRecipe *recipe; /* with its defaults resolved, its methods named and its lists filled */
    const char *device;
    char *device_name;
    char *notice;     /* why the GPU did not do all of it, unless that was asked for; or NULL */
    bool is_recovery; /* the notice is of a fault on the GPU */
    bool is_resident;
} WpResult;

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

void wp_result_free(WpResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpResult, wp_result_free)
