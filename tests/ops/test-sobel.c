/* Sobel edges, and what docs/filters.md promises of them. */
#include "tests/support/sweeps.h"

static const Sweeps sweeps = {
    .paths = (const Case[]){{"sobel", NULL},
                            {"sobel show=direction", NULL},
                            {"sobel channels=gray sigma=1.5", NULL},
                            {0}},
    .formats = (const Case[]){{"sobel", NULL}, {"sobel channels=gray", NULL}, {0}},
    .selections = (const Case[]){{"sobel", NULL}, {"sobel sigma=2", NULL}, {0}},
    .large = (const Case[]){{"sobel", NULL}, {"sobel channels=gray", NULL}, {0}},
};

static void test_sobel_options(Device *device)
{
    static const Case cases[] = {
        {"sobel operator=scharr", NULL},
        {"sobel operator=prewitt gain=3", NULL},
        {"sobel show=x", NULL},
        {"sobel show=y operator=scharr gain=0.5", NULL},
        {"sobel show=direction channels=gray", NULL},
        {"sobel sigma=2", NULL},
        {"sobel sigma=9 show=x gain=4", NULL},
        {0},
    };
    for (size_t f = 0; f < COMMON_FORMATS; f++) {
        g_autoptr(WpImage) image = image_noise(45, 31, common_format(f), f);
        check_at_every_edge(device, image, cases);
    }
}

static void test_sobel_treats_both_slopes_alike(Device *device)
{
    g_autoptr(WpImage) image = image_filled(30, 9, srgb8(4), (Color){{0, 0, 0, 1}});
    image_fill_box(image, 10, 0, 10, 9, (Color){{1, 1, 1, 1}});
    g_autoptr(WpImage) wanted = image_filled(30, 9, srgb8(4), (Color){{0, 0, 0, 1}});
    image_fill_box(wanted, 9, 0, 2, 9, (Color){{1, 1, 1, 1}});
    image_fill_box(wanted, 19, 0, 2, 9, (Color){{1, 1, 1, 1}});
    g_autoptr(WpImage) result = run_steps(device, "sobel", image);
    assert_same_pixels(result, wanted);

    g_autoptr(WpImage) white = image_filled(30, 9, srgb8(4), (Color){{1, 1, 1, 1}});
    g_autoptr(WpImage) black = image_filled(30, 9, srgb8(4), (Color){{0, 0, 0, 1}});
    g_autoptr(WpImage) frame = run_steps(device, "sobel", white);
    assert_same_pixels(frame, black);
}

static void test_sobel_spans_the_range_of_floats(Device *device)
{
    for (int exponent = -25; exponent <= 30; exponent += 5) {
        double height = pow(10, exponent);
        g_autoptr(WpImage) image = image_filled(8, 3, floats(1), (Color){0});
        image_fill_box(image, 4, 0, 4, 3, (Color){{height}});
        g_autoptr(WpImage) result = run_steps(device, "sobel space=stored", image);
        g_assert_cmpfloat_with_epsilon(sample_get(result, 4, 1).v[0] / height, 1, 1e-6);
    }
}

static void test_wild_values_stay_within_the_kernel(Device *device)
{
    check_wild_values(device, "sobel", 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_sweeps(&sweeps);
    add_test_on_each_device("options", test_sobel_options);
    add_test_on_each_device("treats-both-slopes-alike", test_sobel_treats_both_slopes_alike);
    add_test_on_each_device("spans-floats", test_sobel_spans_the_range_of_floats);
    add_test_on_each_device("wild-values-stay-near", test_wild_values_stay_within_the_kernel);
    return g_test_run();
}
