/* A stretch of GIMP's progress bar. */
#pragma once

#include <libgimp/gimp.h>

typedef struct {
    double from, to;
} WpProgress;

/* For work that is too small to show. */
#define WP_NO_PROGRESS ((WpProgress){0, 0})

static inline WpProgress wp_progress_part(WpProgress whole, double from, double to)
{
    double length = whole.to - whole.from;
    return (WpProgress){whole.from + from * length, whole.from + to * length};
}

static inline void wp_progress_show(WpProgress progress, double fraction)
{
    if (progress.to > progress.from)
        gimp_progress_update(wp_progress_part(progress, 0, fraction).to);
}
