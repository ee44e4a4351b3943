#include "regions.h"

#include "core/run/crop.h"

/* A report's file tells of one run. */
static bool goes_whole(const WpPlan *plan)
{
    return !wp_plan_is_local(plan) || !plan->makes_pixels ||
           plan->recipe->job.values[WP_JOB_REPORT].text;
}

static WpRect within(GeglRectangle whole, GeglRectangle part)
{
    gegl_rectangle_intersect(&part, &part, &whole);
    return (WpRect){part.x - whole.x, part.y - whole.y, part.width, part.height};
}

static GeglRectangle placed(GeglRectangle whole, WpRect part)
{
    return (GeglRectangle){whole.x + part.x, whole.y + part.y, part.width, part.height};
}

GeglRectangle wp_gegl_surroundings(WpGeglScope scope, GeglRectangle part)
{
    if (!scope.plan)
        return part;
    if (goes_whole(scope.plan))
        return scope.whole;
    WpRect inside = within(scope.whole, part);
    return inside.width ? placed(scope.whole, wp_area_that_matters(scope.plan, inside)) : part;
}

/* GIMP asks for thin strips, which would spend their time on the margins. What a change has spoilt
 * is never so thin, but at a border. */
static void snap(int *start, int *size, int reach)
{
    if (*size > 2 * reach)
        return;
    int cell = 4 * reach, end = wp_divide_up(*start + *size, cell) * cell;
    *start -= *start % cell;
    *size = end - *start;
}

GeglRectangle wp_gegl_worth_computing(WpGeglScope scope, GeglRectangle wanted)
{
    WpRect inside = within(scope.whole, wanted);
    if (!scope.plan || goes_whole(scope.plan) || !inside.width)
        return wp_gegl_surroundings(scope, wanted);
    WpReach reach = scope.plan->reach;
    snap(&inside.x, &inside.width, reach.x);
    snap(&inside.y, &inside.height, reach.y);

    /* At a border that wraps, the whole axis is computed anyway. */
    WpRect needed = wp_area_that_matters(scope.plan, inside);
    if (reach.wraps && needed.width == scope.whole.width)
        inside = (WpRect){0, inside.y, needed.width, inside.height};
    if (reach.wraps && needed.height == scope.whole.height)
        inside = (WpRect){inside.x, 0, inside.width, needed.height};
    return placed(scope.whole, within(scope.whole, placed(scope.whole, inside)));
}
