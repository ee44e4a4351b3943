/* One file, from its input to its result. */
#pragma once

#include "lanes.h"
#include "plan.h"
#include "report.h"
#include "stock.h"

/* What the threads share. */
typedef struct {
    const WpArguments *arguments;
    const WpRecipe *recipe;
    WpPlan *plan;
    WpLanes *lanes;
    WpStock *stock;
} WpWorkshop;

typedef struct {
    const WpItem *item;
    WpResult *result; /* without its image; NULL where the file failed or was not read */
    GError *fault;
    double white; /* the file's value for 1 */
    gint64 microseconds[WP_PHASE_COUNT];
} WpOutcome;

WpOutcome *wp_task_run(const WpWorkshop *workshop, WpItem *item);

/* For an item that a signal has cut off. */
WpOutcome *wp_task_give_up(const WpItem *item);

void wp_outcome_free(WpOutcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpOutcome, wp_outcome_free)
