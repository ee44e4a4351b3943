#include "stars.h"

#include "core/backend/primitives/find-star-peaks.h"
#include "core/backend/primitives/measure-sky.h"
#include "core/backend/primitives/pointwise.h"
#include "core/backend/primitives/subtract-background.h"

/* A cell of the sky must be far wider than a star, and hold enough samples to know its noise. */
enum { MIN_CELL = 64, CELL_WIDTHS = 16 };

/* The first pass takes a gradient for noise, and so catches only the hottest pixels. */
enum { BACKGROUND_PASSES = 2 };

/* A star's neighbours hold a known share of a pixel. One is hot where they have well under that,
 * unless stars are themselves no wider than a pixel. */
#define SUPPORT_MARGIN 0.4
#define MAX_SUPPORT 0.2
#define LEAST_NEIGHBOUR_SHARE 0.15

/* The widest star that is measured, and what a star needs for each further kernel's width. */
#define MOST_WIDTH 40.0
#define SNR_A_WIDTH 4.0

/* The kernel's positive part is taken as the star's profile. */
typedef struct {
    double scale;      /* that makes a star's response its height */
    double area;       /* flux over height */
    double noise_gain; /* of the scaled kernel */
    double kept;       /* the share of the response that is left one pixel from the centre */
    double x, y;       /* the profile's centre, from the kernel's anchor */
} Profile;

static Profile measure_profile(const WpKernel *kernel)
{
    double top = 0, sum = 0, match = 0, squares = 0, across = 0, down = 0, x = 0, y = 0;
    const double *k = kernel->weights;
    for (int row = 0; row < kernel->height; row++) {
        for (int column = 0; column < kernel->width; column++, k++) {
            double weight = *k / kernel->magnitude, star = MAX(weight, 0);
            top = MAX(top, star);
            sum += star;
            match += star * star;
            squares += weight * weight;
            across += column > 0 ? star * k[-1] / kernel->magnitude : 0;
            down += row > 0 ? star * k[-kernel->width] / kernel->magnitude : 0;
            x += star * (column - (kernel->width >> 1));
            y += star * (row - (kernel->height >> 1));
        }
    }
    return (Profile){.scale = top / match / kernel->magnitude,
                     .area = sum / top,
                     .noise_gain = sqrt(squares) * top / match,
                     .kept = MAX(0, MIN(across, down) / match),
                     .x = x / sum,
                     .y = y / sum};
}

static double width_of(Profile profile)
{
    return WP_FWHM_SIGMAS * sqrt(profile.area / (2 * G_PI));
}

double wp_stars_width(const WpKernel *kernel)
{
    return width_of(measure_profile(kernel));
}

/* Aligning frames leaves black margins. Where much of the sky is well above black, no pixel of it
 * can be 0. */
static bool sky_is_above_black(WpBackend *backend, WpSky sky, const WpView *cells)
{
    enum { SIGMAS = 3, ONE_IN = 4 };
    int count = sky.columns * sky.rows, above = 0;
    g_autofree WpSkyCell *measured = g_new0(WpSkyCell, count);
    wp_measure_sky(backend, sky.data, sky);
    wp_backend_read(backend, cells, measured);
    for (int i = 0; i < count; i++)
        above += measured[i].level > SIGMAS * MAX(measured[i].noise, sky.least_noise);
    return ONE_IN * above > count;
}

/* The first pass's mesh stays in `sky`, as the image's level. That of the next has what is left,
 * and the noise. */
static WpBuffer subtract_background(WpBackend *backend, WpView gray, WpSky sky, WpSkyCell *rest,
                                    Profile profile)
{
    double neighbour = profile.kept * profile.kept;
    double support =
        neighbour < LEAST_NEIGHBOUR_SHARE ? 0 : MIN(MAX_SUPPORT, SUPPORT_MARGIN * neighbour);
    WpBuffer current = wp_buffer_borrow(gray);
    WpProgress whole = backend->progress;
    for (int pass = 0; pass < BACKGROUND_PASSES; pass++, sky.cells = rest) {
        backend->progress = wp_progress_turn(whole, pass, BACKGROUND_PASSES);
        WpBuffer next = wp_buffer_new(backend, gray);
        wp_measure_sky(backend, current.view.pixels, sky);
        wp_subtract_background(backend, (WpSkySubtraction){current.view.pixels, sky, (float)support,
                                                           next.view.pixels});
        wp_buffer_replace(&current, next);
    }
    return current;
}

