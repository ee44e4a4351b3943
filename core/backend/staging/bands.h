/* A back end that only notes the tasks of a whole image, and then runs them on a GPU band by band,
 * while the image goes up and down. The ops have planned for the whole image, so the result is the
 * same to the bit. It fails at whatever cannot go in bands, and nothing has run then. */
#pragma once

#include "trip.h"

/* The tasks may read views that are on the GPU, but write only to buffers of this back end. */
WpBackend *wp_bands_new(WpBackend *gpu, int height);

/* `trip.down` is the buffer with the result. Returns false where the tasks must run whole. */
bool wp_bands_run(WpBackend *bands, WpTrip trip);
