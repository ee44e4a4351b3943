/* Straight lines in an image: the search on a back end, and what the host makes of its result. */
#pragma once

#include "core/algo/edges/edges.h"
#include "core/image/image.h"
#include "core/maths/lines/search.h"

/* Angles are in degrees, and lengths in pixels. */
typedef struct {
    double rho_step, angle_step;
    double angle_min, angle_max; /* a larger minimum wraps */
} WpLineBins;

typedef struct {
    WpLineBins bins;
    const WpCanny *canny; /* NULL to take the pixels that are not black */
    const WpView *selection;
    bool is_weighted;
    double min_votes;
    int max_lines;
    int min_length, max_gap; /* a length of 0 asks for whole lines */
} WpLineQuery;

/* A row of hough's list. */
typedef struct {
    double rho, theta, votes, x1, y1, x2, y2;
} WpLine;

typedef struct {
    WpVoteGrid grid;
    WpBuffer mask, votes;
    GArray *traces;   /* of WpTrace, in no fixed order */
    double full_vote; /* that of a white pixel */
    WpThresholds thresholds;
    double gain; /* as in WpEdges */
} WpLineFinds;

/* accumulator.c */

double wp_angle_span(WpLineBins bins);
bool wp_accumulator_fits(WpLineBins bins, int width, int height, bool as_picture, GError **error);
double wp_accumulator_bytes(WpLineBins bins, int width, int height, bool as_picture);
WpVoteGrid wp_accumulator_grid(WpLineBins bins, int width, int height);

/* 16-bit grey, with theta across, and rho down from minus the image's diagonal to plus it. NULL if
 * the back end fails. */
WpImage *wp_accumulator_draw(WpBackend *backend, const WpLineFinds *finds, WpLineBins bins,
                             double gain);

/* search.c */

WpLineFinds wp_lines_find(WpBackend *backend, WpView image, WpLineQuery query);

static inline void wp_line_finds_clear(WpLineFinds *finds)
{
    wp_buffer_clear(&finds->mask);
    wp_buffer_clear(&finds->votes);
    g_clear_pointer(&finds->traces, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WpLineFinds, wp_line_finds_clear)

/* list.c */

/* All the WpLines that the query admits, strongest first: the whole lines, or else the segments. */
GArray *wp_lines_list(const WpLineFinds *finds, WpLineQuery query, bool segments);

/* skew.c */

/* The tilt that most of these whole lines share, or the angle square to it. */
double wp_lines_skew(const GArray *list);
