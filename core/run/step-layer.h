/* The image that a step's option names, beside the step's input. */
#pragma once

#include "input.h"
#include "layer-cache.h"

/* It is empty where the step names none. One that cannot serve is the back end's error. */
WpBuffer wp_step_layer_get(WpBackend *backend, WpLayerCache *cache, const WpStep *step,
                           const WpInput *input);

/* Of how that image was taken; or NULL. */
char *wp_step_layer_warning(const WpStep *step, const WpInput *input);
