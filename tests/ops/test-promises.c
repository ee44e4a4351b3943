/* What docs/filters.md promises, and the faults that users have met in other tools. */
#include "tests/support/devices.h"

#define LEVEL (1 / 255.0)

static const char *const blurs[] = {"blur sigma=2", "blur sigma=5", "blur sigma=12",
                                    "box-blur radius=4", "box-blur radius=20"};

static void test_hidden_colour_does_not_bleed(Device *device)
{
    const Color square = {{77 * LEVEL, 140 * LEVEL, 200 * LEVEL, 1}};
    g_autoptr(WpImage) image = image_filled(128, 128, srgb8(4), (Color){{1, 0, 0, 0}});
    image_fill_box(image, 48, 48, 32, 32, square);

    for (size_t i = 0; i < G_N_ELEMENTS(blurs); i++) {
        g_autoptr(WpImage) result = run_steps(device, blurs[i], image);
        g_assert_cmpfloat(sample_get(result, 46, 64).v[3], >, 0.1);
        for (int at = 0; at < 128 * 128; at++) {
            Color got = sample_get(result, at % 128, at / 128);
            for (int c = 0; c < 3 && got.v[3] > 0; c++)
                g_assert_cmpfloat_with_epsilon(got.v[c], square.v[c], LEVEL / 2);
        }
    }
}

