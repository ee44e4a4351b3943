/* From traces to the list that users get. */
#include "core/algo/places.h"
#include "lines.h"

/* A line this close to a side of the image, all along, is that side. */
#define BORDER_PIXELS 2.0

/* A line that leans less than this over its whole length is upright, and not at 179.99 degrees. */
#define UPRIGHT_PIXELS 0.25

/* Cuts the steps down to those within the image. */
static void clip(double offset, double slope, int width, double *first, double *last)
{
    if (slope == 0)
        return;
    double enters = (-0.5 - offset) / slope, leaves = (width - 0.5 - offset) / slope;
    *first = MAX(*first, MIN(enters, leaves));
    *last = MIN(*last, MAX(enters, leaves));
}

static WpLine describe(WpTrace trace, const WpLineFinds *finds)
{
    bool is_flat = trace.track.is_flat, is_whole = trace.last < 0;
    int length = is_flat ? finds->grid.width : finds->grid.height;
    int width = is_flat ? finds->grid.height : finds->grid.width;
    double offset = ldexp((double)trace.track.offset, -WP_LINE_BITS);
    double slope = ldexp(trace.track.slope, -WP_LINE_BITS);
    if (!is_flat && slope > 0 && slope * length < UPRIGHT_PIXELS) {
        offset += slope * length / 2;
        slope = 0;
    }
    double u1 = trace.first, u2 = is_whole ? length - 1 : trace.last;
    clip(offset, slope, width, &u1, &u2);
    double v1 = offset + slope * u1, v2 = offset + slope * u2;

    double theta = is_flat ? atan2(1, -slope) : atan2(-slope, 1), rho = offset / hypot(1, slope);
    return (WpLine){wp_to_places(theta < 0 ? -rho : rho, 4),
                    wp_to_places(theta * 180 / G_PI + (theta < 0 ? 180 : 0), 6),
                    wp_to_places((double)trace.votes / finds->full_vote, 4),
                    wp_to_places(is_flat ? u1 : v1, 4),
                    wp_to_places(is_flat ? v1 : u1, 4),
                    wp_to_places(is_flat ? u2 : v2, 4),
                    wp_to_places(is_flat ? v2 : u2, 4)};
}

static bool runs_along_border(WpLine line, const WpVoteGrid *grid)
{
    return MAX(line.x1, line.x2) < BORDER_PIXELS || MAX(line.y1, line.y2) < BORDER_PIXELS ||
           MIN(line.x1, line.x2) > grid->width - 1 - BORDER_PIXELS ||
           MIN(line.y1, line.y2) > grid->height - 1 - BORDER_PIXELS;
}

/* A fit can leave the window to follow a line outside it. */
static bool is_in_window(WpLine line, WpLineBins bins)
{
    double slack = bins.angle_step / 2;
    return fmod(line.theta - bins.angle_min + slack + 180, 180) <= wp_angle_span(bins) + 2 * slack;
}

static int strongest_first(const void *first, const void *second)
{
    const WpLine *a = first, *b = second;
    double keys[][2] = {{b->votes, a->votes},
                        {a->theta, b->theta},
                        {a->rho, b->rho},
                        {a->y1, b->y1},
                        {a->x1, b->x1}};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

GArray *wp_lines_list(const WpLineFinds *finds, WpLineQuery query, bool segments)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(WpLine));
    for (guint i = 0; i < finds->traces->len; i++) {
        WpTrace trace = g_array_index(finds->traces, WpTrace, i);
        if (segments != (trace.last >= 0))
            continue;
        WpLine line = describe(trace, finds);
        if (is_in_window(line, query.bins) &&
            !(query.canny && runs_along_border(line, &finds->grid)))
            g_array_append_val(lines, line);
    }
    g_array_sort(lines, strongest_first);
    return lines;
}
