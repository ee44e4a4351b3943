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

/* It passes on only what a user would see, since GIMP repaints for each. */
void wp_progress_show(WpProgress progress, double fraction);