static void test_constant_image_is_unchanged(Device *device)
{
    static const char *const recipes[] = {"blur sigma=250",
                                          "blur sigma=250 edge=mirror",
                                          "blur sigma=7 edge=wrap",
                                          "blur sigma=11 edge=mirror",
                                          "blur sigma=1500 sigma-y=3",
                                          "box-blur radius=5000"};
    const Color color = {{0.3, 0.9, 1, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++) {
        for (WpComponent component = WP_U8; component <= WP_U16; component++) {
            WpFormat format = format_of(component, WP_PERCEPTUAL, 4);
            g_autoptr(WpImage) image = image_filled(64, 64, format, color);
            g_autoptr(WpImage) result = run_steps(device, recipes[i], image);
            assert_same_pixels(result, image);
        }
        g_autoptr(WpImage) image = image_filled(64, 64, floats(4), color);
        g_autoptr(WpImage) result = run_steps(device, recipes[i], image);
        for (int at = 0; at < 64 * 64; at++) {
            g_assert_cmpfloat_with_epsilon(sample_get(result, at % 64, at / 64).v[0], 0.3, 1e-6);
            g_assert_cmpfloat(sample_get(result, at % 64, at / 64).v[3], ==, 1);
        }
    }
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

static void test_every_half_survives(Device *device)
{
    enum { INFINITE = 0x7c00 };
    g_autoptr(WpImage) image = image_noise(INFINITE, 2, format_of(WP_HALF, WP_LINEAR, 1), 0);
    for (int i = 0; i < 2 * INFINITE; i++)
        ((guint16 *)image->pixels)[i] = i % INFINITE + 1 + (i < INFINITE ? 0 : 0x8000);
    g_autoptr(WpImage) result = run_steps(device, "box-blur radius=0", image);
    assert_same_pixels(result, image);
}

static void test_small_values_survive_a_large_one(Device *device)
{
    static const int radii[] = {1, 13, 200};
    for (int upright = 0; upright < 2; upright++) {
        g_autoptr(WpImage) line =
            image_filled(upright ? 1 : 1000, upright ? 1000 : 1, floats(1), (Color){{1e-3}});
        sample_set(line, 0, 0, (Color){{1e8}});
        for (size_t r = 0; r < G_N_ELEMENTS(radii); r++) {
            g_autofree char *steps = g_strdup_printf("box-blur radius=%d", radii[r]);
            g_autoptr(WpImage) result = run_steps(device, steps, line);
            const float *means = (const float *)result->pixels;
            for (int i = 0; i <= radii[r]; i++)
                g_assert_cmpfloat(means[i], >, 1e5);
            for (int i = radii[r] + 1; i < 1000; i++)
                g_assert_cmpfloat_with_epsilon(means[i], 1e-3, 1e-8);
        }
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

static void test_blur_mixes_light(Device *device)
{
    g_autoptr(WpImage) step = image_filled(400, 4, srgb8(3), (Color){0});
    image_fill_box(step, 200, 0, 200, 4, (Color){{1, 1, 1}});
    g_autoptr(WpImage) linear = run_steps(device, "blur sigma=60", step);
    g_autoptr(WpImage) perceptual = run_steps(device, "blur sigma=60 space=perceptual", step);
    g_assert_cmpint(*wp_image_at(linear, 200, 2), ==, 188);
    g_assert_cmpint(*wp_image_at(perceptual, 200, 2), ==, 128);
}

static void check_reach(Device *device, const char *steps, int reach, WpFormat format, double bad)
{
    int side = 2 * reach + 41, centre = side / 2;
    g_autoptr(WpImage) image = image_filled(side, side, format, (Color){{1, 1, 1, 1}});
    g_autoptr(WpImage) clean = run_steps(device, steps, image);
    sample_set(image, centre, centre, (Color){{bad, bad, bad, 1}});
    g_autoptr(WpImage) result = run_steps(device, steps, image);

    g_assert_false(fabs(sample_get(result, centre + 1, centre).v[0]) < 1e6);
    size_t bytes = wp_format_bytes(format);
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            if (abs(x - centre) > reach || abs(y - centre) > reach)
                g_assert_cmpmem(wp_image_at(result, x, y), bytes, wp_image_at(clean, x, y), bytes);
}

static void test_wild_values_stay_within_the_kernel(Device *device)
{
    static const struct {
        const char *steps;
        int reach;
    } cases[] = {{"blur sigma=0.3", 1},      {"blur sigma=2", 12},
                 {"blur sigma=5.9", 35},     {"blur sigma=6", 36},
                 {"blur sigma=6.3", 37},     {"blur sigma=9 edge=wrap", 54},
                 {"blur sigma=21", 126},     {"box-blur radius=5", 5},
                 {"box-blur radius=23", 23}, {"sobel", 1}};
    const double bad[] = {NAN, INFINITY, -3e38};
    const WpFormat formats[] = {floats(1), floats(4), format_of(WP_DOUBLE, WP_PERCEPTUAL, 3)};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        for (size_t b = 0; b < G_N_ELEMENTS(bad); b++)
            check_reach(device, cases[i].steps, cases[i].reach, formats[(i + b) % 3], bad[b]);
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
    g_autoptr(WpResult) result = run_input(device, "blur sigma=30 inside=yes",
                                           (WpInput){.image = image, .selection = selection});
    for (int c = 0; c < 3; c++)
        g_assert_cmpfloat_with_epsilon(sample_get(result->image, 20, 10).v[c], 0.25, 1e-6);
}

static void test_locked_channels_keep_their_values(Device *device)
{
    g_autoptr(WpImage) image = image_noise(40, 30, srgb8(4), 5);
    g_autoptr(WpImage) all = image_filled(40, 30, format_of(WP_U8, WP_LINEAR, 1), (Color){{1}});
    g_autoptr(WpImage) blurred = run_steps(device, "blur", image);
    for (int selected = 0; selected < 2; selected++) {
        WpInput input = {image, selected ? all : NULL, .locked = WP_GREEN | WP_ALPHA};
        g_autoptr(WpResult) result = run_input(device, "blur", input);
        for (int i = 0; i < 40 * 30 * 4; i += 2) {
            g_assert_cmpint(abs(result->image->pixels[i] - blurred->pixels[i]), <=, 1);
            g_assert_cmpint(result->image->pixels[i + 1], ==, image->pixels[i + 1]);
        }
    }
}

static void test_masks_default_to_stored_values(Device *device)
{
    g_autoptr(WpImage) mask = image_noise(40, 30, srgb8(1), 6);
    WpInput input = {.image = mask, .is_mask = true};
    g_autoptr(WpResult) plain = run_input(device, "blur", input);
    g_autoptr(WpResult) asked = run_input(device, "blur space=linear", input);
    assert_matches_reference((Problem){mask, NULL, "blur space=stored"}, plain->image);
    assert_matches_reference((Problem){mask, NULL, "blur space=linear"}, asked->image);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_on_each_device("hidden-colour-does-not-bleed", test_hidden_colour_does_not_bleed);
    add_test_on_each_device("constant-image-is-unchanged", test_constant_image_is_unchanged);
    add_test_on_each_device("tiny-sigma-keeps-the-image", test_tiny_sigma_keeps_the_image);
    add_test_on_each_device("every-half-survives", test_every_half_survives);
    add_test_on_each_device("small-values-survive", test_small_values_survive_a_large_one);
    add_test_on_each_device("sobel-treats-both-slopes-alike", test_sobel_treats_both_slopes_alike);
    add_test_on_each_device("sobel-spans-floats", test_sobel_spans_the_range_of_floats);
    add_test_on_each_device("blur-mixes-light", test_blur_mixes_light);
    add_test_on_each_device("wild-values-stay-near", test_wild_values_stay_within_the_kernel);
    add_test_on_each_device("worst-image", test_blur_is_accurate_on_the_worst_image);
    add_test_on_each_device("inside-keeps-the-outside-out", test_inside_keeps_the_outside_out);
    add_test_on_each_device("locked-channels", test_locked_channels_keep_their_values);
    add_test_on_each_device("masks-default-to-stored", test_masks_default_to_stored_values);
    return g_test_run();
}
