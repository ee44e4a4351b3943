/* Canny's edges, against a plain version in doubles. */
#include "tests/support/drawings.h"
#include "tests/support/mazes.h"
#include "tests/support/picture.h"

typedef struct {
    double sigma, low, high;
    const char *edge;
} Settings;

/* Planes with a margin of 2. */
#define AT(plane, x, y) (plane)[((y) + 2) * (width + 4) + (x) + 2]

static double *smooth(const WpImage *image, Settings how)
{
    int width = image->width, height = image->height, radius = (int)ceil(3.5 * how.sigma);
    g_autofree double *bell = g_new0(double, 2 * radius + 1), *down = g_new(double, width);
    double *plane = g_new0(double, (width + 4) * (height + 4)), area = 0;
    for (int i = -radius; i <= radius; i++)
        area += bell[i + radius] = i ? exp(-i * i / (2 * how.sigma * how.sigma)) : 1;
    /* As docs/lines.md says, the weights are whole 65,000ths. */
    double sum = 0;
    for (int i = 0; i <= 2 * radius; i++)
        sum += bell[i] = round(bell[i] / area * 65000);
    for (int y = -2; y < height + 2; y++) {
        for (int x = 0; x < width; x++) {
            down[x] = 0;
            for (int i = -radius, row; i <= radius; i++)
                if ((row = resolve(y + i, height, how.edge[0])) >= 0)
                    down[x] += bell[i + radius] / sum *
                               ((const guint16 *)image->pixels)[row * width + x] / 65535;
        }
        for (int x = -2; x < width + 2; x++)
            for (int i = -radius, column; i <= radius; i++)
                if ((column = resolve(x + i, width, how.edge[0])) >= 0)
                    AT(plane, x, y) += bell[i + radius] / sum * down[column];
    }
    return plane;
}

static double gradient(const double *plane, int width, int x, int y, double *angle)
{
    double gx = 0, gy = 0;
    for (int i = -1; i <= 1; i++) {
        gx += (AT(plane, x + 1, y + i) - AT(plane, x - 1, y + i)) * (i ? 0.25 : 0.5);
        gy += (AT(plane, x + i, y + 1) - AT(plane, x + i, y - 1)) * (i ? 0.25 : 0.5);
    }
    *angle = atan2(gy, gx);
    return hypot(gx, gy);
}

/* `image` is 16-bit grey. */
static WpImage *reference_canny(const WpImage *image, Settings how)
{
    enum { WEAK = 1 };
    int width = image->width, height = image->height;
    g_autofree double *plane = smooth(image, how);
    g_autoptr(GArray) front = g_array_new(FALSE, FALSE, sizeof(int));
    WpImage *edges = paper_new(width, height, 0);
    for (int at = 0; at < width * height; at++) {
        int x = at % width, y = at / width;
        double angle, unused, own = gradient(plane, width, x, y, &angle);
        angle = round(angle / (G_PI / 4)) * G_PI / 4;
        int dx = (int)lround(cos(angle)), dy = (int)lround(sin(angle));
        if (own >= how.low && own > gradient(plane, width, x - dx, y - dy, &unused) &&
            own > gradient(plane, width, x + dx, y + dy, &unused))
            edges->pixels[at] = own >= how.high ? 255 : WEAK;
        if (edges->pixels[at] == 255)
            g_array_append_val(front, at);
    }
    for (guint i = 0; i < front->len; i++) {
        for (int k = 0, from = g_array_index(front, int, i); k < 9; k++) {
            int x = from % width + k % 3 - 1, y = from / width + k / 3 - 1, at = y * width + x;
            if (x >= 0 && y >= 0 && x < width && y < height && edges->pixels[at] == WEAK) {
                edges->pixels[at] = 255;
                g_array_append_val(front, at);
            }
        }
    }
    for (int at = 0; at < width * height; at++)
        edges->pixels[at] = edges->pixels[at] == 255 ? 255 : 0;
    return edges;
}

