/* What holds for several filters, alone and in a row, and the faults that users have met in other
 * tools. */
#include "tests/support/sweeps.h"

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

static void test_several_steps(Device *device)
{
    static const char *const recipes[] = {
        "blur sigma=1.5 box-blur radius=20 edge=wrap",
        "blur sigma=2 space=perceptual sobel show=x",
        "sobel gain=8 blur sigma=7 space=perceptual", /* values above 1 pass between the steps */
        "box-blur radius=1 blur sigma=3 space=stored",
    };
    for (size_t f = 0; f < COMMON_FORMATS; f++) {
        g_autoptr(WpImage) image = image_noise(59, 47, common_format(f), f);
        for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++)
            check_problem(device, (Problem){image, NULL, recipes[i]}, NULL);
    }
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
    add_test_on_each_device("several-steps", test_several_steps);
    add_test_on_each_device("locked-channels", test_locked_channels_keep_their_values);
    add_test_on_each_device("masks-default-to-stored", test_masks_default_to_stored_values);
    return g_test_run();
}
