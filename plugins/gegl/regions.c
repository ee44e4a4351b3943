#include "regions.h"

#include "core/base/processors.h"
#include "core/run/crop.h"

/* On the CPU. A longer run would hold up GIMP's progress bar and its Cancel. */
#define QUICK_SECONDS 0.5

/* GEGL exports these, and GIMP uses the second, but no header of theirs is installed. */
GType gegl_cache_get_type(void);
gboolean gegl_buffer_list_valid_rectangles(GeglBuffer *buffer, GeglRectangle **valid, int *count);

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

static bool is_quick(const WpPlan *plan)
{
    double nanoseconds = 0;
    for (const WpStepPlan *step = plan->steps; step < plan->steps + plan->count; step++)
        nanoseconds += step->step->op->seconds ? INFINITY : step->cost.nanoseconds;
    const WpImage *image = plan->input.image;
    return nanoseconds * 1e-9 * image->width * image->height <
           QUICK_SECONDS * wp_usable_processors();
}

GeglRectangle wp_gegl_worth_computing(WpGeglScope scope, GeglRectangle wanted, bool all_follows)
{
    if (scope.plan && all_follows && is_quick(scope.plan))
        return scope.whole;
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

static GArray *subtract(GArray *pieces, GeglRectangle hole)
{
    GArray *rest = g_array_new(FALSE, FALSE, sizeof hole);
    for (guint i = 0; i < pieces->len; i++) {
        GeglRectangle parts[4];
        int count = gegl_rectangle_subtract(parts, &g_array_index(pieces, GeglRectangle, i), &hole);
        g_array_append_vals(rest, parts, count);
    }
    g_array_unref(pieces);
    return rest;
}

GeglRectangle wp_gegl_still_missing(GeglBuffer *output, GeglRectangle wanted)
{
    g_autofree GeglRectangle *valid = NULL;
    int count = 0;
    if (G_TYPE_CHECK_INSTANCE_TYPE(output, gegl_cache_get_type()))
        gegl_buffer_list_valid_rectangles(output, &valid, &count);
    g_autoptr(GArray) pieces = g_array_append_val(g_array_new(FALSE, FALSE, sizeof wanted), wanted);
    for (int i = 0; i < count; i++)
        pieces = subtract(pieces, valid[i]);
    GeglRectangle missing = {0};
    for (guint i = 0; i < pieces->len; i++)
        gegl_rectangle_bounding_box(&missing, &missing, &g_array_index(pieces, GeglRectangle, i));
    return missing;
}
