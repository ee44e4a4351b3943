/* The lens blur, against discs that are summed here in float64, and at the edges of a depth map. */
#include "tests/support/devices.h"

static const Color black = {{0, 0, 0, 1}}, white = {{1, 1, 1, 1}};

static Color gray(double level)
{
    return (Color){{level, level, level, 1}};
}

static double red_at(const WpImage *image, int x, int y)
{
    return sample_get(image, x, y).v[0];
}

static double disc_mean(const WpImage *image, int x, int y, double radius, int channel)
{
    double sum = 0, weights = 0;
    for (int dy = -(int)radius - 1; dy <= radius + 1; dy++) {
        for (int dx = -(int)radius - 1; dx <= radius + 1; dx++) {
            Color c = sample_get(image, CLAMP(x + dx, 0, image->width - 1),
                                 CLAMP(y + dy, 0, image->height - 1));
            double weight = CLAMP(radius + 0.5 - hypot(dx, dy), 0, 1);
            sum += weight * c.v[channel] * (channel < 3 ? c.v[3] : 1);
            weights += weight;
        }
    }
    return sum / weights;
}

/* The noise runs up to 4, so the limit is 1% of that. */
static void test_even_blur_is_a_disc(Device *device)
{
    static const double radii[] = {0, 1, 2.6, 7, 21.5, 250};
    put_layer("far", image_filled(150, 90, srgb8(3), white), 0, 0);
    put_layer("half", image_filled(150, 90, floats(1), gray(0.25)), 0, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(radii); i++) {
        g_autoptr(WpImage) image = image_noise(150, 90, floats(i % 2 ? 1 : 4), i);
        const char *const depths[] = {"", "depth=layer:far", "depth=layer:half focus=0.75"};
        for (int k = 0; k < (radii[i] < 100 ? 3 : 2); k++) {
            g_autofree char *steps =
                g_strdup_printf("lens-blur radius=%d.%d %s", (int)(radii[i] * (k == 2 ? 2 : 1)),
                                (int)(radii[i] * (k == 2 ? 20 : 10) + 0.5) % 10, depths[k]);
            g_test_message("%s", steps);
            g_autoptr(WpImage) result = run_steps(device, steps, image);
            for (int at = 0; at < 150 * 90; at += 1 + 7 * (int)(radii[i] + 1)) {
                Color got = sample_get(result, at % 150, at / 150);
                g_assert_cmpfloat_with_epsilon(
                    got.v[3], disc_mean(image, at % 150, at / 150, radii[i], 3), 0.01);
                g_assert_cmpfloat_with_epsilon(got.v[1] * got.v[3],
                                               disc_mean(image, at % 150, at / 150, radii[i], 1),
                                               k ? 0.04 : 1e-4);
            }
        }
    }
}

/* A triangle of radius 30 reaches 15 on the side opposite its corner. */
static void test_a_light_becomes_the_iris(Device *device)
{
    static const struct {
        const char *options;
        double area;
        int up, right, down;
    } cases[] = {{"", G_PI * 900, 30, 30, 30},
                 {"blades=3", 1169, 30, 17, 15},
                 {"blades=3 rotation=90", 1169, 17, 30, 17},
                 {"blades=6", 2338, 30, 26, 30}};
    g_autoptr(WpImage) image = image_filled(141, 101, floats(3), black);
    sample_set(image, 70, 50, gray(1000));
    put_layer("depth", image_filled(141, 101, floats(1), gray(0.8)), 0, 0);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(cases); i++) {
        g_autofree char *steps = g_strdup_printf(
            "lens-blur %s %s", i % 2 ? "radius=30" : "radius=50 depth=layer:depth focus=0.2",
            cases[i / 2].options);
        g_autoptr(WpImage) result = run_steps(device, steps, image);
        double sum = 0, level = 1000 / cases[i / 2].area;
        int lit[3] = {0};
        for (int at = 0; at < 141 * 101; at++)
            sum += red_at(result, at % 141, at / 141);
        for (int d = 1; d < 50; d++) {
            lit[0] += red_at(result, 70, 50 - d) > level / 2;
            lit[1] += red_at(result, 70 + d, 50) > level / 2;
            lit[2] += red_at(result, 70, 50 + d) > level / 2;
        }
        g_assert_cmpfloat_with_epsilon(sum, 1000, 1);
        g_assert_cmpfloat_with_epsilon(red_at(result, 72, 47), level, 0.04 * level);
        g_assert_cmpint(abs(lit[0] - cases[i / 2].up), <=, 1);
        g_assert_cmpint(abs(lit[1] - cases[i / 2].right), <=, 1);
        g_assert_cmpint(abs(lit[2] - cases[i / 2].down), <=, 1);
    }
}