static int compare_peaks(const void *first, const void *second)
{
    const WpPeak *a = first, *b = second;
    if (a->height != b->height)
        return a->height < b->height ? 1 : -1;
    if (a->y != b->y)
        return a->y > b->y ? 1 : -1;
    if (a->x != b->x)
        return a->x > b->x ? 1 : -1;
    return (a->snr < b->snr) - (a->snr > b->snr);
}

/* The peaks that are kept lie in a grid so fine that no two can share a square. */
static void *square_of(const WpPeak *peak, double separation, int dx, int dy)
{
    enum { SQUARES_A_ROW = 4 * WP_MAX_SIDE + 21, MARGIN = 4 };
    double side = separation / 1.5;
    gsize x = (gsize)(peak->x / side + MARGIN + dx), y = (gsize)(peak->y / side + MARGIN + dy);
    return GSIZE_TO_POINTER(y * SQUARES_A_ROW + x);
}

static bool is_crowded(GHashTable *kept, const WpPeak *peak, double separation)
{
    for (int i = 0; i < 25; i++) {
        const WpPeak *other =
            g_hash_table_lookup(kept, square_of(peak, separation, i % 5 - 2, i / 5 - 2));
        if (other && hypotf(other->x - peak->x, other->y - peak->y) < separation)
            return true;
    }
    return false;
}

static void keep_brightest(GArray *peaks, WpStarSearch search, Profile profile, GArray *stars)
{
    g_array_sort(peaks, compare_peaks);
    g_autoptr(GHashTable) kept = g_hash_table_new(NULL, NULL);
    /* A flat top has several peaks, which all arrive at its centre. */
    double separation = MAX(search.min_separation, 1);
    int total = 0;
    for (guint i = 0; i < peaks->len && (search.total || total < search.max_stars); i++) {
        WpPeak *peak = &g_array_index(peaks, WpPeak, i);
        if (is_crowded(kept, peak, separation))
            continue;
        g_hash_table_insert(kept, square_of(peak, separation, 0, 0), peak);
        WpStar star = {peak->x + profile.x, peak->y + profile.y, peak->height * profile.area,
                       .snr = peak->snr};
        if (total++ < search.max_stars)
            g_array_append_val(stars, star);
    }
    if (search.total)
        *search.total = total;
}

/* A faint star cannot be told from its neighbours, so its width may not stray far. */
static void measure(WpBackend *backend, const WpView *subtracted, WpStarSurvey survey, GArray *list)
{
    double width = survey.width;
    WpStar *stars = (WpStar *)list->data;
    g_autofree WpStarShape *shapes = g_new(WpStarShape, list->len);
    for (guint i = 0; i < list->len; i++) {
        double most = fmin(width * (1 + stars[i].snr / SNR_A_WIDTH), fmax(MOST_WIDTH, 2 * width));
        shapes[i] = (WpStarShape){(float)stars[i].x, (float)stars[i].y, .most_fwhm = (float)most};
    }
    g_auto(WpBuffer) there =
        wp_buffer_new_floats(backend, sizeof *shapes / sizeof(float), (int)list->len);
    wp_backend_write(backend, shapes, &there.view);
    survey.values = subtracted->pixels;
    survey.stars = there.view.pixels;
    survey.count = (int)list->len;
    wp_measure_stars(backend, &survey);
    wp_backend_read(backend, &there.view, shapes);
    for (guint i = 0; i < list->len; i++) {
        WpStarShape shape = shapes[i];
        stars[i] =
            (WpStar){stars[i].x, stars[i].y,       stars[i].flux, stars[i].snr, shape.aperture,
                     shape.fwhm, shape.elongation, shape.peak,    shape.sky};
    }
}

static WpBuffer to_plane(WpBackend *backend, WpPointwiseKind kind, WpView image)
{
    WpBuffer plane = wp_buffer_new(backend, wp_view_gray(image));
    wp_pointwise(backend, (WpPointwise){.kind = kind}, &image, 1, &plane.view);
    return plane;
}

