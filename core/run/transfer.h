/* An input from its source to a back end, and its result from there to its sink. On a back end that
 * uses host memory, the views are those of the images themselves. */
#pragma once

#include "plan.h"

void wp_transfer_in(WpBackend *backend, const WpPlan *plan, WpView source);

/* The sink has the rows above `first_row` already. */
void wp_transfer_out(WpBackend *backend, const WpRowSink *sink, WpView output, WpImage *result,
                     int first_row);

/* Both at once, with the tasks that `bands` has noted. Returns false where they must run whole. */
bool wp_transfer_in_bands(WpBackend *bands, const WpPlan *plan, WpView source, WpView output,
                          WpImage *result);
