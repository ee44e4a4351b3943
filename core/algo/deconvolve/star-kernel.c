#include "star-kernel.h"

#include <glib/gi18n-lib.h>

#include "core/algo/quantile.h"
#include "core/backend/primitives/lucy-plane.h"
#include "core/backend/primitives/pointwise.h"
#include "cutout.h"

enum { LEAST_STARS = 3, AMPLE_STARS = 50, MOST_TRIES = 400, MOST_NEIGHBOURS = 20000 };
#define NEIGHBOUR_SNR 6
#define BRIGHT_SNR 20
#define AMPLE_SNR 100 /* beyond it, all stars weigh the same */

/* The search starts from this width, and again wherever the stars turn out much wider. */
#define FIRST_FWHM 3.0
#define MOST_FWHM 40.0
#define WIDER 1.4

/* The kernel's radius, and that of the core by whose flux stars are scaled, in widths. */
#define KERNEL_WIDTHS 3.0
#define CORE_WIDTHS 1.0

/* A fainter neighbour, by flux, drowns in the median. */
#define HARMLESS_SHARE 0.05

/* Stars share one width, where galaxies, doubles and cosmic rays each have their own. */
#define WIDTH_TOLERANCE 1.12

/* Where several pixels share the highest value, stars that come near it count as clipped. */
enum { CLIPPED_PIXELS = 5 };
#define MOST_OF_CEILING 0.95

#define BLACK_DEVIATIONS 5

typedef struct {
    float *pixels;
    GArray *members; /* WpCutouts of those pixels */
    int radius;
    double fwhm; /* that is typical of the members; 0 without any */
} Gathering;