/* A square at (60, 40) of 80 pixels, in `inner` on `outer`. */
static WpImage *square(Color inner, Color outer, WpFormat format)
{
    WpImage *image = image_filled(200, 160, format, outer);
    image_fill_box(image, 60, 40, 80, 80, inner);
    return image;
}

static void test_a_sharp_subject_stays_apart(Device *device)
{
    g_autoptr(WpImage) image = square(gray(30), gray(0.25), floats(3));
    g_autoptr(WpImage) texture = image_noise(80, 80, floats(3), 1);
    wp_image_paste(image, texture, 60, 40);
    put_layer("black", square(black, white, srgb8(1)), 0, 0);
    put_layer("white", square(gray(0.8), gray(0.1), srgb8(4)), 0, 0);
    static const char *const recipes[] = {
        "lens-blur radius=25 depth=layer:black",
        "lens-blur radius=25 depth=layer:white near=white x=70 y=70"};
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++) {
        g_autoptr(WpImage) result = run_steps(device, recipes[i], image);
        for (int at = 0; at < 200 * 160; at++) {
            bool is_subject =
                wp_rect_holds((WpRect){60, 40, 80, 80}, (WpRect){at % 200, at / 200, 1, 1});
            g_assert_cmpfloat(
                fabs(red_at(result, at % 200, at / 200) - red_at(image, at % 200, at / 200)), <=,
                is_subject ? 0 : 1e-5);
        }
    }
}

/* Before a plain wall, a lens shows a plain square just as an even blur does. */
static void test_a_blurred_foreground_is_soft(Device *device)
{
    g_autoptr(WpImage) image = square(white, black, floats(1));
    put_layer("depth", square(black, white, srgb8(1)), 0, 0);
    g_autoptr(WpImage) result =
        run_steps(device, "lens-blur radius=20 depth=layer:depth focus=1", image);
    for (int x = 0; x < 200; x++) {
        g_assert_cmpfloat_with_epsilon(red_at(result, x, 80), disc_mean(image, x, 80, 20, 0),
                                       0.025);
        g_assert_cmpfloat_with_epsilon(red_at(result, x, 45), disc_mean(image, x, 45, 20, 0),
                                       0.025);
    }
}

static void test_a_slope_has_no_seams(Device *device)
{
    g_autoptr(WpImage) image = image_filled(900, 20, floats(1), black);
    WpImage *depth = image_filled(900, 20, floats(1), black);
    for (int x = 0; x < 900; x++) {
        image_fill_box(image, x, 0, 1, 20, gray(0.5 + 0.5 * sin(x / 9.0)));
        image_fill_box(depth, x, 0, 1, 20, gray(x / 899.0));
    }
    put_layer("depth", depth, 0, 0);
    g_autoptr(WpImage) result =
        run_steps(device, "lens-blur radius=30 depth=layer:depth focus=0.5", image);
    for (int x = 20; x < 880; x++)
        g_assert_cmpfloat_with_epsilon(
            red_at(result, x, 9), disc_mean(image, x, 9, fmax(30 * fabs(x / 899.0 - 0.5), 0.5), 0),
            0.02);
}

static void test_highlights(Device *device)
{
    g_autoptr(WpImage) image = square(gray(0.9), gray(0.05), floats(3));
    image_fill_box(image, 20, 20, 4, 4, white);
    g_autoptr(WpImage) plain = run_steps(device, "lens-blur radius=12", image);
    g_autoptr(WpImage) bright = run_steps(device, "lens-blur radius=12 highlights=9", image);
    g_assert_cmpfloat_with_epsilon(red_at(bright, 28, 22) - 0.05,
                                   (red_at(plain, 28, 22) - 0.05) * 9.95 / 0.95, 1e-4);
    g_assert_cmpfloat_with_epsilon(red_at(bright, 100, 80), 0.9, 1e-4);
    g_assert_cmpfloat_with_epsilon(red_at(bright, 180, 140), 0.05, 1e-4);

    g_autoptr(WpImage) noise = image_noise(200, 160, floats(3), 1);
    put_layer("depth", square(black, black, srgb8(1)), 0, 0);
    g_autoptr(WpImage) sharp = run_steps(device, "lens-blur depth=layer:depth highlights=9", noise);
    assert_same_floats(sharp, noise, "in focus");
}

