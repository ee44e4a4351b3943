#include "progress.h"

#define VISIBLE_STEP 0.08
enum { VISIBLE_MICROSECONDS = 100000 };

void wp_progress_show(WpProgress progress, double fraction)
{
    static double shown;
    static gint64 shown_at;
    double reached = wp_progress_part(progress, 0, fraction).to;
    gint64 now = g_get_monotonic_time();
    if (reached <= shown ||
        (reached < MIN(shown + VISIBLE_STEP, 1) && now < shown_at + VISIBLE_MICROSECONDS))
        return;
    gimp_progress_update(shown = reached);
    shown_at = now;
}