static WpBuffer new_cells(WpBackend *backend, WpSky sky)
{
    return wp_buffer_new_floats(backend, 2 * sky.columns, sky.rows);
}

/* Measured on the response, the noise is right also where pixels are not independent. */
static GArray *find_peaks(WpBackend *backend, WpPeakSearch how, const WpView *selected)
{
    g_auto(WpBuffer) cells = new_cells(backend, how.sky), rough = new_cells(backend, how.sky);
    g_auto(WpBuffer) selection =
        selected ? to_plane(backend, WP_POINTWISE_COPY, *selected) : (WpBuffer){0};
    how.selection = selection.view.pixels;
    how.sky.least_noise *= how.noise_gain;
    how.sky.cells = cells.view.pixels;
    WpSky lagged = how.sky;
    lagged.cells = how.rough_cells = rough.view.pixels;
    lagged.lag = (int)ceilf(WP_FLANK_DISTANCE * how.width);
    WpProgress whole = backend->progress;
    backend->progress = wp_progress_part(whole, 0, 0.2);
    wp_measure_sky(backend, how.response, how.sky);
    backend->progress = wp_progress_part(whole, 0.2, 0.5);
    wp_measure_sky(backend, how.response, lagged);
    backend->progress = wp_progress_part(whole, 0.5, 1);
    GArray *peaks = g_array_new(FALSE, FALSE, sizeof(WpPeak));
    wp_find_star_peaks(backend, &how, peaks);
    return peaks;
}

WpBuffer wp_stars_find(WpBackend *backend, WpView image, WpStarSearch search, GArray *stars)
{
    Profile profile = measure_profile(search.kernel);
    double width = width_of(profile), cell = MAX(MIN_CELL, CELL_WIDTHS * width);
    WpProgress whole = backend->progress;
    backend->progress = wp_progress_part(whole, 0, 0.15);
    g_auto(WpBuffer) gray = to_plane(backend, WP_POINTWISE_MEASURE, image);
    WpSky sky = {.columns = MAX(1, (int)lround(image.width / cell)),
                 .rows = MAX(1, (int)lround(image.height / cell)),
                 .width = image.width,
                 .height = image.height,
                 .data = gray.view.pixels,
                 .least_noise = (float)search.rounding};
    g_auto(WpBuffer) cells = new_cells(backend, sky), rest = new_cells(backend, sky);
    sky.cells = cells.view.pixels;
    sky.zero_is_missing = sky_is_above_black(backend, sky, &cells.view);
    backend->progress = wp_progress_part(whole, 0.15, 0.5);
    g_auto(WpBuffer) subtracted =
        subtract_background(backend, gray.view, sky, rest.view.pixels, profile);

    WpBuffer response = wp_buffer_new(backend, gray.view);
    backend->progress = wp_progress_part(whole, 0.5, 0.6);
    wp_convolve(backend, &subtracted.view, &response.view,
                (WpConvolution){.kernel = search.kernel,
                                .scale = profile.scale,
                                .correlates = true,
                                .edge = WP_EDGE_ZERO,
                                .frames = 1,
                                .start_share = search.start_share});
    backend->progress = wp_progress_part(whole, 0.6, 0.95);
    g_autoptr(GArray) peaks = find_peaks(backend,
                                         (WpPeakSearch){.response = response.view.pixels,
                                                        .sky = sky,
                                                        .pixel_cells = rest.view.pixels,
                                                        .noise_gain = (float)profile.noise_gain,
                                                        .width = (float)width,
                                                        .min_snr = (float)search.min_snr,
                                                        .drop = (float)(1 - profile.kept),
                                                        .max_radius = (int)cell},
                                         search.selection);
    keep_brightest(peaks, search, profile, stars);
    backend->progress = wp_progress_part(whole, 0.95, 1);
    if (search.measures && stars->len > 0)
        measure(backend, &subtracted.view,
                (WpStarSurvey){.sky = sky, .rest = rest.view.pixels, .width = (float)width}, stars);
    return response;
}