static void gathering_clear(Gathering *gathering)
{
    g_free(gathering->pixels);
    g_clear_pointer(&gathering->members, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Gathering, gathering_clear)

static bool is_lone(const GArray *stars, const WpStar *star, double distance)
{
    for (const WpStar *other = (WpStar *)stars->data;
         other < (WpStar *)stars->data + stars->len && other->flux > HARMLESS_SHARE * star->flux;
         other++)
        if (other != star && fabs(other->x - star->x) < distance &&
            fabs(other->y - star->y) < distance)
            return false;
    return true;
}

/* Where there are many, the tries also reach down to those that are too faint to be clipped. */
static GArray *choose_tries(const GArray *stars, double distance)
{
    guint bright = MIN(stars->len, AMPLE_STARS);
    while (bright < stars->len && g_array_index(stars, WpStar, bright).snr >= BRIGHT_SNR)
        bright++;
    GArray *tries = g_array_new(FALSE, FALSE, sizeof(WpStar));
    for (guint i = 0; i < bright; i += 1 + bright / MOST_TRIES)
        if (is_lone(stars, &g_array_index(stars, WpStar, i), distance))
            g_array_append_val(tries, g_array_index(stars, WpStar, i));
    return tries;
}

static float *cut_out(WpBackend *backend, WpView image, const GArray *tries, int side)
{
    float *pixels = g_new0(float, (size_t)side *side * tries->len);
    if (!tries->len)
        return pixels;
    g_auto(WpBuffer) gray = wp_buffer_new(backend, wp_view_gray(image));
    wp_pointwise(backend, (WpPointwise){.kind = WP_POINTWISE_MEASURE}, &image, 1, &gray.view);
    g_auto(WpBuffer) stack = wp_buffer_new_floats(backend, side, side * (int)tries->len);
    for (int i = 0; i < (int)tries->len; i++) {
        WpStar star = g_array_index(tries, WpStar, i);
        WpLucyPlane place = {
            .margin = {side / 2 - (int)lround(star.x), side / 2 - (int)lround(star.y)}};
        wp_lucy_plane(backend, WP_LUCY_CUT, place, &gray.view, 1,
                      (WpView[]){wp_view_rows(stack.view, i * side, side)});
    }
    wp_backend_read(backend, &stack.view, pixels);
    return pixels;
}

static double find_ceiling(const float *pixels, size_t count)
{
    float ceiling = -INFINITY;
    size_t reaching = 0;
    for (size_t i = 0; i < count; i++) {
        reaching = pixels[i] > ceiling ? 1 : reaching + (pixels[i] == ceiling);
        ceiling = pixels[i] > ceiling ? pixels[i] : ceiling;
    }
    return reaching >= CLIPPED_PIXELS ? ceiling : INFINITY;
}

static bool are_alike(double fwhm, double other)
{
    return fwhm < WIDTH_TOLERANCE * other && other < WIDTH_TOLERANCE * fwhm;
}

static void keep_typical(Gathering *gathering)
{
    GArray *members = gathering->members;
    const WpCutout *all = (WpCutout *)members->data;
    double most = 0;
    for (guint i = 0; i < members->len; i++) {
        double support = 0, widths = 0;
        for (guint k = 0; k < members->len; k++) {
            double weight = are_alike(all[i].fwhm, all[k].fwhm) * MIN(all[k].snr, AMPLE_SNR);
            support += weight;
            widths += weight * all[k].fwhm;
        }
        gathering->fwhm = support > most ? widths / support : gathering->fwhm;
        most = MAX(most, support);
    }
    for (guint i = members->len; i-- > 0;)
        if (!are_alike(all[i].fwhm, gathering->fwhm))
            g_array_remove_index(members, i);
    g_array_set_size(members, MIN(members->len, AMPLE_STARS));
}

static Gathering gather(WpBackend *backend, WpView image, WpStarSearch search, double fwhm)
{
    g_autoptr(WpKernel) filter = wp_stars_gaussian(fwhm);
    search.kernel = filter;
    search.min_separation = fwhm;
    g_autoptr(GArray) stars = g_array_new(FALSE, FALSE, sizeof(WpStar));
    WpBuffer response = wp_stars_find(backend, image, search, stars);
    wp_buffer_clear(&response);

    int radius = (int)ceil(KERNEL_WIDTHS * WIDER * fwhm), side = 2 * radius + 5;
    g_autoptr(GArray) tries = choose_tries(stars, KERNEL_WIDTHS * fwhm);
    Gathering gathering = {cut_out(backend, image, tries, side),
                           g_array_new(FALSE, FALSE, sizeof(WpCutout)), .radius = radius};
    double ceiling = find_ceiling(gathering.pixels, (size_t)side * side * tries->len);
    for (guint i = 0; i < tries->len; i++) {
        WpCutout member = {gathering.pixels + (size_t)i * side * side, .side = side};
        if (wp_cutout_measure(&member, fwhm) &&
            member.peak < MOST_OF_CEILING * (ceiling - member.sky))
            g_array_append_val(gathering.members, member);
    }
    keep_typical(&gathering);
    return gathering;
}

typedef struct {
    float value, weight;
} Vote;

static float weighted_median(Vote *votes, guint count)
{
    qsort(votes, count, sizeof *votes, wp_compare_floats);
    double rest = 0;
    for (guint i = 0; i < count; i++)
        rest += votes[i].weight / 2;
    for (; count > 1 && rest > votes->weight; count--)
        rest -= votes++->weight;
    return votes->value;
}

static float *stack_members(const Gathering *gathering, int radius)
{
    int side = 2 * radius + 1, cells = side * side;
    guint count = gathering->members->len;
    g_autofree Vote *votes = g_new(Vote, (size_t)cells * count);
    for (guint k = 0; k < count; k++) {
        const WpCutout *member = &g_array_index(gathering->members, WpCutout, k);
        float weight = (float)pow(MIN(member->snr, AMPLE_SNR), 2);
        double core = 0;
        for (int i = 0; i < cells; i++) {
            int x = i % side - radius, y = i / side - radius;
            Vote vote = {(float)wp_cutout_sample(member, x, y), weight};
            votes[i * count + k] = vote;
            core += hypot(x, y) <= CORE_WIDTHS * gathering->fwhm ? vote.value : 0;
        }
        for (int i = 0; i < cells; i++)
            votes[i * count + k].value /= (float)core;
    }
    float *stacked = g_new(float, cells);
    for (int i = 0; i < cells; i++)
        stacked[i] = weighted_median(votes + i * count, count);
    return stacked;
}

/* The kernel ends at the first ring that is lost in the noise, whose positive half would else make
 * wings that no star has. */
static WpKernel *cut_off_noise(const float *stacked, int radius)
{
    int side = 2 * radius + 1;
    double *weights = g_new0(double, side *side);
    g_autofree int *rings = g_new(int, side *side);
    g_autofree double *sums = g_new0(double, side), *squares = g_new0(double, side);
    for (int i = 0; i < side * side; i++) {
        int x = i % side - radius, y = i / side - radius;
        rings[i] = (int)lround(hypot(x, y));
        sums[rings[i]] += stacked[i];
        squares[rings[i]] += stacked[i] * stacked[i];
    }
    int last = 1;
    while (last < radius && sums[last + 1] > 2 * sqrt(squares[last + 1]))
        last++;
    for (int i = 0; i < side * side; i++)
        weights[i] = rings[i] <= last ? stacked[i] : 0;
    return wp_kernel_new(side, side, weights, NULL);
}

WpStarKernel wp_star_kernel(WpBackend *backend, WpView image, WpComponent precision,
                            double start_share)
{
    WpStarSearch search = {.min_snr = NEIGHBOUR_SNR,
                           .max_stars = MOST_NEIGHBOURS,
                           .rounding = wp_half_a_level(precision),
                           .start_share = start_share};
    double guess = FIRST_FWHM;
    g_auto(Gathering) gathering = gather(backend, image, search, guess);
    while (gathering.fwhm > WIDER * guess && gathering.fwhm < MOST_FWHM) {
        guess = gathering.fwhm;
        gathering_clear(&gathering);
        gathering = gather(backend, image, search, guess);
    }
    int count = (int)gathering.members->len;
    if (wp_backend_ok(backend) && count < LEAST_STARS)
        wp_refuse(&backend->error,
                  _("kernel=stars: too few stars. It needs %d that are bright, unsaturated and "
                    "alone, and found %d"),
                  LEAST_STARS, count);
    if (!wp_backend_ok(backend))
        return (WpStarKernel){.fwhm = NAN};

    int radius = MIN((int)ceil(KERNEL_WIDTHS * gathering.fwhm), gathering.radius);
    g_autofree float *stacked = stack_members(&gathering, radius);
    const WpCutout *first = (WpCutout *)gathering.members->data;
    WpCutout mean = {stacked, 2 * radius + 1, .x = radius, .y = radius};
    return (WpStarKernel){cut_off_noise(stacked, radius), count, wp_cutout_half_width(&mean),
                          first->sky > BLACK_DEVIATIONS * first->peak / first->snr};
}
