/* A list of lines as GIMP paths. */
#pragma once

#include "core/run/result.h"
#include "sources.h"

/* Returns an array of loose paths, one for each row of the last step's list, in its order. */
GArray *wp_paths_new(const WpSource *source, const WpResult *result);
