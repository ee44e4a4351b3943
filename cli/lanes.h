/* Several engines on one CUDA context, so that one file's transfers overlap another's kernels. */
#pragma once

#include "runner.h"

typedef struct WpLanes WpLanes;

/* For `files` inputs. It borrows the recipe. */
WpLanes *wp_lanes_new(const char *home, const WpRecipe *recipe, int jobs, guint files);
void wp_lanes_free(WpLanes *lanes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpLanes, wp_lanes_free)

/* A GPU that the recipe demands is missing for every file alike, so that is said once. */
bool wp_lanes_check_device(WpLanes *lanes, GError **error);

/* Any thread may call it. It waits for a lane. `recipe` has the first one's device. */
WpResult *wp_lanes_run(WpLanes *lanes, const WpRecipe *recipe, const WpInput *input,
                       GError **error);
