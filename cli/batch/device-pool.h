/* Several sets of devices on one CUDA context, so that one file's transfers overlap another's
 * kernels. */
#pragma once

#include "core/run/runner.h"

typedef struct WpDevicePool WpDevicePool;

/* For `files` inputs. It borrows the recipe. */
WpDevicePool *wp_device_pool_new(const char *install_dir, const WpRecipe *recipe, int jobs,
                                 guint files);
void wp_device_pool_free(WpDevicePool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpDevicePool, wp_device_pool_free)

/* A GPU that the recipe demands is missing for every file alike, so that is said once. */
bool wp_device_pool_check_device(WpDevicePool *pool, GError **error);

/* Any thread may call it. It waits for a slot. `recipe` has the first one's device. */
WpResult *wp_device_pool_run(WpDevicePool *pool, const WpRecipe *recipe, const WpInput *input,
                             GError **error);

/* How many files have been computed, with parts of those under way. Any thread may call it. */
double wp_device_pool_progress(const WpDevicePool *pool);
