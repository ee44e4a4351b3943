#include "cutout.h"

#include "core/algo/quantile.h"
#include "core/algo/stars/stars.h"
#include "core/maths/stars/sky.h"

enum { LOBES = 3, FIT_ROUNDS = 12 };

/* Of a peak over the noise of the rim. */
#define LEAST_SNR 10

/* No pixel may be missing within so many widths. */
#define WHOLE_WIDTHS 2

/* A trailed star may be this much longer than it is wide. A narrower peak is a hot pixel. */
#define MOST_ELONGATION 4.0
#define LEAST_FWHM 1.2

static double above_sky(const WpCutout *cutout, int x, int y)
{
    int last = cutout->side - 1;
    float value = cutout->pixels[CLAMP(y, 0, last) * cutout->side + CLAMP(x, 0, last)];
    return isnan(value) ? 0 : value - cutout->sky;
}

/* Returns its noise. */
static double measure_sky(WpCutout *cutout)
{
    int side = cutout->side, count = 0;
    g_autofree float *rim = g_new(float, side *side);
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            if (MIN(x, y) < 2 || MAX(x, y) >= side - 2)
                rim[count++] = cutout->pixels[y * side + x];
    cutout->sky = wp_quantile(rim, count, 0.5);
    return (wp_quantile(rim, count, 0.75) - wp_quantile(rim, count, 0.25)) / WP_QUARTILES_APART;
}

/* Moments under a Gaussian window, which settles at the star's own width. It then halves their
 * variance. Returns the elongation. */
static double fit(WpCutout *cutout)
{
    double elongation = INFINITY;
    for (int round = 0; round < FIT_ROUNDS && cutout->fwhm >= LEAST_FWHM / 2; round++) {
        double sigma = cutout->fwhm / WP_FWHM_SIGMAS, sum = 0, x = 0, y = 0, xx = 0, yy = 0, xy = 0;
        int reach = (int)MIN(ceil(4 * sigma), cutout->side);
        for (int v = (int)cutout->y - reach; v <= (int)cutout->y + reach + 1; v++) {
            for (int u = (int)cutout->x - reach; u <= (int)cutout->x + reach + 1; u++) {
                double dx = u - cutout->x, dy = v - cutout->y;
                double weight =
                    above_sky(cutout, u, v) * exp(-(dx * dx + dy * dy) / (2 * sigma * sigma));
                sum += weight;
                x += weight * dx, y += weight * dy;
                xx += weight * dx * dx, yy += weight * dy * dy, xy += weight * dx * dy;
            }
        }
        if (!(sum > 0 && xx > 0 && yy > 0 && hypot(x, y) < sum * cutout->side / FIT_ROUNDS))
            return INFINITY;
        cutout->x += x / sum;
        cutout->y += y / sum;
        cutout->fwhm = WP_FWHM_SIGMAS * sqrt((xx + yy) / sum);
        double spread = hypot(xx - yy, 2 * xy);
        elongation = sqrt((xx + yy + spread) / (xx + yy - spread));
    }
    return elongation;
}

bool wp_cutout_measure(WpCutout *cutout, double guess)
{
    int side = cutout->side, middle = side / 2;
    double noise = measure_sky(cutout);
    cutout->peak = 0;
    for (int i = 0; i < side * side; i++) {
        int x = i % side, y = i / side;
        if (MAX(abs(x - middle), abs(y - middle)) > WHOLE_WIDTHS * guess)
            continue;
        if (isnan(cutout->pixels[i]))
            return false;
        cutout->peak = MAX(cutout->peak, above_sky(cutout, x, y));
    }
    cutout->snr = cutout->peak / noise;
    cutout->x = cutout->y = middle;
    cutout->fwhm = guess;
    return cutout->snr > LEAST_SNR && fit(cutout) < MOST_ELONGATION && cutout->fwhm >= LEAST_FWHM &&
           hypot(cutout->x - middle, cutout->y - middle) < cutout->fwhm / 2;
}

/* Lanczos's window keeps a narrow star's width, which a cubic would add to. */
static void find_weights(double fraction, double weights[2 * LOBES])
{
    double sum = 0;
    for (int i = 0; i < 2 * LOBES; i++) {
        double angle = G_PI * (i - LOBES + 1 - fraction);
        sum += weights[i] =
            fabs(angle) < 1e-9 ? 1 : LOBES * sin(angle) * sin(angle / LOBES) / (angle * angle);
    }
    for (int i = 0; i < 2 * LOBES; i++)
        weights[i] /= sum;
}

double wp_cutout_sample(const WpCutout *cutout, double x, double y)
{
    int left = (int)floor(x += cutout->x), top = (int)floor(y += cutout->y);
    double across[2 * LOBES], down[2 * LOBES], sum = 0;
    find_weights(x - left, across);
    find_weights(y - top, down);
    for (int v = 0; v < 2 * LOBES; v++)
        for (int u = 0; u < 2 * LOBES; u++)
            sum +=
                across[u] * down[v] * above_sky(cutout, left + u - LOBES + 1, top + v - LOBES + 1);
    return sum;
}

double wp_cutout_half_width(const WpCutout *cutout)
{
    enum { RAYS = 16, HALVINGS = 14 };
    double half = wp_cutout_sample(cutout, 0, 0) / 2, squares = 0;
    for (int ray = 0; ray < RAYS; ray++) {
        double radius = 0, angle = 2 * G_PI * ray / RAYS;
        for (int i = 0; i < HALVINGS; i++) {
            double further = radius + ldexp(cutout->side / 4.0, -i);
            if (wp_cutout_sample(cutout, further * cos(angle), further * sin(angle)) > half)
                radius = further;
        }
        squares += radius * radius;
    }
    return 2 * sqrt(squares / RAYS);
}