/* Disparity in pixels, with a hole in the subject, one at its side and a missing row. */
static void test_a_measured_map(Device *device)
{
    g_autoptr(WpImage) image = image_noise(200, 160, floats(3), 1);
    WpImage *measured = square(gray(60), gray(10), floats(1));
    image_fill_box(measured, 90, 70, 9, 9, gray(INFINITY));
    image_fill_box(measured, 50, 40, 10, 80, gray(NAN));
    image_fill_box(measured, 0, 80, 200, 1, gray(-INFINITY));
    put_layer("measured", measured, 0, 0);
    put_layer("clean", square(white, black, srgb8(1)), 0, 0);
    g_autoptr(WpResult) result = run_input(
        device, "lens-blur depth=layer:measured near=white x=94 y=74", (WpInput){.image = image});
    g_autoptr(WpImage) wanted =
        run_steps(device, "lens-blur depth=layer:clean near=white focus=1", image);
    assert_same_pixels(result->image, wanted);
    g_assert_cmpstr(result->findings->warning, ==,
                    "The depth runs from 10 to 60, which count as 0 and 1");
    g_assert_cmpfloat(
        wp_options_named(&wp_recipe_step(result->recipe, 0)->options, "focus")->number, ==, 1);
}

static void test_a_missing_pixel_spoils_nothing(Device *device)
{
    g_autoptr(WpImage) image = square(gray(0.5), gray(0.5), floats(3));
    sample_set(image, 20, 20, gray(NAN));
    sample_set(image, 30, 90, gray(INFINITY));
    put_layer("depth", square(black, white, srgb8(1)), 0, 0);
    g_autoptr(WpImage) result = run_steps(device, "lens-blur depth=layer:depth", image);
    for (int at = 0; at < 200 * 160; at++)
        g_assert_cmpfloat_with_epsilon(red_at(result, at % 200, at / 200), 0.5, 1e-5);
}

static void test_errors(void)
{
    g_autoptr(WpImage) image = square(black, white, srgb8(3));
    put_layer("short", square(black, white, srgb8(1)), 0, 1);
    put_layer("depth", square(black, white, srgb8(1)), 0, 0);
    put_layer("void", square(gray(NAN), gray(NAN), floats(1)), 0, 0);
    assert_steps_fail("lens-blur depth=layer:none", image, "depth=layer:none: no such layer");
    assert_steps_fail("lens-blur depth=short", image, "*must be layer:NAME or selection");
    assert_steps_fail("lens-blur depth=layer:short", image,
                      "*200×160 pixels at (0, 1) do not cover*");
    assert_steps_fail("lens-blur depth=layer:void", image, "*no finite value");
    assert_steps_fail("lens-blur depth=layer:depth x=200 y=0", image, "*outside the depth map");
    assert_steps_fail("lens-blur depth=layer:depth x=2", image, "*both x and y");
    assert_steps_fail("lens-blur x=2 y=2", image, "*need depth");
    assert_steps_fail("lens-blur blades=2", image, "*3 to 16 blades*");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_slow_test("even-blur-is-a-disc", test_even_blur_is_a_disc);
    add_test_on_each_device("a-light-becomes-the-iris", test_a_light_becomes_the_iris);
    add_test_on_each_device("sharp-subject", test_a_sharp_subject_stays_apart);
    add_test_on_each_device("blurred-foreground", test_a_blurred_foreground_is_soft);
    add_test_on_each_device("slope", test_a_slope_has_no_seams);
    add_test_on_each_device("highlights", test_highlights);
    add_test_on_each_device("measured-map", test_a_measured_map);
    add_test_on_each_device("missing-pixels", test_a_missing_pixel_spoils_nothing);
    g_test_add_func("/lens-blur/errors", test_errors);
    return g_test_run();
}
