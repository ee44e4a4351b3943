/* Threads that each take a file at a time, so that decoding, computing and encoding overlap. */
#pragma once

#include "task.h"

typedef struct WpCrew WpCrew;

/* From here on, a signal lets no further result appear, and the outcomes tell which have. */
WpCrew *wp_crew_start(const WpWorkshop *workshop, GError **error);

/* Waits for the outcome of the plan's next item. There must be one. */
WpOutcome *wp_crew_next(WpCrew *crew);

/* After the last outcome. If a signal has come, it ends the program. */
void wp_crew_free(WpCrew *crew);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpCrew, wp_crew_free)
