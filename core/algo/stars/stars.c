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

static WpBuffer subtract_background(WpBackend *backend, WpView gray, WpSky sky, Profile profile)
{
    double neighbour = profile.kept * profile.kept;
    double support =
        neighbour < LEAST_NEIGHBOUR_SHARE ? 0 : MIN(MAX_SUPPORT, SUPPORT_MARGIN * neighbour);
    WpBuffer current = wp_buffer_borrow(gray);
    WpProgress whole = backend->progress;
    for (int pass = 0; pass < BACKGROUND_PASSES; pass++) {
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
    for (guint i = 0; i < peaks->len && (int)stars->len < search.max_stars; i++) {
        WpPeak *peak = &g_array_index(peaks, WpPeak, i);
        if (is_crowded(kept, peak, separation))
            continue;
        g_hash_table_insert(kept, square_of(peak, separation, 0, 0), peak);
        WpStar star = {peak->x + profile.x, peak->y + profile.y, peak->height * profile.area,
                       peak->snr};
        g_array_append_val(stars, star);
    }
}

static WpBuffer to_plane(WpBackend *backend, WpPointwiseKind kind, WpView image)
{
    WpBuffer plane = wp_buffer_new(backend, wp_view_gray(image));
    wp_pointwise(backend, (WpPointwise){.kind = kind}, &image, 1, &plane.view);
    return plane;
}

WpBuffer wp_stars_find(WpBackend *backend, WpView image, WpStarSearch search, GArray *stars)
{
    Profile profile = measure_profile(search.kernel);
    double cell = MAX(MIN_CELL, CELL_WIDTHS * width_of(profile));
    WpProgress whole = backend->progress;
    backend->progress = wp_progress_part(whole, 0, 0.2);
    g_auto(WpBuffer) gray = to_plane(backend, WP_POINTWISE_MEASURE, image);
    WpSky sky = {.columns = MAX(1, (int)lround(image.width / cell)),
                 .rows = MAX(1, (int)lround(image.height / cell)),
                 .width = image.width,
                 .height = image.height,
                 .data = gray.view.pixels,
                 .least_noise = (float)search.rounding};
    g_auto(WpBuffer) cells = wp_buffer_new_floats(backend, 2 * sky.columns, sky.rows);
    sky.cells = cells.view.pixels;
    sky.zero_is_missing = sky_is_above_black(backend, sky, &cells.view);

    backend->progress = wp_progress_part(whole, 0.2, 0.6);
    g_auto(WpBuffer) subtracted = subtract_background(backend, gray.view, sky, profile);
    WpBuffer response = wp_buffer_new(backend, gray.view);
    backend->progress = wp_progress_part(whole, 0.6, 0.75);
    wp_convolve(backend, &subtracted.view, &response.view,
                (WpConvolution){.kernel = search.kernel,
                                .scale = profile.scale,
                                .correlates = true,
                                .edge = WP_EDGE_ZERO,
                                .frames = 1,
                                .start_share = search.start_share});
    wp_buffer_clear(&subtracted);

    /* Measured on the response, the noise is right also where pixels are not independent. */
    sky.least_noise *= (float)profile.noise_gain;
    backend->progress = wp_progress_part(whole, 0.75, 0.85);
    wp_measure_sky(backend, response.view.pixels, sky);
    g_auto(WpBuffer) selection =
        search.selection ? to_plane(backend, WP_POINTWISE_COPY, *search.selection) : (WpBuffer){0};
    g_autoptr(GArray) peaks = g_array_new(FALSE, FALSE, sizeof(WpPeak));
    backend->progress = wp_progress_part(whole, 0.85, 1);
    wp_find_star_peaks(backend,
                       &(WpPeakSearch){.response = response.view.pixels,
                                       .selection = selection.view.pixels,
                                       .sky = sky,
                                       .min_snr = (float)search.min_snr,
                                       .drop = (float)(1 - profile.kept),
                                       .max_radius = (int)cell},
                       peaks);
    keep_brightest(peaks, search, profile, stars);
    return response;
}
