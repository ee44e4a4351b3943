/* Images with curves of their own. tests/scripts has profiles from other hands than Little CMS's.
 */
#include "tests/support/devices.h"

/* It is exact in a profile's fixed point. */
#define GAMMA 1.75

static WpProfile *new_profile(int channels, double gamma)
{
    return wp_profile_new_from_gamma(channels < 3 ? 1 : 3, gamma, &wp_srgb_primaries);
}

/* In float64, with the space that the core is told of. */
static WpImage *raised(const WpImage *image, double power, WpFormat format)
{
    WpImage *result = wp_image_new(image->width, image->height, format, NULL);
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            Color color = sample_get(image, x, y);
            for (int c = 0; c < 3; c++)
                color.v[c] = copysign(pow(fabs(color.v[c]), power), color.v[c]);
            sample_set(result, x, y, color);
        }
    }
    return result;
}

static void check_in_light(Device *device, const WpImage *image, const char *steps, const char *job)
{
    int channels = wp_format_channels(image->format);
    g_autoptr(WpProfile) profile = new_profile(channels, GAMMA);
    g_autofree char *recipe = g_strjoin(" ", steps, job, NULL);
    g_autoptr(WpImage) light = raised(image, GAMMA, format_of(WP_DOUBLE, WP_LINEAR, channels));
    for (WpSpace space = WP_LINEAR; space <= WP_PERCEPTUAL; space++) {
        WpInput input = {image, .profile = profile,
                         .filtered = format_of(WP_FLOAT, space, channels)};
        g_autoptr(WpResult) result = run_input(device, recipe, input);
        g_autoptr(WpImage) found =
            raised(result->image, space == WP_LINEAR ? 1 : GAMMA, floats(channels));
        assert_matches_reference((Problem){light, NULL, steps}, found);
    }
}

static void test_filters_work_in_light(Device *device)
{
    static const char *const recipes[] = {"blur sigma=2", "blur sigma=9 box-blur radius=2",
                                          "blur sigma=1 space=perceptual"};
    for (WpComponent component = WP_U8; component <= WP_DOUBLE; component++) {
        for (int channels = 1; channels <= 4; channels++) {
            g_autoptr(WpImage) image =
                image_noise(70, 45, format_of(component, WP_PERCEPTUAL, channels), channels);
            for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++)
                check_in_light(device, image, recipes[i], NULL);
        }
    }
}

static void test_in_parts(Device *device)
{
    g_autoptr(WpImage) image = image_noise(610, 450, srgb8(4), 1);
    check_in_light(device, image, "blur sigma=2", "memory=2");
}

static void test_stored_values_meet_no_curve(Device *device)
{
    g_autoptr(WpProfile) profile = new_profile(3, GAMMA);
    g_autoptr(WpImage) image = image_noise(70, 45, srgb8(3), 1),
                       mask = image_noise(70, 45, srgb8(1), 1);
    g_autoptr(WpResult) stored =
        run_input(device, "blur space=stored", (WpInput){image, .profile = profile});
    assert_matches_reference((Problem){image, NULL, "blur space=stored"}, stored->image);
    g_autoptr(WpResult) coverage =
        run_input(device, "blur", (WpInput){mask, .profile = profile, .is_mask = true});
    assert_matches_reference((Problem){mask, NULL, "blur space=stored"}, coverage->image);
}

static void test_every_level_comes_back(Device *device)
{
    static const double gammas[] = {0.6, 1, 1.8, 2.2, 2.6};
    g_autoptr(WpImage) image = wp_image_new(256, 256, format_of(WP_U16, WP_PERCEPTUAL, 1), NULL);
    for (int level = 0; level <= UINT16_MAX; level++)
        ((guint16 *)image->pixels)[level] = level;
    for (size_t i = 0; i < G_N_ELEMENTS(gammas); i++) {
        g_autoptr(WpProfile) profile = new_profile(1, gammas[i]);
        g_autoptr(WpResult) result =
            run_input(device, "convolve kernel=1", (WpInput){image, .profile = profile});
        assert_same_pixels(result->image, image);
    }
}

/* Half of white over black, beside a line that must keep its bits. */
static void check_blending(Device *device, const char *ending, bool blends_as_srgb, double expected)
{
    g_autoptr(WpProfile) profile = new_profile(3, GAMMA);
    g_autoptr(WpImage) image =
        image_filled(20, 9, format_of(WP_DOUBLE, WP_PERCEPTUAL, 3), (Color){{0, 0, 0, 1}});
    image_fill_box(image, 10, 0, 1, 9, (Color){{0.7, 0.7, 0.7, 1}});
    g_autofree char *steps = g_strconcat("fill x=0 y=0 color=#ffffff opacity=50 ", ending, NULL);
    g_autoptr(WpResult) result = run_input(
        device, steps, (WpInput){image, .profile = profile, .blends_as_srgb = blends_as_srgb});
    g_assert_cmpfloat_with_epsilon(sample_get(result->image, 2, 2).v[1], expected, 1e-5);
    g_assert_cmpfloat(sample_get(result->image, 10, 2).v[1], ==, 0.7);
}

static void test_paint_blends_in_light(Device *device)
{
    check_blending(device, "target=replace", false, pow(0.5, 1 / GAMMA));
    check_blending(device, "flatten", true, pow(0.5, 1 / GAMMA));
    check_blending(device, "flatten space=stored", true, 0.5);
    check_blending(device, "flatten space=perceptual", true,
                   pow(pow(0.555 / 1.055, 2.4), 1 / GAMMA));
    check_blending(device, "target=replace", true, 1.055 * pow(0.5, 1 / 2.4) - 0.055);
}

static void test_srgb_takes_the_plain_path(void)
{
    g_autoptr(WpProfile) srgb = new_profile(3, 0), near = new_profile(3, 2.2),
                         linear = new_profile(1, 1);
    g_assert_true(wp_profile_is_srgb(srgb) && !wp_profile_curves(srgb) &&
                  !wp_profile_is_linear(srgb));
    g_assert_true(!wp_profile_is_srgb(near) && wp_profile_curves(near));
    g_assert_true(wp_profile_is_linear(linear));
}

static void test_damaged_profile_is_sound_or_refused(void)
{
    g_autoptr(WpProfile) whole = new_profile(3, GAMMA);
    GBytes *icc = wp_profile_icc(whole);
    size_t size = g_bytes_get_size(icc), refused = 0;
    for (size_t at = 0; at < size; at++) {
        g_autofree guint8 *bytes = g_memdup2(g_bytes_get_data(icc, NULL), size);
        bytes[at] ^= 0x81;
        g_autoptr(WpProfile) profile = wp_profile_new(bytes, size);
        const WpCurves *curves = wp_profile_curves(profile);
        refused += !profile;
        for (int space = 0; curves && space < 2; space++)
            g_assert_true(isfinite(wp_curve_at(curves->tables[space][0], 0.5f)));
    }
    g_assert_true(refused > 0 && refused < size / 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_on_each_device("filters-work-in-light", test_filters_work_in_light);
    add_test_on_each_gpu("in-parts", test_in_parts);
    add_test_on_each_device("stored-values-meet-no-curve", test_stored_values_meet_no_curve);
    add_test_on_each_device("every-level-comes-back", test_every_level_comes_back);
    add_test_on_each_device("paint-blends-in-light", test_paint_blends_in_light);
    g_test_add_func("/profile/srgb-takes-the-plain-path", test_srgb_takes_the_plain_path);
    g_test_add_func("/profile/damaged", test_damaged_profile_is_sound_or_refused);
    return g_test_run();
}
