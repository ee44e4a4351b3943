/* What is measured of each star, and what must not pass for one. */
#include "tests/support/devices.h"
#include "tests/support/fields.h"

#define SKY 0.1
#define NOISE 0.002

enum { SIDE = 400, PIXELS = SIDE * SIDE };

static WpResult *find(Device *device, const char *options, const WpImage *image)
{
    g_autofree char *steps = g_strconcat("stars target=none ", options, NULL);
    return run_input(device, steps, (WpInput){.image = image});
}

static double width_taken(const WpResult *result)
{
    return wp_options_number(&wp_recipe_step(result->recipe, 0)->options, 0);
}

static void test_any_seeing(Device *device)
{
    static const double widths[] = {2, 3.5, 7, 12};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(widths); i++) {
        double fwhm = widths[i / 2];
        g_auto(Field) field = field_new((int)(48 * fwhm), (int)(32 * fwhm), SKY, NOISE, i);
        field_scatter(&field, (int)(16 * fwhm), fwhm, 600, 2000);
        g_autoptr(WpResult) result = find(device, i % 2 ? "fwhm=auto" : "", field.image);
        g_assert_cmpfloat_with_epsilon(width_taken(result), i % 2 ? fwhm : 3, 0.03 * fwhm);
        for (guint k = 0; k < field.stars->len; k++) {
            double off = 0;
            Star star = g_array_index(field.stars, Star, k),
                 got = nearest_star(result->findings->list, star, &off);
            g_assert_cmpfloat_with_epsilon(got.aperture / star.flux, 1, 0.03);
            g_assert_cmpfloat_with_epsilon(got.fwhm / fwhm, 1, 0.05);
            g_assert_cmpfloat(got.elongation, <, 1.1);
            g_assert_cmpfloat_with_epsilon(got.peak / star.peak, 1, 1.3 / fwhm / fwhm + 0.05);
            g_assert_cmpfloat_with_epsilon(got.sky, SKY, 0.3 * NOISE);
        }
    }
}

/* Moffat's profile, drawn out along a diagonal, on a slope. */
static void test_wings_and_elongation(Device *device)
{
    g_auto(Field) field = field_new(SIDE, SIDE, SKY, NOISE, 1);
    double core = 5 / (2 * sqrt(cbrt(2) - 1));
    for (int at = 0; at < PIXELS; at++) {
        double x = at % SIDE % 100 - 50.3, y = at / SIDE % 100 - 49.6;
        double square = (pow(x + y, 2) / 1.5 + pow(x - y, 2) * 1.5) / 2 / core / core;
        *field_at(&field, at % SIDE, at / SIDE) +=
            (float)(0.5 * pow(1 + square, -3) + 0.1 * NOISE * (at % SIDE));
    }
    g_autoptr(WpResult) result = find(device, "fwhm=auto max-stars=5", field.image);
    g_assert_cmpfloat_with_epsilon(width_taken(result), 5, 0.5);
    Star star = star_at(result->findings->list, 0);
    g_assert_cmpfloat_with_epsilon(star.elongation, 1.5, 0.15);
    g_assert_cmpfloat_with_epsilon(star.aperture / (0.5 * G_PI * core * core / 2), 1, 0.04);
    g_assert_cmpfloat_with_epsilon(star.sky, SKY + 0.1 * NOISE * star.x, 0.3 * NOISE);
    g_assert_cmpfloat(result->findings->numbers[0], ==, 16);
    g_assert_nonnull(strstr(result->findings->warning, "5 brightest of 16"));
}

/* Its sums take only a lattice of the pixels. */
static void test_huge_star(Device *device)
{
    g_auto(Field) field = field_new(900, 900, SKY, NOISE, 1);
    field_add(&field, 450.3, 449.6, 60, 9000);
    g_autoptr(WpResult) result = find(device, "fwhm=60", field.image);
    Star star = star_at(result->findings->list, 0);
    g_assert_cmpfloat_with_epsilon(star.aperture / g_array_index(field.stars, Star, 0).flux, 1,
                                   0.03);
    g_assert_cmpfloat_with_epsilon(star.fwhm, 60, 2);
}

static void test_no_star_to_measure(Device *device)
{
    g_auto(Field) field = field_new(150, 100, SKY, NOISE, 2);
    g_autoptr(WpResult) result = find(device, "fwhm=auto", field.image);
    g_assert_cmpfloat(width_taken(result), ==, 3);
    g_assert_nonnull(strstr(result->findings->warning, "No star"));
}

typedef enum { NEBULA, STEP, FAINT_TRAIL, FLICKERING_TRAIL, SPIKES, MOSAIC, KINDS } Kind;

/* In deviations of the noise. */
static double structure(Kind kind, int x, int y)
{
    double off = (y - 150 - 0.3 * x) / hypot(1, 0.3),
           along = (x - 200 + 0.3 * (y - 210)) / hypot(1, 0.3);
    switch (kind) {
    case NEBULA:
        return 15 * (1 + tanh((x - 180 - 0.2 * y) / 15));
    case STEP:
        return 1.6 * (x >= 192);
    case FAINT_TRAIL:
        return 3 * exp(-off * off / 3.2);
    case FLICKERING_TRAIL:
        return 100 * (1 + 0.2 * sin(x * 0.7) + 0.1 * sin(x * 0.3)) * exp(-off * off / 3.2) *
               (x > 40 && x < 330);
    case SPIKES:
        return 900 * (exp(-off * off / 3.2) * pow(1 + fabs(along) / 6, -1.7) +
                      exp(-along * along / 3.2) * pow(1 + fabs(off) / 6, -1.7));
    default:
        return x % 2 == y % 2 ? -25 - 5 * (x % 2) : 0;
    }
}

static void test_only_stars_are_found(Device *device)
{
    for (Kind kind = NEBULA; kind < KINDS; kind++) {
        g_auto(Field) field = field_new(SIDE, SIDE, SKY, NOISE, kind);
        for (int i = 0; i < 24; i++)
            field_add(&field, 20.3 + 31 * (i % 12), i < 12 ? 40.6 : 350.2, 3, 22);
        for (int at = 0; at < PIXELS; at++)
            *field_at(&field, at % SIDE, at / SIDE) +=
                (float)(NOISE * structure(kind, at % SIDE, at / SIDE));
        g_autoptr(WpResult) result = find(device, "", field.image);
        const GArray *list = result->findings->list;
        g_test_message("kind %d: %u detections", kind, count_stars(list));
        g_assert_cmpuint(count_matches(field.stars, list, 1), ==, 24);
        g_assert_cmpuint(count_stars(list), <=, 24 + (kind == SPIKES) + 1);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_slow_test("any-seeing", test_any_seeing);
    add_test_on_each_device("wings-and-elongation", test_wings_and_elongation);
    add_slow_test("huge-star", test_huge_star);
    add_slow_test("no-star", test_no_star_to_measure);
    add_slow_test("only-stars", test_only_stars_are_found);
    return g_test_run();
}
