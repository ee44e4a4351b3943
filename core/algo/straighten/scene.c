/* The roll of a camera, from a photograph's uprights or else its horizon. */
#include "core/backend/primitives/pointwise.h"
#include "core/backend/primitives/render-viewport.h"
#include "tilt.h"

/* Lines are sought in a copy that is at most this long. */
enum { LONGEST_SIDE = 1600, LEAST_SIDE = 32, MOST_LINES = 160, MOST_GUESSES = 32 };

/* Shares of the image. What keeps to the margin is a scanner's frame. */
#define LEAST_SEGMENT 0.06
#define MARGIN 0.03
#define SQUARE_MARGIN 0.15  /* for what runs exactly along it */
#define ENOUGH_UPRIGHTS 1.0 /* in all, of its height */
#define ENOUGH_SPREAD 0.08
#define ENOUGH_LEVELS 2.0 /* in all, of its width */
#define ENOUGH_HORIZON 0.45

/* The uprights' length, as a multiple of that of all others that could be. */
#define ENOUGH_MAJORITY 1.0

/* How far a segment may be from a fan: in its tangent, and at its ends in pixels. */
#define SLOPE_TOLERANCE 0.005
#define END_TOLERANCE 1.2

/* The tangent by which converging uprights may lean beyond the roll, and the most that they
 * converge, in half diagonals. */
#define MOST_LEAN 0.3
#define MOST_CONVERGENCE 0.5

/* A horizon parts two brightnesses, and a crease does not. */
#define LEAST_HORIZON_STEP 6.0
enum { HORIZON_SIDE = 6, HORIZON_SAMPLES = 32 };

/* A line beside an axis through the centre: where it crosses the other, and its clockwise tangent.
 */
typedef struct {
    double offset, slope, length;
    WpLine line;
} Segment;

/* Lines that meet in one point: their slope is linear in their offset. */
typedef struct {
    double slope, convergence;
    double length, offset, spread; /* of its segments: the sum, the mean and the deviation */
} Fan;

static bool is_in_margin(double first, double second, int side)
{
    double margin = fabs(first - second) < END_TOLERANCE ? SQUARE_MARGIN : MARGIN;
    return MAX(first, second) < margin * side || MIN(first, second) > (1 - margin) * side;
}

static GArray *choose_segments(const GArray *lines, const WpView *image, bool are_upright,
                               double most_slope)
{
    GArray *segments = g_array_new(FALSE, FALSE, sizeof(Segment));
    for (guint i = 0; i < lines->len; i++) {
        WpLine line = g_array_index(lines, WpLine, i);
        double dx = line.x2 - line.x1, dy = line.y2 - line.y1;
        double x = line.x1 - (image->width - 1) / 2.0, y = line.y1 - (image->height - 1) / 2.0;
        double slope = are_upright ? -dx / dy : dy / dx;
        Segment segment = {are_upright ? x + slope * y : y - slope * x, slope, hypot(dx, dy), line};
        if (fabs(slope) <= most_slope && !is_in_margin(line.x1, line.x2, image->width) &&
            !is_in_margin(line.y1, line.y2, image->height))
            g_array_append_val(segments, segment);
    }
    return segments;
}

static bool belongs(const Segment *segment, Fan fan)
{
    return fabs(segment->slope - fan.slope - fan.convergence * segment->offset) <
           SLOPE_TOLERANCE + END_TOLERANCE / segment->length;
}

/* By least squares, to the segments that belong to `guess`. A long one's slope is surer. */
static Fan refit(const GArray *segments, Fan guess, bool converges)
{
    double n = 0, x = 0, xx = 0, y = 0, xy = 0, length = 0;
    for (guint i = 0; i < segments->len; i++) {
        const Segment *segment = &g_array_index(segments, Segment, i);
        double weight = belongs(segment, guess) * segment->length * segment->length;
        length += weight / segment->length;
        n += weight;
        x += weight * segment->offset;
        xx += weight * segment->offset * segment->offset;
        y += weight * segment->slope;
        xy += weight * segment->offset * segment->slope;
    }
    if (n == 0)
        return (Fan){0};
    double variance = fmax(xx / n - x * x / n / n, 0);
    double convergence = converges && variance > 1 ? (xy / n - x * y / n / n) / variance : 0;
    return (Fan){(y - convergence * x) / n, convergence, length, x / n, sqrt(variance)};
}

