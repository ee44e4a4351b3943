/* Sizes at which an index can overflow. The largest take minutes and 40 GB, so only `-m slow` runs
 * them. */
#include "tests/support/drawings.h"
#include "tests/support/fields.h"

enum { SIDE = 50000, CORNER = 400, PAPER = 40 };

static WpResult *run_on(Device *device, const char *steps, const char *memory, const WpImage *image)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = g_strdup_printf("%s device=%s memory=%s", steps, device->kind, memory);
    g_autoptr(WpRecipe) recipe = wp_recipe_parse(text, NULL);
    WpResult *result = wp_run(device->devices, recipe, &(WpInput){.image = image}, NULL, &error);
    if (error)
        g_error("%s: %s", text, error->message);
    return result;
}

static WpImage *far_corner(const WpImage *image)
{
    return wp_image_crop(
        image, (WpRect){image->width - CORNER, image->height - CORNER, CORNER, CORNER}, NULL);
}

/* `image` is even but for its far corner, so that corner alone gives the same result. */
static void check_corner(Device *device, const char *steps, const char *memory,
                         const WpImage *image)
{
    g_autoptr(WpResult) result = run_on(device, steps, memory, image);
    g_assert_cmpstr(result->device, ==, device->kind);
    g_autoptr(WpImage) corner = far_corner(image), got = far_corner(result->image);
    assert_matches_reference((Problem){corner, NULL, steps}, got);
}

static void add_noise(WpImage *image)
{
    g_autoptr(WpImage) noise = image_noise(CORNER / 2, CORNER / 2, image->format, 1);
    wp_image_paste(image, noise, image->width - CORNER / 2, image->height - CORNER / 2);
}

static void test_hundred_megapixels(Device *device)
{
    static const char *const recipes[] = {"blur sigma=2", "blur sigma=20", "box-blur radius=150",
                                          "sobel", "convolve kernel=1,2,3;4,5,9 method=fft"};
    g_autoptr(WpImage) image = wp_image_new(10000, 10000, floats(4), NULL);
    memset(image->pixels, 0, wp_image_bytes(image));
    add_noise(image);
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++)
        check_corner(device, recipes[i], "512", image);
}

static WpImage *new_vast_paper(void)
{
    WpImage *image = wp_image_new(SIDE, SIDE, srgb8(1), NULL);
    g_assert_nonnull(image);
    memset(image->pixels, PAPER, wp_image_bytes(image));
    return image;
}

static void check_vast_filters(Device *device, const char *memory)
{
    static const char *const recipes[] = {"blur sigma=2", "blur sigma=25", "sobel",
                                          "convolve kernel=1,2,3;4,5,9", "box-blur radius=20"};
    g_autoptr(WpImage) image = new_vast_paper();
    add_noise(image);
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++)
        check_corner(device, recipes[i], memory, image);
}

static void check_vast_drawing(Device *device, const char *memory)
{
    g_autoptr(WpImage) image = new_vast_paper();
    image_fill_box(image, SIDE - 100, SIDE - 60, 100, 60, (Color){{1, 1, 1, 1}});
    g_autoptr(WpImage) corner = far_corner(image);
    static const char *const recipes[] = {"fill x=0 y=0 target=selection", "canny high=0.1"};
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++) {
        g_autoptr(WpResult) result = run_on(device, recipes[i], memory, image);
        g_autoptr(WpResult) wanted = run_plainly(recipes[i], (WpInput){.image = corner});
        g_autoptr(WpImage) got = far_corner(result->image);
        assert_same_pixels(got, wanted->image);
        if (i == 0)
            g_assert_cmpfloat(last_found(result)->numbers[0], ==, (double)SIDE * SIDE - 100 * 60);
    }

    Line line = line_between(SIDE - 6000, SIDE - 1, SIDE - 1, SIDE - 4000);
    memset(image->pixels, 0, wp_image_bytes(image));
    draw_dots(image, line, 255);
    g_autoptr(WpResult) lines =
        run_on(device, "hough detect=given angle-step=0.05 target=none", memory, image);
    assert_lines(last_found(lines)->list, &line, 1);
}

/* Its three planes of floats take 30 GB. */
static void check_vast_stars(Device *device, const char *memory)
{
    g_autoptr(WpImage) image = new_vast_paper();
    Star star = {.x = SIDE - 20, .y = SIDE - 30};
    for (int i = 0; i < 15 * 15; i++) {
        int dx = i % 15 - 7, dy = i / 15 - 7;
        *wp_image_at(image, (int)star.x + dx, (int)star.y + dy) +=
            (guint8)(150 * exp(-(dx * dx + dy * dy) / 3.2));
    }
    g_autoptr(WpResult) result = run_on(device, "stars target=none", memory, image);
    double distance = 0;
    nearest_star(last_found(result)->list, star, &distance);
    g_assert_cmpuint(count_stars(last_found(result)->list), ==, 1);
    g_assert_cmpfloat(distance, <, 0.05);
}

/* The GPU is opened anew, since poisoning this much memory would take longer than the work. */
static void test_vast_whole(Device *device)
{
    wp_devices_set_gpu(device->devices, 0, NULL);
    check_vast_filters(device, "auto");
    check_vast_drawing(device, "auto");
    check_vast_stars(device, "auto");
}

static void test_vast_in_tiles(Device *device)
{
    wp_devices_set_gpu(device->devices, 0, NULL);
    check_vast_filters(device, "512");
    check_vast_drawing(device, "512");
}

static void test_vast_on_the_cpu(void)
{
    g_autoptr(WpDevices) devices = wp_devices_new("/nonexistent");
    test_vast_whole(&(Device){devices, "cpu", "CPU"});
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_on_each_gpu("100-megapixels", test_hundred_megapixels);
    if (g_test_slow()) {
        g_test_add_func("/cpu/2.5-gigapixels", test_vast_on_the_cpu);
        add_test_on_gpu("2.5-gigapixels", test_vast_whole);
        add_test_on_gpu("2.5-gigapixels-in-tiles", test_vast_in_tiles);
    }
    return g_test_run();
}
