/* Evening out skies and pages whose shading is known. */
#include "tests/support/drawings.h"
#include "tests/support/fields.h"

#define SKY 0.2
#define NOISE 0.002

enum { WIDTH = 640, HEIGHT = 480, PIXELS = WIDTH * HEIGHT };

/* In deviations of the noise. */
static double glow(int kind, int at)
{
    int x = at % WIDTH, y = at / WIDTH;
    double u = (double)x / WIDTH - 0.5, v = (y - HEIGHT / 2.0) / WIDTH;
    return kind == 0   ? 80 * u + 30 * v
           : kind == 1 ? 60 / pow(1 + (u * u + v * v) / 0.5, 2)
                       : 20 * exp(-(pow(u - 0.5, 2) + pow(v - 0.4, 2)) / 0.1);
}

static WpImage *with_glow(const WpImage *clean, int kind)
{
    WpImage *image = wp_image_crop(clean, (WpRect){0, 0, WIDTH, HEIGHT}, NULL);
    for (int at = 0; at < PIXELS; at++)
        ((float *)image->pixels)[at] += (float)(NOISE * glow(kind, at));
    return image;
}

static double sum_around(const WpImage *image, int x, int y, int reach)
{
    double sum = 0;
    for (int v = y - reach; v <= y + reach; v++)
        for (int u = x - reach; u <= x + reach; u++)
            sum += sample_get(image, u, v).v[0];
    return sum;
}

static void test_skies(Device *device)
{
    g_auto(Field) field = field_new(WIDTH, HEIGHT, SKY, NOISE, 1);
    field_scatter(&field, 60, 3, 100, 400);
    for (int y = 0; y < HEIGHT; y++) /* a bright star with wings */
        for (int x = 0; x < WIDTH; x++)
            *field_at(&field, x, y) +=
                (float)(2e4 * NOISE * pow(1 + pow(hypot(x - 250, y - 200) / 4, 2), -2.5));
    for (int kind = 0; kind < 3; kind++) {
        g_autoptr(WpImage) image = with_glow(field.image, kind);
        g_autoptr(WpResult) result = run_input(device, "background", (WpInput){.image = image});
        g_assert_cmpstr(result->findings->method, ==, "sky");
        g_autofree double *rest = g_new(double, PIXELS), *glows = g_new(double, PIXELS);
        for (int at = 0; at < PIXELS; at++)
            glows[at] = glow(kind, at);
        double level = median(glows, PIXELS), squares = 0;
        for (int at = 0; at < PIXELS; at++) {
            rest[at] = (((float *)result->image->pixels)[at] - ((float *)field.image->pixels)[at]) /
                           NOISE -
                       level;
            squares += rest[at] * rest[at];
        }
        g_test_message("glow %d leaves %.3f, and %.3f at the star", kind, sqrt(squares / PIXELS),
                       rest[200 * WIDTH + 250]);
        g_assert_cmpfloat(sqrt(squares / PIXELS), <, 0.2);
        g_assert_cmpfloat(fabs(rest[200 * WIDTH + 250]), <, 0.2);
        for (guint i = 0; i < field.stars->len; i++) {
            Star star = g_array_index(field.stars, Star, i);
            double change = sum_around(result->image, (int)star.x, (int)star.y, 3) -
                            sum_around(field.image, (int)star.x, (int)star.y, 3) -
                            49 * NOISE * level;
            g_assert_cmpfloat(fabs(change), <, 0.02 * star.flux);
        }
    }
}

static void test_size_decides_what_stays(Device *device)
{
    g_auto(Field) field = field_new(WIDTH, HEIGHT, SKY, NOISE, 2);
    field_add(&field, 300, 240, 100, 600);
    double height = g_array_index(field.stars, Star, 0).peak;
    g_autoptr(WpImage) wide = run_steps(device, "background size=400 show=model", field.image);
    g_autoptr(WpImage) narrow = run_steps(device, "background size=30 show=model", field.image);
    g_assert_cmpfloat_with_epsilon(sample_get(wide, 300, 240).v[0], SKY, 0.03 * height);
    g_assert_cmpfloat_with_epsilon(sample_get(narrow, 300, 240).v[0], SKY + height, 0.05 * height);
}