/* The one with most length, of those through one of the strongest segments or through two. */
static Fan find_fan(const GArray *segments, double most_convergence)
{
    const Segment *all = (const Segment *)segments->data;
    guint guesses = MIN(segments->len, MOST_GUESSES);
    Fan best = {0};
    for (guint i = 0; i < guesses; i++) {
        for (guint k = i; k < (most_convergence > 0 ? guesses : i + 1); k++) {
            double rate =
                k == i ? 0 : (all[k].slope - all[i].slope) / (all[k].offset - all[i].offset);
            Fan guess = {.slope = all[i].slope - rate * all[i].offset, .convergence = rate};
            Fan fan = fabs(rate) <= most_convergence ? refit(segments, guess, most_convergence > 0)
                                                     : best;
            best =
                fan.length > best.length && fabs(fan.convergence) <= most_convergence ? fan : best;
        }
    }
    return best.length > 0 ? refit(segments, best, most_convergence > 0) : best;
}

/* Its confidence is as yet only that of the fan's majority, by lengths to this power. */
static WpTilt tilt_of_fan(const GArray *segments, Fan fan, double power, const char *method)
{
    WpTilt tilt = wp_tilt_new(method);
    double members = 0, others = 1;
    for (guint i = 0; fan.length > 0 && i < segments->len; i++) {
        const Segment *segment = &g_array_index(segments, Segment, i);
        double weight = pow(segment->length, power);
        if (belongs(segment, fan)) {
            g_array_append_val(tilt.lines, segment->line);
            members += weight;
        } else {
            others += weight;
        }
    }
    tilt.skew = atan(fan.slope) * 180 / G_PI;
    tilt.confidence = wp_confidence(members / others, ENOUGH_MAJORITY);
    return tilt;
}

static WpTilt judge_uprights(const GArray *lines, const WpView *image, double most_slope)
{
    g_autoptr(GArray) segments = choose_segments(lines, image, true, most_slope + MOST_LEAN);
    Fan fan = find_fan(segments, 2 * MOST_CONVERGENCE / hypot(image->width, image->height));
    WpTilt tilt = tilt_of_fan(segments, fan, 1, "uprights");
    tilt.convergence = -fan.convergence / hypot(1, fan.slope);
    /* The roll is the slope at the centre, which uprights far to one side say little of. */
    double needed = fmax(ENOUGH_SPREAD * image->width, fabs(fan.offset) / 3);
    tilt.confidence = fmin(fmin(tilt.confidence, wp_confidence(fan.spread, needed)),
                           wp_confidence(fan.length / image->height, ENOUGH_UPRIGHTS));
    return tilt;
}

/* The mean difference of the levels just above a line and just below. */
static double measure_step(const WpImage *image, WpLine line)
{
    double sum = 0;
    for (int i = 0; i < HORIZON_SAMPLES; i++) {
        double share = (i + 0.5) / HORIZON_SAMPLES;
        int x = (int)CLAMP(line.x1 + share * (line.x2 - line.x1), 0, image->width - 1);
        int y = (int)lround(line.y1 + share * (line.y2 - line.y1));
        sum += *wp_image_at(image, x, CLAMP(y - HORIZON_SIDE, 0, image->height - 1)) -
               *wp_image_at(image, x, CLAMP(y + HORIZON_SIDE, 0, image->height - 1));
    }
    return fabs(sum) / HORIZON_SAMPLES;
}

