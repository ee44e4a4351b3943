/* GIMP's progress bar. */
#pragma once

#include "core/base/progress.h"
#include "version.h"

/* For work that is too small to show. */
#define WP_NO_PROGRESS ((WpProgress){0, 0})

/* It passes on only what a user would see, since GIMP repaints for each. */
void wp_progress_show(WpProgress progress, double fraction);
