/* An input to a back end, and its result from there, in step with their stream or through
 * their port. */
#pragma once

#include "input.h"

/* On a back end that uses host memory, the views are those of the images themselves. With
 * `needs_original`, a port fills the input's image too. */
void wp_transfer_in(WpBackend *backend, const WpInput *input, WpView source, bool needs_original);
void wp_transfer_out(WpBackend *backend, const WpInput *input, WpView output, WpImage *result);