static void test_missing_pixels_and_black_margins(Device *device)
{
    g_auto(Field) field = field_new(WIDTH, HEIGHT, SKY, NOISE, 3);
    g_autoptr(WpImage) image = with_glow(field.image, 0);
    g_autoptr(WpImage) wanted = run_steps(device, "background show=model", image);
    image_fill_box(image, 0, 0, 90, HEIGHT, (Color){{0}});
    image_fill_box(image, 300, 100, 120, 150, (Color){{NAN}});
    for (int at = 0; at < PIXELS; at += 97)
        ((float *)image->pixels)[at] = at % 2 ? INFINITY : 1e20f;
    g_autoptr(WpImage) model = run_steps(device, "background show=model", image);
    for (int at = 0; at < PIXELS; at++)
        if (at % WIDTH >= 90)
            g_assert_cmpfloat_with_epsilon(((float *)model->pixels)[at],
                                           ((float *)wanted->pixels)[at], 0.2 * NOISE);
    g_autoptr(WpImage) even = run_steps(device, "background", image);
    g_assert_true(isnan(sample_get(even, 350, 150).v[0]));
    g_assert_true(isfinite(sample_get(even, 299, 150).v[0]));
}

static void test_shaded_page(Device *device)
{
    static const double tint[] = {0.95, 0.9, 0.7};
    g_autoptr(WpImage) clean = page_new(WIDTH, HEIGHT, 2);
    image_fill_box(clean, 100, 100, 150, 120, (Color){{0.5}}); /* a picture */
    g_autoptr(WpImage) shaded = image_filled(WIDTH, HEIGHT, srgb8(3), (Color){{0}});
    for (int at = 0; at < PIXELS; at++) {
        int x = at % WIDTH, y = at / WIDTH;
        double light = 1 - 0.3 * y / HEIGHT - 0.35 * exp(-pow((x - 420) / 70.0, 2));
        double value = light * clean->pixels[at] / 245;
        sample_set(shaded, x, y, (Color){{value * tint[0], value * tint[1], value * tint[2]}});
    }
    g_autoptr(WpResult) result =
        run_input(device, "background mode=divide", (WpInput){.image = shaded});
    g_assert_cmpstr(result->findings->method, ==, "paper");
    for (int at = 0; at < PIXELS; at++)
        for (int c = 0; c < 3; c++)
            g_assert_cmpfloat_with_epsilon(result->image->pixels[3 * at + c],
                                           clean->pixels[at] * 255.0 / 245, 10);
}

static void test_flat_and_tiny_images(Device *device)
{
    static const int sizes[][2] = {{1, 1}, {2, 300}, {300, 1}, {100, 80}};
    static const Color colors[] = {
        {{0, 0, 0, 1}}, {{0.25, 0.5, 0.75, 0.5}}, {{NAN, NAN, NAN, 1}}, {{0}}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes) * G_N_ELEMENTS(colors); i++) {
        g_autoptr(WpImage) image =
            image_filled(sizes[i % 4][0], sizes[i % 4][1], floats(4), colors[i / 4]);
        g_autoptr(WpImage) same =
            run_steps(device, i % 3 ? "background" : "background size=1", image);
        assert_same_floats(same, image, "background");
        g_autoptr(WpImage) white = run_steps(device, "background mode=divide", image);
        if (i / 4 == 1)
            image_fill_box(image, 0, 0, image->width, image->height, (Color){{1, 1, 1, 0.5}});
        assert_same_floats(white, image, "background mode=divide");
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_slow_test("skies", test_skies);
    add_slow_test("size", test_size_decides_what_stays);
    add_slow_test("missing", test_missing_pixels_and_black_margins);
    add_test_on_each_device("shaded-page", test_shaded_page);
    add_test_on_each_device("flat-and-tiny", test_flat_and_tiny_images);
    return g_test_run();
}
