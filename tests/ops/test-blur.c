/* The Gaussian blur, and what docs/filters.md promises of it. */
#include "tests/support/sweeps.h"

static const Sweeps sweeps = {
    .paths = (const Case[]){{"blur sigma=2", "direct"},
                            {"blur sigma=4.5", "direct"},
                            {"blur sigma=1 sigma-y=2.5", "direct"},
                            {"blur sigma=7.3", "resampled"},
                            {"blur sigma=40 sigma-y=1", "resampled"},
                            {"blur sigma=0 sigma-y=17", "resampled"},
                            {"blur sigma=1500", "resampled"},
                            {0}},
    .formats = (const Case[]){{"blur sigma=1.2", "direct"},
                              {"blur sigma=2 sigma-y=4", "direct"},
                              {"blur sigma=8", "resampled"},
                              {0}},
    .selections = (const Case[]){{"blur sigma=3", NULL},
                                 {"blur sigma=2 sigma-y=6", NULL},
                                 {"blur sigma=2 inside=yes", NULL},
                                 {"blur sigma=20 inside=yes", NULL},
                                 {0}},
    .large = (const Case[]){{"blur sigma=1", NULL},
                            {"blur sigma=2", NULL},
                            {"blur sigma=5", NULL},
                            {"blur sigma=9", NULL},
                            {0}},
};

/* The GPU has a kernel for each short radius and format. */
static void test_every_short_radius(Device *device)
{
    for (size_t f = 0; f < COMMON_FORMATS; f++) {
        g_autoptr(WpImage) image = image_noise(263, 43, common_format(f), f);
        for (int radius = 0; radius <= 23; radius++) {
            g_autofree char *steps = g_strdup_printf("blur sigma=%g", radius * 0.25);
            check_at_edge(device, image, (Case){steps, NULL}, radius + 1);
        }
    }
}

/* From a few megapixels on, a block of the two-pass kernel takes several tiles in turn. */
static void test_several_tiles_a_block(Device *device)
{
    g_autoptr(WpImage) gray = image_noise(1609, 2311, format_of(WP_FLOAT, WP_LINEAR, 1), 2);
    check_problem(device, (Problem){gray, NULL, "blur sigma=1 sigma-y=0.5 edge=mirror"}, "direct");
}

static void test_tiny_sigma_keeps_the_image(Device *device)
{
    static const char *const recipes[] = {"blur sigma=0", "blur sigma=1e-300", "blur sigma=0.1",
                                          "blur sigma=0.2"};
    const WpFormat formats[] = {srgb8(3), format_of(WP_U16, WP_PERCEPTUAL, 3),
                                format_of(WP_HALF, WP_PERCEPTUAL, 1), floats(3)};
    for (size_t f = 0; f < G_N_ELEMENTS(formats); f++) {
        g_autoptr(WpImage) image = image_noise(300, 200, formats[f], f);
        for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++) {
            g_autoptr(WpImage) result = run_steps(device, recipes[i], image);
            assert_same_pixels(result, image);
        }
    }
}

static void test_blur_mixes_light(Device *device)
{
    g_autoptr(WpImage) step = image_filled(400, 4, srgb8(3), (Color){0});
    image_fill_box(step, 200, 0, 200, 4, (Color){{1, 1, 1}});
    g_autoptr(WpImage) linear = run_steps(device, "blur sigma=60", step);
    g_autoptr(WpImage) perceptual = run_steps(device, "blur sigma=60 space=perceptual", step);
    g_assert_cmpint(*wp_image_at(linear, 200, 2), ==, 188);
    g_assert_cmpint(*wp_image_at(perceptual, 200, 2), ==, 128);
}

static void test_wild_values_stay_within_the_kernel(Device *device)
{
    check_wild_values(device, "blur sigma=0.3", 1);
    check_wild_values(device, "blur sigma=2", 12);
    check_wild_values(device, "blur sigma=5.9", 35);
    check_wild_values(device, "blur sigma=6", 36);
    check_wild_values(device, "blur sigma=6.3", 37);
    check_wild_values(device, "blur sigma=9 edge=wrap", 54);
    check_wild_values(device, "blur sigma=21", 126);
}

