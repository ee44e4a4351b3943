/* Automatic thresholds in faint frames, however those are stored. */
#include "tests/support/drawings.h"
#include "tests/support/fields.h"

enum { WIDTH = 500, HEIGHT = 400 };

typedef struct {
    WpComponent component;
    WpSpace space;
    double level, noise;
} Storage;

/* A trail that peaks at five times the noise. */
static WpImage *frame_new(Storage storage, Line trail)
{
    g_auto(Field) field = field_new(WIDTH, HEIGHT, 0, 1, 1);
    WpImage *frame =
        image_filled(WIDTH, HEIGHT, format_of(storage.component, storage.space, 1), (Color){{0}});
    for (int at = 0; at < WIDTH * HEIGHT; at++) {
        int x = at % WIDTH, y = at / WIDTH;
        double off =
            x * cos(trail.theta * G_PI / 180) + y * sin(trail.theta * G_PI / 180) - trail.rho;
        double value = *field_at(&field, x, y) + 5 * exp(-off * off / (2 * 1.3 * 1.3));
        sample_set(frame, x, y, (Color){{storage.level + storage.noise * value}});
    }
    return frame;
}

static void test_same_in_every_storage(Device *device)
{
    static const Storage storages[] = {
        {WP_U8, WP_PERCEPTUAL, 0.3, 0.02},        {WP_U8, WP_PERCEPTUAL, 0.1, 0.004},
        {WP_U16, WP_LINEAR, 0.015, 20 / 65535.0}, {WP_U16, WP_PERCEPTUAL, 0.015, 3 / 65535.0},
        {WP_FLOAT, WP_LINEAR, 1000, 20},          {WP_FLOAT, WP_LINEAR, 0, 1e-7},
        {WP_FLOAT, WP_PERCEPTUAL, -50, 4},        {WP_DOUBLE, WP_LINEAR, 0.5, 1e-4}};
    const Line trail = {.rho = 280, .theta = 60};
    for (size_t i = 0; i < G_N_ELEMENTS(storages); i++) {
        g_test_message("%g and %g", storages[i].level, storages[i].noise);
        g_autoptr(WpImage) frame = frame_new(storages[i], trail);
        g_autoptr(GArray) lines = find_lines(device, "hough", frame);
        assert_lines(lines, &trail, 1);

        g_autoptr(WpResult) edges = run_input(device, "canny", (WpInput){.image = frame});
        g_autoptr(WpResult) plain = run_plainly("canny", (WpInput){.image = frame});
        assert_same_pixels(edges->image, plain->image);
        g_autofree char *resolved = wp_recipe_steps_to_text(edges->recipe);
        g_autoptr(WpImage) again = run_steps(device, resolved, frame);
        assert_same_pixels(again, edges->image);

        sample_set(frame, 50, 60, (Color){{storages[i].level + 3000 * storages[i].noise}});
        g_autoptr(GArray) with_hot_pixel = find_lines(device, "hough", frame);
        g_assert_cmpmem(with_hot_pixel->data, with_hot_pixel->len * sizeof(double), lines->data,
                        lines->len * sizeof(double));
    }
}

static void test_noise_has_no_lines(Device *device)
{
    g_auto(Field) field = field_new(WIDTH, HEIGHT, 1000, 20, 2);
    g_autoptr(GArray) lines = find_lines(device, "hough", field.image);
    g_assert_cmpuint(lines->len, ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_slow_test("every-storage", test_same_in_every_storage);
    add_slow_test("noise", test_noise_has_no_lines);
    return g_test_run();
}
