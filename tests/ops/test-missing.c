/* missing=skip, beside the definition in float64. */
#include "tests/support/devices.h"

enum { WIDTH = 60, HEIGHT = 45, REACH = 9 };

typedef double Weight(int dx, int dy);

static double bell(int dx, int dy)
{
    return exp(-(dx * dx + dy * dy) / (2 * 1.5 * 1.5)) / (2 * G_PI * 1.5 * 1.5);
}

static double box(int dx, int dy)
{
    return abs(dx) <= 2 && abs(dy) <= 2 ? 1 / 25.0 : 0;
}

static double ramp(int dx, int dy)
{
    return abs(dx) <= 1 && dy == 0 ? 2 + dx : 0;
}

static double skipping_sum(const WpImage *image, Weight *weight, bool has_zeros, int x, int y,
                           int c)
{
    double sum = 0, left = 0, total = 0;
    for (int dy = -REACH; dy <= REACH; dy++) {
        for (int dx = -REACH; dx <= REACH; dx++) {
            int u = CLAMP(x + dx, 0, WIDTH - 1), v = CLAMP(y + dy, 0, HEIGHT - 1);
            double value =
                has_zeros && (u != x + dx || v != y + dy) ? 0 : sample_get(image, u, v).v[c];
            total += weight(dx, dy);
            left += isfinite(value) ? weight(dx, dy) : 0;
            sum += isfinite(value) ? weight(dx, dy) * value : 0;
        }
    }
    return sum * total / left;
}

static void test_matches_definition(Device *device)
{
    static const struct {
        const char *steps;
        Weight *weight;
    } cases[] = {{"blur sigma=1.5", bell},
                 {"box-blur radius=2", box},
                 {"convolve kernel=1,2,3 correlate=yes normalize=no", ramp},
                 {"convolve kernel=gaussian:1.5 method=fft", bell}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(cases); i++) {
        g_autoptr(WpImage) image = image_noise(WIDTH, HEIGHT, floats(i % 3 ? 1 : 3), 1);
        for (size_t at = 0; at < wp_image_bytes(image) / sizeof(float); at += 23)
            ((float *)image->pixels)[at] = at % 2 ? NAN : INFINITY;
        g_autofree char *steps =
            g_strconcat(cases[i / 2].steps, " missing=skip", i % 2 ? " edge=zero" : "", NULL);
        g_autoptr(WpImage) got = run_steps(device, steps, image);
        for (int at = 0; at < WIDTH * HEIGHT; at++)
            for (int c = 0; c < image->format.colors; c++)
                g_assert_cmpfloat_with_epsilon(
                    sample_get(got, at % WIDTH, at / WIDTH).v[c],
                    skipping_sum(image, cases[i / 2].weight, i % 2, at % WIDTH, at / WIDTH, c),
                    4 * 2e-4);
    }
}

static void test_holes_and_selections(Device *device)
{
    const Color level = {{0.25, 0.5, 0.75, 1}};
    g_autoptr(WpImage) image = image_filled(200, 150, floats(4), level);
    image_fill_box(image, 20, 20, 40, 40, (Color){{NAN, NAN, NAN, 1}});
    g_autoptr(WpImage) small = run_steps(device, "box-blur radius=3 missing=skip", image);
    g_assert_cmpfloat_with_epsilon(sample_get(small, 22, 40).v[1], 0.5, 1e-5);
    g_assert_true(isnan(sample_get(small, 23, 40).v[1]));
    g_autoptr(WpImage) wide = run_steps(device, "blur sigma=30 missing=skip", image);
    g_autoptr(WpImage) whole = image_filled(200, 150, floats(4), level);
    assert_same_floats(wide, whole, "blur");

    g_autoptr(WpImage) selection = image_filled(200, 150, srgb8(1), (Color){{0}});
    image_fill_box(selection, 0, 0, 65, 150, (Color){{1}});
    image_fill_box(image, 65, 0, 135, 150, (Color){{1, 1, 1, 1}});
    g_autoptr(WpResult) inside = run_input(device, "blur sigma=4 inside=yes missing=skip",
                                           (WpInput){.image = image, .selection = selection});
    g_assert_cmpfloat_with_epsilon(sample_get(inside->image, 59, 40).v[1], 0.5, 1e-5);
    assert_steps_fail("convolve kernel=1,-1 missing=skip", image, "*sum is not close to 0");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_slow_test("definition", test_matches_definition);
    add_test_on_each_device("holes-and-selections", test_holes_and_selections);
    return g_test_run();
}