/* Row i of the image holds an impulse at a phase of its own, so the results make up the weights
 * of one output pixel. Their total error bounds the error on any image. */
static double weight_error(Device *device, double sigma, const char *edge)
{
    int reach = (int)ceil(6 * sigma), length = 2 * reach + 1;
    g_autoptr(WpImage) impulses = image_filled(length, length, floats(1), (Color){0});
    for (int i = 0; i < length; i++)
        sample_set(impulses, i, i, (Color){{1}});
    g_autofree char *steps = g_strdup_printf("blur sigma=%g sigma-y=0 edge=%s", sigma, edge);
    g_autoptr(WpImage) weights = run_steps(device, steps, impulses);

    double total = 0, worst = 0;
    for (int i = -reach; i <= reach; i++)
        total += exp(-0.5 * i * i / (sigma * sigma));
    for (int x = reach; x <= reach + (int)(sigma / 3); x++) {
        double error = 0;
        for (int i = 0; i < length; i++)
            error += fabs(sample_get(weights, x, i).v[0] -
                          exp(-0.5 * (x - i) * (x - i) / (sigma * sigma)) / total);
        worst = fmax(worst, error);
    }
    return worst;
}

static void test_blur_is_accurate_on_the_worst_image(Device *device)
{
    for (int i = 0; i < 80; i++) {
        double sigma = round(15 * pow(1.087, i)) / 100; /* 0.15 to 109 */
        g_assert_cmpfloat(weight_error(device, sigma, i % 2 ? "clamp" : "wrap"), <, 1e-4);
    }
    for (int stride = 2; stride <= 8; stride++)
        g_assert_cmpfloat(weight_error(device, 3 * stride, "mirror"), <, 1e-4);
}

static void test_inside_keeps_the_outside_out(Device *device)
{
    g_autoptr(WpImage) image = image_filled(60, 40, floats(3), (Color){{NAN, 1e20, 1}});
    g_autoptr(WpImage) selection = image_filled(60, 40, floats(1), (Color){0});
    image_fill_box(image, 20, 10, 9, 9, (Color){{0.25, 0.25, 0.25}});
    image_fill_box(selection, 20, 10, 9, 9, (Color){{1}});
    static const char *const recipes[] = {"blur sigma=30",
                                          "box-blur radius=4",
                                          "box-blur radius=40",
                                          "convolve kernel=disc:5 method=direct",
                                          "convolve kernel=disc:20 method=fft",
                                          "convolve kernel=1,0,1 missing=skip",
                                          "convolve kernel=1,2,1 normalize=no"};
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++) {
        g_autofree char *steps = g_strconcat(recipes[i], " inside=yes", NULL);
        g_autoptr(WpResult) result =
            run_input(device, steps, (WpInput){.image = image, .selection = selection});
        for (int c = 0; c < 3; c++)
            g_assert_cmpfloat_with_epsilon(sample_get(result->image, 20, 10).v[c],
                                           strstr(steps, "normalize") ? 1 : 0.25, 1e-6);
    }
    assert_steps_fail("convolve kernel=1,-1 inside=yes", image, "inside=yes divides*");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_sweeps(&sweeps);
    add_test_on_each_device("every-short-radius", test_every_short_radius);
    add_test_on_each_device("tiny-sigma-keeps-the-image", test_tiny_sigma_keeps_the_image);
    add_test_on_each_device("mixes-light", test_blur_mixes_light);
    add_test_on_each_device("wild-values-stay-near", test_wild_values_stay_within_the_kernel);
    add_test_on_each_device("worst-image", test_blur_is_accurate_on_the_worst_image);
    add_test_on_each_device("inside-keeps-the-outside-out", test_inside_keeps_the_outside_out);
    add_test_on_gpu("several-tiles-a-block", test_several_tiles_a_block);
    return g_test_run();
}
