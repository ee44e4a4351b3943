/* An input to a back end, and its result from there, in step with their flow. */
#pragma once

#include "input.h"

/* On a back end that uses host memory, the views are those of the images themselves. */
void wp_transfer_in(WpBackend *backend, const WpInput *input, WpView source);
void wp_transfer_out(WpBackend *backend, WpView output, WpImage *result, WpFlow *flow);
