/* flatten's blend modes, and what it lays over what. */
#include "tests/support/devices.h"
#include "tests/support/picture.h"

static const char *const modes[] = {"normal",     "multiply", "screen",  "add",     "subtract",
                                    "difference", "darken",   "lighten", "overlay", "soft-light"};

/* As the W3C's Compositing and Blending spells them, for a backdrop and a source. */
static double blend(size_t mode, double b, double s)
{
    double d = b <= 0.25 ? ((16 * b - 12) * b + 4) * b : sqrt(b);
    const double results[] = {s,
                              b * s,
                              1 - (1 - b) * (1 - s),
                              b + s,
                              b - s,
                              fabs(b - s),
                              MIN(b, s),
                              MAX(b, s),
                              b <= 0.5 ? 2 * b * s : 1 - 2 * (1 - b) * (1 - s),
                              s <= 0.5 ? b - (1 - 2 * s) * b * (1 - b) : b + (2 * s - 1) * (d - b)};
    return results[mode];
}

typedef struct {
    size_t mode;
    double opacity;
    bool linear;
} Blend;

static void assert_blended(const WpImage *result, const WpImage *above, const WpImage *below,
                           Blend how)
{
    Picture pictures[] = {read_picture(result), read_picture(above), read_picture(below)};
    for (int k = 0; k < 3; k++)
        set_linear(&pictures[k], how.linear);
    for (size_t i = 0; i < area(pictures); i++) {
        const double *got = pictures[0].pixels[i].v, *s = pictures[1].pixels[i].v,
                     *b = pictures[2].pixels[i].v;
        double over = s[3] * how.opacity;
        g_assert_cmpfloat_with_epsilon(got[3], over + b[3] * (1 - over), 1e-6);
        for (int c = 0; c < 3; c++) {
            double wanted = over * (1 - b[3]) * s[c] + over * b[3] * blend(how.mode, b[c], s[c]) +
                            (1 - over) * b[3] * b[c];
            g_assert_cmpfloat_with_epsilon(got[c] * got[3], wanted, 2e-5 * MAX(4, fabs(wanted)));
        }
    }
    for (int k = 0; k < 3; k++)
        g_free(pictures[k].pixels);
}

static void check_modes(Device *device, const char *steps, const WpImage *image)
{
    g_autoptr(WpImage) above = run_steps(device, steps, image);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(modes); i++) {
        bool linear = i % 2;
        int opacity = i % 3 ? 60 : 100;
        g_autofree char *all =
            g_strdup_printf("%s flatten mode=%s opacity=%d space=%s", steps, modes[i / 2], opacity,
                            linear ? "linear" : "perceptual");
        g_test_message("%s", all);
        g_autoptr(WpImage) result = run_steps(device, all, image);
        assert_blended(result, above, image, (Blend){i / 2, opacity / 100.0, linear});
    }
}

static void test_modes(Device *device)
{
    for (int channels = 1; channels <= 4; channels++) {
        g_autoptr(WpImage) image = image_noise(61, 37, floats(channels), channels);
        float *values = (float *)image->pixels;
        for (int i = 0; i < 61 * 37 * channels; i++) /* from just below 0 to above 1 */
            if (i % channels < image->format.colors)
                values[i] = 0.1f + 0.3f * values[i];
        check_modes(device, "blur sigma=2", image);
        check_modes(device, "fill x=3 y=3 threshold=150 color=#3080f0 opacity=70 feather=3", image);
    }
}

static void test_lays_over_the_last_flatten(Device *device)
{
    g_autoptr(WpImage) image = image_noise(61, 37, floats(3), 1);
    static const char *const starts[] = {"blur flatten mode=screen", "sobel fill x=1 y=1 flatten",
                                         "blur flatten opacity=50 sobel flatten mode=add"};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        g_autofree char *filtered = g_strconcat(starts[i], " box-blur", NULL);
        g_autofree char *all = g_strconcat(filtered, " flatten mode=difference", NULL);
        g_autoptr(WpImage) below = run_steps(device, starts[i], image);
        g_autoptr(WpImage) above = run_steps(device, filtered, image);
        g_autoptr(WpImage) result = run_steps(device, all, image);
        assert_blended(result, above, below, (Blend){5, 1, true});
    }
    g_autoptr(WpImage) squared = run_steps(device, "flatten mode=multiply", image);
    assert_blended(squared, image, image, (Blend){1, 1, true});
}

static void test_no_opacity_keeps_every_bit(Device *device)
{
    g_autoptr(WpImage) image = image_noise(61, 37, format_of(WP_DOUBLE, WP_PERCEPTUAL, 4), 1);
    g_autoptr(WpImage) result = run_steps(device, "blur flatten mode=overlay opacity=0", image);
    assert_same_pixels(result, image);
}

static void test_masks(Device *device)
{
    g_autoptr(WpImage) image = image_filled(20, 9, srgb8(1), (Color){{0.4, 0.4, 0.4, 1}});
    WpInput input = {image, .is_mask = true};
    g_autoptr(WpResult) squared = run_input(device, "flatten mode=multiply", input);
    g_assert_cmpint(*squared->image->pixels, ==, 41);
    g_autoptr(WpResult) painted =
        run_input(device, "fill x=0 y=0 color=#ffffff opacity=50 flatten", input);
    g_assert_cmpint(*painted->image->pixels, ==, 198);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_on_each_device("modes", test_modes);
    add_test_on_each_device("last-flatten", test_lays_over_the_last_flatten);
    add_test_on_each_device("masks", test_masks);
    add_test_on_each_device("no-opacity", test_no_opacity_keeps_every_bit);
    return g_test_run();
}