static WpImage *make_clouds(int width, int height)
{
    WpImage *image = wp_image_new(width, height, format_of(WP_U16, WP_PERCEPTUAL, 1), NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(width);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            ((guint16 *)image->pixels)[y * width + x] =
                (guint16)(20000 + g_rand_int_range(random, 0, 12000) +
                          (sin(x * 0.043 + y * 0.011) * cos(y * 0.037) > 0.2 ? 25000 : 0));
    return image;
}

/* Rounding decides a few near ties otherwise. */
static void test_matches_reference(Device *device)
{
    static const Settings cases[] = {{1.4, 0.012, 0.03, "clamp"},
                                     {0, 0.08, 0.16, "mirror"},
                                     {0.6, 0.04, 0.09, "wrap"},
                                     {3, 0.002, 0.02, "zero"},
                                     {12, 0.004, 0.01, "mirror"}};
    static const int sizes[][2] = {{1100, 190}, {67, 301}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(cases); i++) {
        Settings how = cases[i / 2];
        g_autoptr(WpImage) image = make_clouds(sizes[i % 2][0], sizes[i % 2][1]);
        g_autofree char *steps = g_strdup_printf("canny sigma=%g low=%g high=%g edge=%s", how.sigma,
                                                 how.low, how.high, how.edge);
        g_autoptr(WpImage) got = run_steps(device, steps, image),
                           wanted = reference_canny(image, how);
        int differing = 0;
        for (int at = 0; at < image->width * image->height; at++)
            differing += ((guint16 *)got->pixels)[at] != wanted->pixels[at] * 257;
        g_test_message("%s: %d of %.0f differ", steps, differing, count_nonzero(wanted));
        g_assert_cmpfloat(count_nonzero(wanted), >, 100);
        g_assert_cmpfloat(differing, <=, 0.01 * count_nonzero(wanted));
    }
}

static void test_same_in_every_format(Device *device)
{
    static const char *const steps[] = {"canny", "canny space=linear sigma=50 edge=wrap"};
    for (int i = 0; i < 6 * 4 * 2; i++) {
        WpFormat format = format_of(i % 6, i / 24, i / 6 % 4 + 1);
        g_autoptr(WpImage) image = image_noise(i % 5 ? 131 : 1, i % 7 ? 75 : 1, format, i);
        if (format.component >= WP_HALF)
            sample_set(image, 0, 0, (Color){{NAN, INFINITY, -INFINITY, 1}});
        const char *chosen = steps[i % 11 < 3];
        g_autoptr(WpImage) got = run_steps(device, chosen, image);
        g_autoptr(WpResult) plain = run_plainly(chosen, (WpInput){.image = image});
        assert_same_pixels(got, plain->image);
        for (int at = 0; at < image->width * image->height; at++) {
            Color color = sample_get(got, at % image->width, at / image->width);
            g_assert_true((color.v[0] == 0 || color.v[0] == 1) && color.v[2] == color.v[0] &&
                          color.v[3] == 1);
        }
    }
}

static double count_edges(Device *device, const char *steps, const WpImage *image)
{
    g_autoptr(WpImage) edges = run_steps(device, steps, image);
    double count = 0;
    for (int at = 0; at < image->width * image->height; at++)
        count += sample_get(edges, at % image->width, at / image->width).v[0];
    return count;
}

/* A step of 0.5 has that strength, in whichever way the pixels are stored. */
static void test_unit_of_thresholds(Device *device)
{
    for (int i = 0; i < 6 * 2; i++) {
        WpFormat format = format_of(i / 2, i % 2, i % 4 + 1);
        double dark = recode(0.4, false, format.space == WP_LINEAR),
               light = recode(0.9, false, format.space == WP_LINEAR);
        g_autoptr(WpImage) image = image_filled(40, 30, format, (Color){{dark, dark, dark, 1}});
        image_fill_box(image, 20, 0, 20, 30, (Color){{light, light, light, 1}});
        g_assert_cmpfloat(count_edges(device, "canny sigma=0 high=0.495", image), ==, 30);
        g_assert_cmpfloat(count_edges(device, "canny sigma=0 high=0.505", image), ==, 0);
    }
}

static void test_auto_thresholds(Device *device)
{
    g_autoptr(WpImage) ramp = paper_new(900, 200, 0);
    for (int at = 0; at < 900 * 200; at++)
        ramp->pixels[at] = (guint8)(at % 900 / 7);
    g_assert_cmpfloat(count_edges(device, "canny", ramp), ==, 0);

    g_autoptr(WpImage) steps = paper_new(300, 200, 0);
    image_fill_box(steps, 100, 0, 200, 200, (Color){{0.9, 0.9, 0.9, 1}});
    image_fill_box(steps, 200, 0, 100, 200, (Color){{0.95, 0.95, 0.95, 1}});
    g_assert_cmpfloat(count_edges(device, "canny", steps), ==, 400);
    g_assert_cmpfloat(count_edges(device, "canny low=0.2", steps), ==, 200);
    add_grain(steps, 8, 1);
    g_assert_cmpfloat(count_edges(device, "canny", steps), <, 600);

    g_autoptr(WpResult) first = run_input(device, "canny", (WpInput){.image = steps});
    g_autofree char *resolved = wp_recipe_steps_to_text(first->recipe);
    g_assert_null(strstr(resolved, "auto"));
    g_autoptr(WpImage) again = run_steps(device, resolved, steps);
    assert_same_pixels(again, first->image);
}

static void test_ink_on_transparency(Device *device)
{
    g_autoptr(WpImage) layer = image_filled(90, 40, srgb8(4), (Color){{1, 0, 0, 0}});
    image_fill_box(layer, 70, 0, 10, 40, (Color){{0, 1, 1, 0}});
    g_assert_cmpfloat(count_edges(device, "canny", layer), ==, 0);
    image_fill_box(layer, 10, 0, 10, 40, (Color){{0, 0, 0, 1}});
    image_fill_box(layer, 40, 0, 10, 40, (Color){{1, 1, 1, 1}});
    g_assert_cmpfloat(count_edges(device, "canny", layer), ==, 160);
}

static void test_as_selection(Device *device)
{
    g_autoptr(WpImage) image = image_noise(150, 90, srgb8(4), 1);
    g_autoptr(WpImage) layer = run_steps(device, "canny", image);
    g_autoptr(WpImage) selection = run_steps(device, "canny target=selection", image);
    g_assert_true(wp_format_equals(selection->format, format_of(WP_U8, WP_LINEAR, 1)));
    g_assert_cmpfloat(count_nonzero(selection), >, 100);
    for (int at = 0; at < 150 * 90; at++)
        g_assert_cmpint(selection->pixels[at], ==, layer->pixels[4 * at]);
    assert_steps_fail("sobel target=selection", image, "*fill or canny");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_on_each_device("matches-reference", test_matches_reference);
    add_test_on_each_device("same-in-every-format", test_same_in_every_format);
    add_test_on_each_device("unit-of-thresholds", test_unit_of_thresholds);
    add_test_on_each_device("auto-thresholds", test_auto_thresholds);
    add_test_on_each_device("ink-on-transparency", test_ink_on_transparency);
    add_test_on_each_device("as-selection", test_as_selection);
    return g_test_run();
}
