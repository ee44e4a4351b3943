/* denoise's arithmetic, and its answers to odd input. */
#include "tests/support/photos.h"
#include "tests/support/sweeps.h"

/* Each size of patch and search, on images that are wider and taller than a tile. */
static void test_reference(Device *device)
{
    static const char *const recipes[] = {
        "denoise noise=0.015", "denoise noise=0.06 strength=0.5 color-strength=0.3",
        "denoise noise=0.1 strength=2 color-strength=3 space=linear",
        "denoise noise=0.1 strength=0 space=stored", "denoise noise=0.3 color-strength=0"};
    static const int sizes[][2] = {{131, 9}, {5, 70}, {1, 1}, {33, 18}};
    for (int i = 0; i < 20; i++) {
        const int *size = sizes[(i + i / 4) % 4];
        g_autoptr(WpImage) image = image_noise(size[0], size[1], common_format(i % 4), i);
        check_at_edge(device, image, (Case){recipes[i / 4], NULL}, i + i / 8);
    }
}

static void test_every_format(Device *device)
{
    for (int i = 0; i < 12; i++) {
        WpFormat format = format_of((WpComponent)(i / 2), (WpSpace)(i % 2), i * 3 / 2 % 4 + 1);
        g_autoptr(WpImage) image = image_noise(23, 19, format, i);
        g_autoptr(WpImage) selection = image_filled(23, 19, floats(1), (Color){0});
        image_fill_box(selection, 3, 2, 9, 9, (Color){{0.6}});
        check_problem(device, (Problem){image, i % 3 ? NULL : selection, "denoise noise=0.06"},
                      NULL);
    }
}

static void test_no_strength_gives_the_input(Device *device)
{
    static const char *const recipes[] = {"denoise strength=0 color-strength=0", "denoise noise=0"};
    for (int i = 0; i < 2 * COMMON_FORMATS; i++) {
        g_autoptr(WpImage) image = image_noise(40, 30, common_format(i / 2), i);
        g_autoptr(WpImage) result = run_steps(device, recipes[i % 2], image);
        assert_same_pixels(result, image);
    }
}

static void test_wild_and_hidden_pixels_stay_apart(Device *device)
{
    check_pixels_stay_apart(device, "denoise noise=10");
    check_pixels_stay_apart(device, "denoise");
}

static void test_estimate_has_the_images_unit(Device *device)
{
    static const double units[] = {1e-9, 0.02, 300};
    for (int i = 0; i < 6; i++) {
        double unit = units[i / 2];
        g_autoptr(WpImage) flat =
            image_filled(160, 120, floats(i % 2 ? 4 : 1), (Color){{9 * unit, 8 * unit, unit, 1}});
        g_autoptr(WpImage) image = with_noise(flat, unit);
        image_fill_box(image, 0, 0, 40, 120, (Color){{NAN, NAN, NAN, 1}});
        image_fill_box(image, 40, 0, 30, 120, (Color){{0.5, 0.5, 0.5, 1}});
        g_autoptr(WpResult) result =
            run_input(device, "denoise space=linear", (WpInput){.image = image});
        g_assert_cmpfloat_with_epsilon(resolved_noise(result) / unit, 1, 0.1);
    }
}

static void test_a_drawing_is_left_alone(Device *device)
{
    g_autoptr(WpImage) page = image_filled(200, 150, srgb8(3), (Color){{0.8, 0.8, 0.8, 1}});
    for (int i = 0; i < 900; i++)
        image_fill_box(page, i * 37 % 196, 10 + i % 4 * 36 + i * 7 % 5, 1 + i % 3, 3, (Color){0});
    g_autoptr(WpImage) result = run_steps(device, "denoise", page);
    assert_same_pixels(result, page);

    g_autoptr(WpImage) pixel = image_noise(1, 1, srgb8(3), 1);
    g_autoptr(WpImage) same = run_steps(device, "denoise", pixel);
    assert_same_pixels(same, pixel);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_on_each_device("reference", test_reference);
    add_test_on_each_device("every-format", test_every_format);
    add_test_on_each_device("no-strength", test_no_strength_gives_the_input);
    add_test_on_each_device("stay-apart", test_wild_and_hidden_pixels_stay_apart);
    add_test_on_each_device("any-unit", test_estimate_has_the_images_unit);
    add_test_on_each_device("drawing", test_a_drawing_is_left_alone);
    return g_test_run();
}
