/* How well denoise restores photographs. */
#include "tests/support/photos.h"

static const int levels[] = {10, 25};

/* OpenCV 5's fastNlMeansDenoisingColored at its best, from `bench --only photographs`. */
static const double opencv[PHOTOS][G_N_ELEMENTS(levels)] = {
    {31.67, 26.38}, {32.80, 28.63}, {30.52, 26.28}, {31.01, 26.47}, {31.13, 25.98}};

static void check_level(Device *device, int level)
{
    double gains = 0;
    for (int i = 0; i < PHOTOS; i++) {
        g_autoptr(WpImage) photo = load_photo(i);
        if (!photo)
            return;
        g_autoptr(WpImage) noisy = with_noise(photo, levels[level] / 255.0);
        g_autoptr(WpResult) result = run_input(device, "denoise", (WpInput){.image = noisy});
        g_assert_cmpfloat_with_epsilon(255 * resolved_noise(result) / levels[level], 1, 0.15);
        double gain = psnr(result->image, photo) - opencv[i][level];
        g_assert_cmpfloat(gain, >, 1);
        gains += gain;
    }
    g_assert_cmpfloat(gains / PHOTOS, >, 1.5);
}

static void test_beats_opencv(Device *device)
{
    for (size_t level = 0; level < G_N_ELEMENTS(levels); level++)
        check_level(device, (int)level);
}

static void test_clean_photographs_stay(Device *device)
{
    for (int i = 0; i < PHOTOS; i++) {
        g_autoptr(WpImage) photo = load_photo(i);
        if (!photo)
            return;
        g_autoptr(WpImage) result = run_steps(device, "denoise", photo);
        g_assert_cmpfloat(psnr(result, photo), >, 40);
    }
}

/* Smooth noise, as demosaicing leaves it, has little in the finest detail. */
static void test_blotches(Device *device)
{
    g_autoptr(WpImage) flat = image_filled(200, 160, srgb8(3), (Color){{0.5, 0.4, 0.3, 1}});
    g_autoptr(WpImage) white = with_noise(flat, 0.1);
    g_autoptr(WpImage) noisy = run_steps(device, "blur sigma=0.8 space=stored", white);
    g_autoptr(WpResult) usual = run_input(device, "denoise", (WpInput){.image = noisy});
    g_autoptr(WpImage) strong = run_steps(device, "denoise color-strength=4", noisy);
    g_assert_cmpfloat_with_epsilon(-20 * log10(resolved_noise(usual)), psnr(noisy, flat), 3);
    g_assert_cmpfloat(psnr(usual->image, flat), >, psnr(noisy, flat) + 6);
    g_assert_cmpfloat(psnr(strong, flat), >, psnr(usual->image, flat) + 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_slow_test("beats-opencv", test_beats_opencv);
    add_slow_test("clean", test_clean_photographs_stay);
    add_slow_test("blotches", test_blotches);
    return g_test_run();
}
