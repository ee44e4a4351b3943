/* deconvolve on star fields. With --verbose it prints the figures of docs/sharpen.md. */
#include "tests/support/devices.h"
#include "tests/support/fields.h"
#include "tests/support/lucy.h"

#define NOISE 0.0005

/* Of a star, around a place. */
typedef struct {
    double width; /* the FWHM of a Gaussian that is as concentrated */
    double flux;
    double ring; /* the least mean at one distance */
} Shape;

static double above_sky(const WpImage *image, const WpImage *sky, int x, int y)
{
    return sample_get(image, x, y).v[0] - sample_get(sky, x, y).v[0];
}

static Shape measure(const WpImage *image, const WpImage *sky, Star star, double fwhm)
{
    enum { MOST = 64 };
    int reach = (int)ceil(3.5 * fwhm), left = (int)star.x - reach, top = (int)star.y - reach;
    int side = 2 * reach + 1, counts[MOST] = {0};
    double sums[MOST] = {0}, squares = 0;
    Shape shape = {0};
    for (int i = 0; i < side * side; i++) {
        double value = above_sky(image, sky, left + i % side, top + i / side);
        int x = left + i % side, y = top + i / side;
        double distance = hypot(x - star.x, y - star.y);
        shape.flux += distance < 3 * fwhm ? value : 0;
        squares += distance < 3 * fwhm ? value * value : 0;
        sums[(int)distance] += value;
        counts[(int)distance]++;
    }
    shape.width = 2.3548 * shape.flux / sqrt(4 * G_PI * squares);
    for (int i = 1; i < reach; i++)
        shape.ring = fmin(shape.ring, sums[i] / counts[i]);
    return shape;
}

/* Stars of all heights up to far above white, on a sky that brightens to the right. */
static Field new_field(double fwhm, double level, WpImage **sky)
{
    int spacing = (int)(12 * fwhm), width = 8 * spacing, height = 6 * spacing;
    Field field = field_new(width, height, level, NOISE, 1);
    *sky = image_filled(width, height, floats(1), (Color){{0}});
    for (int i = 0; i < 48; i++) {
        int column = i % 8, row = i / 8;
        field_add(&field, (column + 0.5) * spacing + g_rand_double(field.random),
                  (row + 0.5) * spacing + g_rand_double(field.random), fwhm,
                  100 * fwhm * pow(1.1, i * 11 % 48));
    }
    for (int i = 0; i < width * height; i++) {
        float rise = (float)(NOISE * 0.05 * (i % width)),
              *value = field_at(&field, i % width, i / width);
        *value = fminf(*value + rise, 1);
        ((float *)(*sky)->pixels)[i] = (float)level + rise;
    }
    return field;
}

static void check_field(Device *device, double fwhm, double level, const char *steps)
{
    g_autoptr(WpImage) sky = NULL;
    g_auto(Field) field = new_field(fwhm, level, &sky);
    g_autoptr(WpResult) result = run_input(device, steps, (WpInput){.image = field.image});
    double widest = 0, flux_error = 0, deepest = 0;
    int clipped = 0;
    for (guint i = 0; i < field.stars->len; i++) {
        Star star = g_array_index(field.stars, Star, i);
        Shape before = measure(field.image, sky, star, fwhm),
              after = measure(result->image, sky, star, fwhm);
        deepest = fmax(deepest, -after.ring / NOISE);
        if (*field_at(&field, (int)lround(star.x), (int)lround(star.y)) == 1) {
            clipped++;
            continue;
        }
        widest = fmax(widest, after.width / before.width);
        flux_error = fmax(flux_error, fabs(after.flux / before.flux - 1));
    }
    const double *numbers = result->findings->numbers;
    g_test_message("%s, %g wide: %g stars of %g; width at most %.2f, flux within %.3f, rings %.1f",
                   steps, fwhm, numbers[0], numbers[1], widest, flux_error, deepest);
    g_assert_cmpint(clipped, >=, 5);
    g_assert_cmpfloat(widest, <=, 0.75);
    g_assert_cmpfloat(flux_error, <, 0.03);
    g_assert_cmpfloat(deepest, <, 3);
    if (strstr(steps, "stars")) {
        g_assert_cmpfloat(numbers[0], >=, 20);
        g_assert_cmpfloat(numbers[0], <=, 48 - clipped);
        g_assert_cmpfloat_with_epsilon(numbers[1], fwhm, 0.03 * fwhm);
    }
}

static void test_stars_shrink(Device *device)
{
    check_field(device, 2.5, 0.1, "deconvolve kernel=stars");
    check_field(device, 4, -0.01, "deconvolve kernel=stars");
    check_field(device, 9, 0.1, "deconvolve kernel=stars");
}

static void test_a_given_kernel_digs_no_rings(Device *device)
{
    check_field(device, 4, 0.1, "deconvolve kernel=gaussian:1.7");
    check_field(device, 4, 0, "deconvolve kernel=gaussian:1.7 iterations=200");
}

