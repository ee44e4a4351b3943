/* The seeing: the usual width of an image's stars. */
#include "core/algo/quantile.h"
#include "stars.h"

enum { ROUNDS = 4, MOST_STARS = 400, FEW_STARS = 3 };
#define FIRST_GUESS 3.0
#define LEAST_GUESS 1.5
#define MOST_GUESS 27.0
#define LEAST_SNR 7.0

/* A filter that is off by this factor finds the same stars. */
#define CLOSE_ENOUGH 1.4

/* Fainter stars are measured less well, and those near the highest peak may be clipped. */
#define AMPLE_SNR 30.0
#define CLIPPED_SHARE 0.9

/* Of the best class that has a few. */
static double median_width(const GArray *list)
{
    const WpStar *stars = (const WpStar *)list->data;
    double highest = 0;
    for (guint i = 0; i < list->len; i++)
        highest = fmax(highest, stars[i].peak);
    float widths[MOST_STARS];
    int count = 0;
    for (int strictness = 2; strictness >= 0 && count < FEW_STARS; strictness--) {
        count = 0;
        for (guint i = 0; i < list->len; i++)
            if ((strictness < 1 || stars[i].peak < CLIPPED_SHARE * highest) &&
                (strictness < 2 || stars[i].snr >= AMPLE_SNR))
                widths[count++] = (float)stars[i].fwhm;
    }
    return wp_quantile(widths, count, 0.5);
}

double wp_stars_measure_width(WpBackend *backend, WpView image, WpStarSearch search)
{
    WpProgress whole = backend->progress;
    double guess = FIRST_GUESS, width = NAN;
    for (int round = 0; round < ROUNDS && wp_backend_ok(backend); round++) {
        g_autoptr(WpKernel) kernel = wp_stars_gaussian(guess);
        g_autoptr(GArray) stars = g_array_new(FALSE, FALSE, sizeof(WpStar));
        WpStarSearch trial = {
            kernel,          LEAST_SNR,        2 * guess,          MOST_STARS,
            search.rounding, search.selection, search.start_share, .measures = true};
        backend->progress = wp_progress_part(whole, 1 - exp2(-round), 1 - exp2(-round - 1));
        g_auto(WpBuffer) response = wp_stars_find(backend, image, trial, stars);
        width = stars->len ? median_width(stars) : width;
        double next = stars->len ? fmax(width, LEAST_GUESS) : FIRST_GUESS * guess;
        if (fmax(next / guess, guess / next) < CLOSE_ENOUGH || (!stars->len && next > MOST_GUESS))
            break;
        guess = next;
    }
    return width;
}