/* A horizon, or many lines that are parallel, as those of a form are and receding ones are not. */
static WpTilt judge_levels(const GArray *lines, const WpImage *image, double most_slope)
{
    WpView view = wp_image_view(image);
    g_autoptr(GArray) segments = choose_segments(lines, &view, false, most_slope);
    Fan fan = find_fan(segments, 0);
    WpTilt tilt = tilt_of_fan(segments, fan, 2, "horizon"); /* waves are many, but short */
    double horizon = 0;
    for (guint i = 0; i < tilt.lines->len; i++) {
        WpLine line = g_array_index(tilt.lines, WpLine, i);
        double length = 0;
        for (guint k = 0; k < tilt.lines->len; k++) {
            WpLine piece = g_array_index(tilt.lines, WpLine, k);
            double apart = piece.y1 - line.y1 - fan.slope * (piece.x1 - line.x1);
            if (fabs(apart) < HORIZON_SIDE && measure_step(image, piece) >= LEAST_HORIZON_STEP)
                length += fabs(piece.x2 - piece.x1);
        }
        horizon = fmax(horizon, length);
    }
    tilt.confidence =
        fmin(tilt.confidence, fmax(wp_confidence(horizon / image->width, ENOUGH_HORIZON),
                                   wp_confidence(fan.length / image->width, ENOUGH_LEVELS)));
    return tilt;
}

/* It averages the stored values, which needs no curve and does not move an edge. */
static WpBuffer shrink(WpBackend *backend, WpView image, int factor, WpView shape)
{
    image.space = image.format.space;
    WpView colors = wp_view_floats(image);
    colors.width = shape.width;
    colors.height = shape.height;
    g_auto(WpBuffer) means = wp_buffer_new(backend, colors);
    int64_t size = (int64_t)factor << WP_VIEWPORT_BITS;
    wp_render_viewport(backend, &image, 1, (WpViewportGrid){0, 0, size, size, false},
                       (WpView[]){wp_view_premultiplied(means.view)});
    WpBuffer gray = wp_buffer_new(backend, shape);
    wp_pointwise(backend, (WpPointwise){.kind = WP_POINTWISE_MEASURE},
                 (WpView[]){wp_view_in(means.view, shape.space)}, 1, &gray.view);
    return gray;
}

static GArray *find_segments(WpBackend *backend, WpView image)
{
    double side = MIN(image.width, image.height);
    WpLineQuery query = {.bins = {1, 0.25, 0, 180},
                         .canny = &(WpCanny){1.4, NAN, NAN, WP_EDGE_CLAMP},
                         .min_votes = fmax(LEAST_SEGMENT * side, LEAST_SIDE / 2.0),
                         .max_lines = MOST_LINES,
                         .min_length = (int)fmax(LEAST_SEGMENT * side, LEAST_SIDE / 2.0),
                         .max_gap = (int)MAX(side / 100, 3)};
    g_auto(WpLineFinds) finds = wp_lines_find(backend, image, query);
    GArray *lines = wp_lines_list(&finds, query, true);
    return g_array_set_size(lines, MIN(lines->len, MOST_LINES));
}

static void enlarge(WpTilt *tilt, int factor)
{
    tilt->convergence /= factor;
    for (guint i = 0; i < tilt->lines->len; i++) {
        WpLine *line = &g_array_index(tilt->lines, WpLine, i);
        double *ends[] = {&line->x1, &line->y1, &line->x2, &line->y2};
        for (size_t k = 0; k < G_N_ELEMENTS(ends); k++)
            *ends[k] = (*ends[k] + 0.5) * factor - 0.5;
    }
}

WpTilt wp_tilt_of_scene(WpBackend *backend, WpView image, double range)
{
    int factor = wp_divide_up(MAX(image.width, image.height), LONGEST_SIDE);
    WpImage small = {
        NULL, image.width / factor, image.height / factor, {WP_U8, WP_PERCEPTUAL, 1, false}};
    if (MIN(small.width, small.height) < LEAST_SIDE)
        return wp_tilt_new("uprights");
    WpProgress whole = backend->progress;
    backend->progress = wp_progress_turn(whole, 0, 2);
    g_auto(WpBuffer) gray = shrink(backend, image, factor, wp_image_view(&small));
    backend->progress = wp_progress_turn(whole, 1, 2);
    g_autoptr(GArray) lines = find_segments(backend, gray.view);
    double most_slope = tan(range * G_PI / 180);
    WpTilt tilt = judge_uprights(lines, &gray.view, most_slope);
    if (tilt.confidence < WP_SURE) {
        g_autofree guint8 *pixels = small.pixels = g_malloc0(wp_image_bytes(&small));
        wp_backend_read(backend, &gray.view, pixels);
        wp_tilt_consult(&tilt, judge_levels(lines, &small, most_slope));
    }
    enlarge(&tilt, factor);
    return tilt;
}