static void test_a_missing_pixel_leaves_no_hole(Device *device)
{
    g_auto(Field) field = field_new(80, 80, 0.1, NOISE, 1);
    field_add(&field, 40.2, 39.9, 5, 1000);
    g_autoptr(WpImage) sky = image_filled(80, 80, floats(1), (Color){{0.1}});
    Star star = g_array_index(field.stars, Star, 0);
    *field_at(&field, 40, 40) = *field_at(&field, 43, 41) = NAN;
    g_autoptr(WpImage) result = run_steps(device, "deconvolve kernel=gaussian:2.12", field.image);
    Shape shape = measure(result, sky, star, 5);
    g_assert_cmpfloat_with_epsilon(shape.flux, star.flux, 0.03 * star.flux);
    g_assert_cmpfloat(shape.ring, >, -3 * NOISE);
    g_assert_cmpfloat(sample_get(result, 40, 40).v[0], >, sample_get(result, 42, 40).v[0]);
}

static void test_black_margins_of_aligned_frames(Device *device)
{
    enum { MARGIN = 9 };
    g_autoptr(WpImage) sky = NULL;
    g_auto(Field) field = new_field(3, 0.1, &sky);
    int width = field.image->width, height = field.image->height;
    image_fill_box(field.image, 0, 0, MARGIN, height, (Color){{0}});
    g_autoptr(WpImage) result = run_steps(device, "deconvolve kernel=stars", field.image);
    for (int i = 0; i < width * height; i++) {
        int x = i % width, y = i / width;
        if (x < MARGIN)
            g_assert_cmpfloat(sample_get(result, x, y).v[0], ==, 0);
        else
            g_assert_cmpfloat(above_sky(result, sky, x, y), >, -3 * NOISE);
    }
}

static void test_too_few_stars(void)
{
    g_auto(Field) field = field_new(300, 200, 0.1, NOISE, 1);
    assert_steps_fail("deconvolve kernel=stars", field.image, "*too few stars*and found 0");
    field_add(&field, 50, 50, 3, 500);
    field_add(&field, 150, 70, 3, 500);
    /* A close pair, one that is cut off, and hot pixels. */
    field_add(&field, 250, 150, 3, 500);
    field_add(&field, 256, 151, 3, 500);
    field_add(&field, 1, 100, 3, 500);
    for (int x = 30; x < 200; x += 40)
        *field_at(&field, x, 160) = 0.8f;
    assert_steps_fail("deconvolve kernel=stars", field.image, "*too few stars*and found 2");
}

static void test_real_frame(Device *device)
{
    g_autofree char *path = find_real_file("stars/image.fits");
    if (!path)
        return;
    g_autoptr(WpImage) image = read_fits(path);
    g_auto(Plane) values = plane_of(image, 0);
    size_t count = (size_t)image->width * image->height;
    double level = median(values.values, count), noise = level - values.values[count * 159 / 1000];
    g_autoptr(WpImage) sky = image_filled(image->width, image->height, floats(1), (Color){{level}});
    static const WpPoint lone[] = {{148, 223}, {80, 244}, {232, 73}};
    g_autoptr(WpResult) result =
        run_input(device, "deconvolve kernel=stars space=stored",
                  (WpInput){.image = image, .filtered = format_of(WP_FLOAT, WP_PERCEPTUAL, 1)});
    double fwhm = result->findings->numbers[1], widths = 0, flux_error = 0, deepest = 0;
    int measured = G_N_ELEMENTS(lone);
    for (int i = 0; i < measured; i++) {
        Star star = {.x = lone[i].x, .y = lone[i].y};
        Shape before = measure(image, sky, star, fwhm),
              after = measure(result->image, sky, star, fwhm);
        widths += after.width / before.width;
        flux_error = fmax(flux_error, fabs(after.flux / before.flux - 1));
        deepest = fmax(deepest, -after.ring / noise);
    }
    g_test_message("%g stars of %g; of %d, the width is %.2f, flux within %.3f, rings %.1f",
                   result->findings->numbers[0], fwhm, measured, widths / measured, flux_error,
                   deepest);
    g_assert_cmpfloat_with_epsilon(fwhm, 2.4, 0.2);
    g_assert_cmpfloat(widths / measured, <=, 0.75);
    g_assert_cmpfloat(flux_error, <, 0.03);
    g_assert_cmpfloat(deepest, <, 3);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_on_each_device("stars-shrink", test_stars_shrink);
    add_test_on_each_device("given-kernel", test_a_given_kernel_digs_no_rings);
    add_test_on_each_device("missing-pixel", test_a_missing_pixel_leaves_no_hole);
    add_test_on_each_device("black-margins", test_black_margins_of_aligned_frames);
    add_test_on_each_device("real-frame", test_real_frame);
    g_test_add_func("/too-few-stars", test_too_few_stars);
    return g_test_run();
}
