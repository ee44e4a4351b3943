/* Threads that each take a file at a time, so that decoding, computing and encoding overlap. */
#pragma once

#include "task.h"

typedef struct WpCrew WpCrew;

WpCrew *wp_crew_start(const WpWorkshop *workshop);

/* Waits for the outcome of the plan's next item. NULL comes after the last. */
WpOutcome *wp_crew_next(WpCrew *crew);

/* After the last outcome. */
void wp_crew_free(WpCrew *crew);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpCrew, wp_crew_free)
