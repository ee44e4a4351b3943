/* The image that a step's option names, beside the step's input. */
#pragma once

#include "input.h"
#include "layer-cache.h"

/* It is empty where the step names none. One that cannot serve is the back end's error. */
WpBuffer wp_step_layer_get(WpBackend *backend, WpLayerCache *cache, const WpStep *step,
                           const WpInput *input);

/* Of how the image that an option names was taken; or NULL, also for no `value`. */
char *wp_layer_option_warning(const WpValue *value, const WpImage *source);
